"""How programs get the libraries, and what they are told about those that Heddle lacks."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

NVCC = os.environ["NVCC"]
ROOT = Path(NVCC).parent.parent

PROGRAM = """
#include <cublas_v2.h>
#include <curand.h>
#include <nvToolsExt.h>
#include <stdio.h>
int main(void) {
    cublasHandle_t handle;
    curandGenerator_t generator;
    float *x, sum;
    nvtxRangePush("sum");
    if (cublasCreate(&handle)) return 3;
    cudaMalloc((void **)&x, 4000);
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, x, 1000);
    cublasSasum(handle, 1000, x, 1, &sum);
    printf("%.1f\\n", sum / 1000);
    nvtxRangePop();
    curandDestroyGenerator(generator);
    cublasDestroy(handle);
}
"""

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(user C)
find_package(CUDAToolkit REQUIRED)
add_executable(program program.c)
target_link_libraries(program CUDA::cublas CUDA::cublasLt CUDA::curand CUDA::nvtx3)
"""


class Linking(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "program.c").write_text(PROGRAM)

    def command(self, *words, status=0, **variables):
        result = subprocess.run(
            words, cwd=self.folder, env=os.environ | variables, capture_output=True, text=True
        )
        output = result.stdout + result.stderr
        self.assertEqual(result.returncode, status, output)
        return output

    def test_plain_c_compiler(self):
        folders = [f"-I{ROOT}/include", f"-L{ROOT}/lib64"]
        libraries = ["-lcublas", "-lcurand", "-lnvToolsExt", "-lcufft"]
        self.command("cc", "-Wall", "-Wextra", "-Werror", *folders, "program.c", *libraries)
        self.assertEqual(self.command("./a.out"), "0.5\n")
        self.assertNotIn("libcu", self.command("ldd", "./a.out"))

        for name in ("libopenblas.so.0", "libopenblasp.so.0"):
            (self.folder / name).write_text("damaged")
        output = self.command("./a.out", status=3, LD_LIBRARY_PATH=str(self.folder))
        self.assertIn("need OpenBLAS", output)

    def test_cmake(self):
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        self.command("cmake", "-GNinja", "-Bbuild", f"-DCUDAToolkit_ROOT={ROOT}")
        self.command("cmake", "--build", "build")
        self.assertEqual(self.command("build/program"), "0.5\n")
        self.assertNotIn("libcu", self.command("ldd", "build/program"))

    def test_missing_header_is_named(self):
        (self.folder / "user.cu").write_text("#include <cufft.h>\n")
        self.assertIn("does not have cuFFT", self.command(NVCC, "-c", "user.cu", status=1))

    def test_no_library_is_taken_from_another_toolkit(self):
        (self.folder / "theirs.c").write_text("int their_call(void) { return 0; }")
        (self.folder / "user.c").write_text("int their_call(void); int main() { their_call(); }")
        self.command("cc", "-c", "theirs.c")
        for name in ("cufft_static", "cusparse", "cudnn_ops", "nppc", "nvJitLink", "cupti"):
            self.command("ar", "rc", f"lib{name}.a", "theirs.o")
            output = self.command(NVCC, "user.c", f"-l{name}", status=1, LIBRARY_PATH=".")
            self.assertIn("their_call", output)

    def test_missing_routine_is_named(self):
        source = "#include <cublas_v2.h>\nint main() { cublasStpttr(0, 0, 0, 0, 0, 0); }"
        for name in ("user.cu", "user.cpp", "user.c"):
            (self.folder / name).write_text(source)
            self.assertIn("cublasStpttr", self.command(NVCC, name, "-lcublas", status=1))

    def test_missing_call_is_named(self):
        (self.folder / "user.c").write_text("int cudnnCreate(); int main() { cudnnCreate(); }")
        self.assertIn("cudnnCreate", self.command(NVCC, "user.c", "-lcudnn", status=1))


if __name__ == "__main__":
    unittest.main()
