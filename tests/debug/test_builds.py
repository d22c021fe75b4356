"""The ways in which a kernel built with -G can reach a process."""

import tempfile
from pathlib import Path

from session import HEDDLE, NVCC, Case, main, run, shows

CALLEE = """struct Pair { int first, second; };
__device__ Pair offsets = {10, 20};
__device__ int shifted(int value) {
    return value + offsets.second;
}
"""

KERNEL = """__device__ int shifted(int value);
struct Hidden;
struct Cell { Hidden *owner; int value; };
extern __shared__ Cell cells[];
extern "C" __global__ void fill(int *out) {
    cells[threadIdx.x].value = shifted(threadIdx.x);
    out[threadIdx.x] = cells[threadIdx.x].value;
}
"""

LAUNCH = """#include <cstdio>
int main() {
    int *out;
    cudaMallocManaged(&out, 8 * sizeof *out);
    fill<<<1, 8, 128>>>(out);
    cudaDeviceSynchronize();
    printf("got %d\\n", out[7]);
}
"""

LOADER = """#include <cstdio>
#include <cuda.h>
int main() {
    CUcontext context;
    CUmodule module;
    CUfunction fill;
    CUdeviceptr out;
    void *arguments[] = {&out};
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuModuleLoad(&module, "both.ptx");
    cuModuleGetFunction(&fill, module, "fill");
    cuMemAllocManaged(&out, 32, CU_MEM_ATTACH_GLOBAL);
    cuLaunchKernel(fill, 1, 1, 1, 8, 1, 1, 128, 0, arguments, 0);
    cuCtxSynchronize();
    printf("got %d\\n", ((int *)out)[7]);
}
"""

ODDITIES = """struct Table { int values[100]; };
__managed__ int managed = 4;
static __device__ int hidden = 5;
namespace { __constant__ int unnamed = 6; }
__global__ void vacant() {}
static __global__ void local(const __grid_constant__ Table shared, Table own) {
    managed += shared.values[1] + own.values[2] + hidden + unnamed;
}
template <int FIRST, class T> __global__ void generic(T *) {
    extern __shared__ T room[];
    room[0] = FIRST;
    managed = room[0];
}
int main() {
    managed++;
    vacant<<<1, 1>>>();
    local<<<1, 1>>>({{1, 2, 3}}, {{7, 8, 9}});
    generic<3><<<1, 1, 8>>>((short *)nullptr);
    return cudaDeviceSynchronize();
}
"""


class Builds(Case):
    def build(self, commands):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        files = {"callee.cu": CALLEE, "kernel.cu": KERNEL, "loader.cpp": LOADER}
        files |= {"odd.cu": ODDITIES}
        files |= {"main.cu": '#include "kernel.cu"\n' + LAUNCH}
        files |= {"both.cu": '#include "callee.cu"\n#include "kernel.cu"\n'}
        for name, text in files.items():
            (self.folder / name).write_text(text)
        script = commands.replace("nvcc", '"$0"')
        self.assertEqual(run(["sh", "-ec", script, NVCC], "", self.folder), (0, ""))

    def debug(self, breakpoint):
        self.converse(
            f"cd {self.folder}",
            *breakpoint,
            ("run", r"shifted \(value=3\) at \S*callee.cu:4"),
            shows("offsets", "{first = 10, second = 20}"),
            ("finish", "kernel.cu:6", "= 23"),
            "next",
            shows("offsets.first", 10),
            shows("cells[3].value", 23),
            shows("threadIdx.x", 3),
            ("continue", "got 27"),
            program=self.folder / "a.out",
        )

    def test_separate_compilation(self):
        self.build("nvcc -G -dc main.cu callee.cu; nvcc main.o callee.o")
        self.debug(["break callee.cu:4 if value == 3"])

    def test_calls_between_files_without_it(self):
        self.build("nvcc -G main.cu callee.cu")
        self.debug(["break callee.cu:4 if threadIdx.x == 3"])

    def test_a_link_by_the_host_compiler_that_drops_unused_sections(self):
        self.build(
            "nvcc -G -c -include callee.cu main.cu\n"
            'g++ main.o -Wl,--gc-sections -L"$(dirname "$0")/../lib64" -lcudart'
        )
        self.debug(["break shifted if value == 3"])

    def test_ptx_that_the_program_loads(self):
        self.build("nvcc -G -ptx both.cu; nvcc loader.cpp -lcuda")
        self.debug(["set breakpoint pending on", "break callee.cu:4 if value == 3"])

    def test_ptx_with_differences_of_labels(self):
        section = ".section .debug_pubnames { .b32 end-start start: .b16 2 .b32 .debug_info end: }"
        self.build(f"nvcc -G -ptx both.cu; echo '{section}' >> both.ptx; nvcc loader.cpp -lcuda")
        self.debug(["set breakpoint pending on", "break callee.cu:4 if value == 3"])

    def test_the_ptx_of_a_file_with_an_unusual_name(self):
        self.build("""cp callee.cu 'é "b".cu'; nvcc -G main.cu 'é "b".cu'""")
        self.converse(
            "break shifted",
            "run",
            ("ptx", r"add\.s32"),
            program=self.folder / "a.out",
            has_script=True,
        )

    def test_unusual_kernels_and_variables(self):
        self.build("nvcc -g -G odd.cu")
        self.converse(
            *[f"break {place}" for place in ("odd.cu:16", "vacant", "local", "odd.cu:12")],
            ("run", "main"),
            shows("managed", 5),
            ("continue", r"vacant \(\) at odd.cu:5"),
            ("continue", r", local \(shared=\.\.\., own=\.\.\.\) at odd.cu:7"),
            shows("shared.values[1] * 1000 + own.values[2] * 100 + hidden * 10 + unnamed", 2956),
            ("continue", "generic<3, short>"),
            shows("managed", 27),
            shows("room[0] + FIRST", 6),
            ("continue", "exited normally"),
            program=self.folder / "a.out",
        )

    def test_code_that_only_a_gpu_can_run_still_compiles(self):
        self.build(
            """echo '__global__ void k() { asm("wgmma.fence.sync.aligned;"); }' > new.cu\n"""
            "nvcc -G -arch=sm_90a -c new.cu"
        )

    def test_an_optimised_program_gets_a_warning(self):
        self.build("nvcc -include callee.cu main.cu")
        status, output = run([HEDDLE, "debug", "-batch", "-ex", "run", self.folder / "a.out"])
        self.assertEqual(status, 0, output)
        self.assertRegex(output, r"(?s)built without -G.*got 27")


if __name__ == "__main__":
    main()
