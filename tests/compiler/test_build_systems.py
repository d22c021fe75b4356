import shutil
import unittest

from harness import HERE, ROOT, Case, program

CMAKE = """
cmake_minimum_required(VERSION 3.24)
project(parts LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)
add_library(callee STATIC callee.cu)
add_executable(separable main.cu)
set_target_properties(callee separable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(separable callee)
add_executable(forgetful main.cu callee.cu)
add_library(module OBJECT main.cu)
set_target_properties(module PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES native)
add_executable(plain plain.cpp)
target_link_libraries(plain CUDA::cudart CUDA::cuda_driver)
"""
PLAIN = """
#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>
int main() {
    int count = 0;
    printf("%d %d\\n", cuInit(0), cudaGetDeviceCount(&count) + count);
}
"""


def needs(tool):
    return unittest.skipUnless(shutil.which(tool), f"{tool} is not installed")


class BuildSystems(Case):
    def setUp(self):
        super().setUp()
        self.write("main.cu", program("*out = value();", "__device__ int value();"))
        self.write("callee.cu", '#include "value.h"\n__device__ int value() { return VALUE; }')
        self.write("value.h", "#define VALUE 7\n")

    def test_cmake(self):
        self.write("CMakeLists.txt", CMAKE)
        self.write("plain.cpp", PLAIN)
        self.succeeds("heddle exec cmake -G Ninja -B build; cmake --build build")
        self.prints("build/separable; build/forgetful; build/plain", "7\n7\n0 1\n")
        self.assertIn(".target sm_80", self.read("build/CMakeFiles/module.dir/main.ptx"))
        self.write("value.h", "#define VALUE 8\n")
        self.prints("cmake --build build >/dev/null; build/separable", "8\n")
        self.assertIn("no work to do", self.succeeds("cmake --build build").stdout)

    def test_the_toolchain_file_passes_over_a_runtime_in_the_system(self):
        self.write("system/lib/libcudart.so", "")
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.24)\nproject(plain C)\nfind_package(CUDAToolkit)\n",
        )
        # CMake counts the prefix that it installs to among the system's.
        system = '-DCMAKE_INSTALL_PREFIX="$PWD/system"'
        self.succeeds(f'cmake -B build {system} --toolchain "$ROOT/toolchain.cmake"')
        self.assertIn(f"CUDA_CUDART:FILEPATH={ROOT}/", self.read("build/CMakeCache.txt"))

    @needs("meson")
    def test_meson(self):
        self.write(
            "meson.build",
            "project('parts', 'cuda', 'cpp')\n"
            "callee = static_library('callee', 'callee.cu')\n"
            "executable('main', 'main.cu', link_with: callee)\n"
            "executable('plain', 'plain.cpp',\n"
            "           dependencies: dependency('cuda', modules: ['cudart', 'cuda']))\n",
        )
        self.write("plain.cpp", PLAIN)
        self.succeeds("heddle exec meson setup build; ninja -C build")
        self.prints("build/main; build/plain", "7\n0 1\n")

    @needs("ccache")
    def test_ccache(self):
        self.environment["CCACHE_DIR"] = str(self.folder / "ccache")
        build = "ccache nvcc -c callee.cu; nvcc main.cu callee.o; rm callee.o; ./a.out"
        self.prints(f"{build}; {build}", "7\n7\n")
        self.assertRegex(self.succeeds("ccache --print-stats").stdout, r"cache_hit\t1")
        self.write("value.h", "#define VALUE 8\n")
        self.prints(build, "8\n")


class NewProjects(Case):
    def test_a_new_project_builds_and_suits_clangd(self):
        self.succeeds("heddle init 'my project'")
        self.fails("heddle init 'my project'", "exists already")
        output = self.succeeds(
            "cd 'my project'; cmake --preset debug; cmake --build --preset debug\n"
            "build/debug/my_project"
        ).stdout
        self.assertIn("999 squared is 998001", output)
        if not shutil.which("clangd-22"):
            self.skipTest("clangd-22 is not installed")
        check = self.succeeds("cd 'my project'; clangd-22 --check=main.cu --check-locations=false")
        self.assertIn("0 errors", check.stderr)

    def test_a_visual_studio_project_is_carried_over(self):
        shutil.copy(HERE / "Amplifier.vcxproj", self.folder)
        self.write("Headers/gain.cuh", "#define GAIN 3\n")
        self.write("Kernels/Module.cu", '#include "gain.cuh"\n__device__ int gain = GAIN + EXTRA;')
        self.write(
            "callee.cu", '#include "gain.cuh"\n__device__ int value() { return GAIN * LEVEL; }'
        )
        self.write("main.cu", program("*out = value();", "__device__ int value();"))
        notes = self.succeeds("heddle init Amplifier.vcxproj").stderr
        self.assertCountEqual(
            notes.splitlines(),
            [
                "heddle: not carried over: the include folder C:\\Libraries\\glew",
                "heddle: not carried over: the option -Xcompiler=/wd4819",
                "heddle: not carried over: the option -I../shared",
                "heddle: not carried over: the library freeglut.lib",
            ],
        )
        self.assertIn("CUDA_SEPARABLE_COMPILATION ON", self.read("CMakeLists.txt"))
        self.succeeds("cmake --preset release; cmake --build --preset release")
        self.prints("build/release/amplify", "6\n")
        self.assertIn("gain = 43;", self.read("data/Module_kernel.ptx"))

    def test_a_broken_project_file_is_named_with_its_line(self):
        self.write("a.vcxproj", "<Project>\n<ItemGroup>\n</Project>")
        self.fails("heddle init a.vcxproj", "a.vcxproj:3:")
        self.assertEqual(self.files(), ["a.vcxproj"])


if __name__ == "__main__":
    unittest.main()
