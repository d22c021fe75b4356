import unittest

from harness import Case, program

# Both files have a static kernel and a static variable of the same names.
COMMON = """
static __device__ int own = OWN;
static __global__ void kernel(int *out);
static int launch() {
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    kernel<<<1, 1>>>(out);
    return cudaDeviceSynchronize() ? -1 : *out;
}
"""
CALLER = """
extern __device__ int calls;
extern __managed__ int bonus;
__host__ __device__ int twice(int);
static __global__ void kernel(int *out) { *out = twice(own) + bonus; }
extern "C" int other();
extern "C" int answer() {
    bonus = 1000;
    int result = launch() + other(), counted = 0;
    cudaMemcpyFromSymbol(&counted, calls, sizeof counted);
    return result + 10000 * counted;
}
"""
CALLEE = """
__device__ int calls;
__managed__ int bonus;
__host__ __device__ int twice(int x) {
#ifdef __CUDA_ARCH__
    calls++;
#endif
    return 2 * x;
}
static __global__ void kernel(int *out) { *out = twice(own); }
extern "C" int other() { return launch(); }
"""
MAIN = '#include <stdio.h>\nint answer(void);\nint main(void) { printf("%d\\n", answer()); }\n'
LOADER = """
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
    for (int i = 0; i < 2; i++) {
        void *library = dlopen("./libk.so", RTLD_NOW);
        if (!library) return puts(dlerror());
        printf("%d\\n", ((int (*)(void))dlsym(library, "other"))());
        dlclose(library);
    }
}
"""
# Each object that is made of this counts in a variable of its own.
TWIN = """
#include <cstdio>
#include "step.h"
static __device__ int count;
static __global__ void add() { printf("%d\\n", count += STEP); }
static int started = (add<<<1, 1>>>(), cudaDeviceSynchronize());
"""
ANSWER = "21042\n"
BY_GCC = "-L$ROOT/lib64 -lcudart -lstdc++"


class Separate(Case):
    def setUp(self):
        super().setUp()
        self.write("caller.cu", COMMON.replace("OWN", "1") + CALLER)
        self.write("callee.cu", COMMON.replace("OWN", "20") + CALLEE)
        self.write("main.c", MAIN)

    def test_every_way_to_link_with_and_without_rdc(self):
        self.succeeds("gcc -c main.c")
        for flag in ("-dc", "-c"):
            self.succeeds(f"nvcc {flag} caller.cu callee.cu; nvcc -lib caller.o callee.o -o libk.a")
            for link in [
                "nvcc main.o caller.o callee.o",
                "nvcc main.o -L. -lk",
                "rm -f thin.a; ar rcT thin.a caller.o callee.o; nvcc main.o thin.a",
                f"nvcc -dlink libk.a -o link.o; gcc main.o link.o libk.a {BY_GCC}",
                "nvcc -dlink caller.o callee.o; nvcc main.o caller.o callee.o a_dlink.o",
                "nvcc -r caller.o callee.o -o both.o; nvcc main.o both.o",
                f"gcc main.o caller.o callee.o {BY_GCC}",
            ]:
                with self.subTest(flag=flag, link=link):
                    self.prints(f"{link}; ./a.out", ANSWER)

    def test_a_shared_library(self):
        self.write("loader.c", LOADER)
        self.succeeds("nvcc -shared -rdc=true -Xcompiler -fPIC caller.cu callee.cu -o libk.so")
        self.prints("gcc main.c ./libk.so; ./a.out", ANSWER)
        self.prints("gcc loader.c; ./a.out", "40\n40\n")

    def test_the_device_link_inlines_across_files(self):
        self.succeeds("nvcc -dc caller.cu callee.cu; nvcc -dlink caller.o callee.o")
        self.assertIn(b"call.uni", (self.folder / "caller.o").read_bytes())
        self.assertNotIn(b"call.uni", (self.folder / "a_dlink.o").read_bytes())

    def test_a_missing_definition_is_named_with_its_caller(self):
        for command in (
            "nvcc main.c caller.cu",
            "nvcc -dc caller.cu; nvcc -dlink caller.o",
            "nvcc -lib caller.o -o libk.a; nvcc main.c libk.a",
        ):
            self.fails(command, "caller.cu", "'twice(int)'")

    def test_an_unused_member_may_lack_a_definition(self):
        self.write("empty.c", "int main(void) {}")
        self.prints("nvcc -lib -rdc=true caller.cu -o libk.a; nvcc empty.c libk.a; ./a.out", "")

    def test_what_no_kernel_reaches_may_call_a_host_file(self):
        declared = "__host__ __device__ int in_cpp();\n__host__ __device__ int twice(int);\n"
        calls = "__host__ __device__ int {}() {{ return twice(in_cpp()); }}\n"
        self.write("callee.cu", self.read("callee.cu") + declared + calls.format("first"))
        self.write("helpers.cu", declared + calls.format("second"))
        self.write("plain.cpp", "int in_cpp() { return 0; }")
        self.write("main.c", MAIN.replace("answer", "other"))
        self.succeeds("nvcc -c callee.cu helpers.cu plain.cpp main.c")
        self.prints(f"gcc *.o {BY_GCC}; ./a.out; nvcc *.o; ./a.out", "40\n40\n")

    def test_a_kernel_of_a_shared_library_is_launched_from_outside(self):
        self.write("k.cu", "__global__ void 核(int *out) { *out = 5; }")
        source = program("", "__global__ void 核(int *);").replace("probe<<<", "核<<<")
        self.write("a.cu", source)
        self.prints("nvcc -shared k.cu -o libk.so; nvcc a.cu ./libk.so; ./a.out", "5\n")

    def test_two_definitions_are_named(self):
        self.write("again.cu", "__device__ int calls;")
        self.fails("nvcc -rdc=true main.c *.cu", "'calls'", "again.cu", "callee.cu")

    def test_without_rdc_each_file_has_its_own_variables(self):
        self.write("again.cu", "__device__ int calls = 5;")
        self.write("main.c", MAIN.replace("answer", "other"))
        self.prints("nvcc main.c callee.cu again.cu; ./a.out", "40\n")

    def test_like_sources_and_commands_in_two_folders(self):
        self.write("empty.c", "int main(void) {}")
        for folder, step in ("a", 1), ("b", 20):
            self.write(f"{folder}/k.cu", TWIN)
            self.write(f"{folder}/step.h", f"#define STEP {step}")
        for flag in "-c", "-dc":
            # The map hides the folder, as ccache does when it hands out another folder's object.
            build = f"nvcc {flag} -Xcompiler -ffile-prefix-map=$PWD=. k.cu"
            self.succeeds(f"cd a; {build}; cd ../b; {build}")
            self.prints("nvcc empty.c a/k.o b/k.o -run", "1\n20\n")

    def test_identical_objects_have_their_own_variables(self):
        self.write("empty.c", "int main(void) {}")
        self.write("k.cu", TWIN)
        self.write("step.h", "#define STEP 1")
        self.prints("nvcc -c k.cu; cp k.o twin.o; nvcc empty.c k.o twin.o -run", "1\n1\n")

    def test_another_runtime_cannot_stand_in_for_ours(self):
        self.fails("nvcc -cudart none callee.cu", "need_heddles_libcudart")

    def test_a_damaged_object_is_named(self):
        self.succeeds("nvcc -dc caller.cu")
        contents = (self.folder / "caller.o").read_bytes()
        self.write("caller.o", contents.replace(b"HDL-UNIT\x01", b"HDL-UNIT\x7f"))
        self.fails("nvcc -dlink caller.o", "'caller.o'", "another version")


if __name__ == "__main__":
    unittest.main()
