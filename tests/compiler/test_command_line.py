import re
import signal
import subprocess
import time
import unittest

from harness import HERE, ROOT, Case, program

MATH = """
extern "C" __global__ void k(float *p, const float *q) {
    p[0] = q[0] * q[1] + q[2];
    p[1] = q[3] / q[4];
    p[2] = sqrtf(q[5]);
    p[3] = q[6] * q[7];
}
"""


class Questions(Case):
    def test_version_has_the_form_that_build_systems_match(self):
        text = self.succeeds("nvcc --version").stdout
        self.assertIn("nvcc: NVIDIA (R) Cuda compiler driver", text)
        self.assertIn("Heddle", text)
        major, minor = re.search(r"release (\d+)\.(\d+), V\1\.\2\.\d+", text).groups()
        macros = self.succeeds("nvcc -x cu -E -dM /dev/null").stdout
        self.assertIn(f"#define CUDART_VERSION {int(major) * 1000 + int(minor) * 10}\n", macros)
        self.assertIn(f"#define __CUDACC_VER_MAJOR__ {major}\n", macros)

    def test_the_reference_page_is_current(self):
        self.prints("heddle cc --help-markdown", (HERE / "../../docs/options.md").read_text())

    def test_commands(self):
        self.prints("heddle root", f"{ROOT}\n")
        self.assertIn("heddle run FILES", self.succeeds("heddle --help").stdout)
        self.assertIn("* cpu 0", self.succeeds("heddle devices").stdout)
        self.prints("heddle exec sh -c 'echo $CUDA_HOME'", f"{ROOT}\n")
        self.fails("heddle exec no-such-command", "no-such-command")
        self.fails("heddle frobnicate", "no command 'frobnicate'")
        self.fails("heddle run", "Usage: heddle run")

    def test_the_hosts_view_of_a_source(self):
        self.write("sides.cu", "#ifndef __CUDA_ARCH__\nint only_on_host;\n#endif\n")
        self.succeeds("nvcc -cuda sides.cu && grep only_on_host sides.cu.cpp.ii")

    def test_an_editors_probe_gets_macros_and_folders(self):
        result = self.succeeds("nvcc -x cu -E -v -dD - </dev/null")
        self.assertIn("#define __NVCC__ 1", result.stdout)
        search = result.stderr.split("#include <...> search starts here:")[1]
        self.assertIn(f" {ROOT}/include\n", search)


class Mistakes(Case):
    def test_bad_command_lines_name_the_fault(self):
        self.write("a.cu", MATH)
        self.write("b.cu", MATH)
        self.write("loop", "-optf loop")
        for arguments, fragment in [
            ("", "no input files"),
            ("missing.cu", "'missing.cu': No such file"),
            ("a.cu -fPIC", "-Xcompiler -fPIC"),
            ("a.cu -optix-ir", "-optix-ir is not supported"),
            ("a.cu -arch=sm_99", "sm_99"),
            ("a.cu -gencode sm_80", "arch=compute_80"),
            ("a.cu -rdc=maybe", "true|false"),
            ("a.cu -maxrregcount=many", "a number"),
            ("a.cu -m32", "'32'"),
            ("a.cu -o", "-o needs a value"),
            ("a.cu -o ./a.cu", "overwrite"),
            ("a.cu -ccbin no-such-compiler", "no-such-compiler"),
            ("-c a.cu b.cu -o x.o", "-o names one output"),
            ("-ptx a.cu -o no/folder.ptx", "no/folder.ptx"),
            ("a.cu -Xcompiler -static", "-static"),
            ("a.cu @loop", "includes itself"),
        ]:
            with self.subTest(arguments):
                self.fails(f"nvcc {arguments}", fragment)
        self.assertEqual(self.files(), ["a.cu", "b.cu", "loop"])

    def test_an_error_is_shown_once_with_its_caret(self):
        self.write("a.cu", program("*out = nothing;"))
        text = self.fails("nvcc a.cu -MD", "a.cu:3:42: error", "^")
        self.assertEqual(text.count("error:"), 1)
        self.assertEqual(self.files(), ["a.cu"])
        self.assertEqual(list(self.temporaries.iterdir()), [])

    def test_a_kernel_cannot_call_host_code(self):
        self.write("a.cu", program("*out = f();", "int f() { return 1; }"))
        self.fails("nvcc -c a.cu", "a.cu:3:", "__host__ function")
        self.write("f.h", "int f();\ninline __host__ __device__ int g() { return f(); }\n")
        self.write("a.cu", program("*out = g();", '#include "f.h"'))
        self.fails("nvcc -c a.cu", "f.h:2:", "__host__ function 'f'", "called by 'probe'")

    def test_a_device_variable_cannot_have_a_constructor(self):
        self.write("a.cu", "__device__ int f();\nstruct S { int x = f(); };\n__device__ S s;")
        self.fails("nvcc -ptx a.cu", "a.cu:3:", "dynamic initialization")

    def test_a_launch_from_a_kernel_asks_for_rdc(self):
        self.write("a.cu", program("child<<<1, 1>>>();", "__global__ void child() {}"))
        self.fails("nvcc a.cu", "-rdc=true")

    def test_a_kernel_in_a_cpp_file_asks_for_the_language(self):
        self.write("a.cpp", "__global__ void k() {}")
        self.fails("nvcc -c a.cpp", "add -x cu")

    def test_too_much_static_shared_memory_is_named(self):
        kernel = "__global__ void {}() {{ volatile __shared__ char s[{}]; s[threadIdx.x] = 1; }}\n"
        self.write("a.cu", kernel.format("fits", 49152) + kernel.format("large", 49153))
        (warning,) = self.succeeds("nvcc -ptx a.cu").stderr.splitlines()
        self.assertIn("a.cu: 'large()' has 49153 bytes of static shared memory", warning)

    def test_a_failed_link_keeps_the_old_program(self):
        self.write("a.cu", "void f();\nint main() { f(); }")
        self.write("a.out", "old")
        self.fails("nvcc a.cu", "undefined", "f()")
        self.assertEqual(self.read("a.out"), "old")

    def test_an_interrupted_compile_leaves_nothing(self):
        # The compiler waits for ever on this header, which is a pipe.
        self.write("a.cu", 'int x;\n#include "pipe"\n')
        self.succeeds("mkfifo pipe")
        for number in (signal.SIGINT, signal.SIGTERM):
            compiler = subprocess.Popen(
                [ROOT / "bin/nvcc", "-c", "a.cu"],
                cwd=self.folder,
                env=self.environment,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            while not any(self.temporaries.iterdir()):
                time.sleep(0.01)
            compiler.send_signal(number)
            self.assertEqual(compiler.wait(), -number)
            self.assertEqual(self.files(), ["a.cu", "pipe"])
            self.assertEqual(list(self.temporaries.iterdir()), [])


class DeviceOptions(Case):
    def ptx(self, flags, source=MATH):
        self.write("a.cu", source)
        return self.succeeds(f"nvcc -ptx -o - a.cu {flags}").stdout

    def test_arithmetic(self):
        for flags, instructions in [
            ("-O0", "fma.rn.f32 div.rn.f32 sqrt.rn.f32 mul.rn.f32"),
            ("-fmad=false -prec-div false --prec-sqrt=false", "add.rn.f32 div.full sqrt.approx"),
            ("-use_fast_math", "fma.rn.ftz.f32 div.approx.ftz sqrt.approx.ftz"),
            ("-maxrregcount 40 -restrict", ".maxnreg ld.global.nc"),
        ]:
            ptx = self.ptx(flags)
            for instruction in instructions.split():
                self.assertIn(instruction, ptx, flags)

    def test_architectures(self):
        source = "__device__ int arch = \n#ifdef __CUDA_ARCH__\n__CUDA_ARCH__ +\n#endif\n0;"
        several = "-gencode arch=compute_90,code=sm_90 --generate-code=arch=compute_70,code=[sm_70]"
        for flags, macro, target in [
            ("", 750, 75),
            ("-arch=sm_35", 350, 50),
            ("-arch native", 800, 80),
            (several, 700, 70),
            ("-gencode arch=compute_70,code=sm_70,arch=compute_80,code=sm_80", 800, 80),
        ]:
            ptx = self.ptx(flags, source)
            self.assertIn(f"arch = {macro};", ptx)
            self.assertIn(f".target sm_{target}\n", ptx)

    def test_a_later_instruction_raises_the_target(self):
        source = '__global__ void k() { asm volatile("cp.async.wait_all;"); }'
        self.assertIn(".target sm_80\n", self.ptx("", source))

    def test_an_endless_loop_stays(self):
        self.assertIn("bra", self.ptx("", "__global__ void k(int *p) { while (!*p) {} p[1] = 1; }"))

    def test_lines_and_debugging(self):
        self.assertRegex(self.ptx("-lineinfo -src-in-ptx"), r"//.*a\.cu:4 +p\[1\] = q\[3\]")
        self.assertIn(".target sm_75, debug", self.ptx("-G"))

    def test_resource_report_and_kept_files(self):
        self.write("a.cu", "__global__ void k(int i) { __shared__ volatile int s[100]; s[i] = 1; }")
        result = self.succeeds("mkdir kept; nvcc -c a.cu -Xptxas -v,-O3 -keep --keep-dir kept")
        self.assertIn("400 bytes smem", result.stderr)
        self.assertIn(".entry _Z1ki", self.read("kept/a.ptx"))
        self.succeeds("nvcc -c a.cu -keep --keep-dir kept -clean; nvcc -dryrun a.cu")
        self.assertEqual(self.files(), ["a.cu", "kept"])

    def test_a_cubin_loads(self):
        example = HERE / "../acceptance/ptx-file"
        output = self.succeeds(
            f"nvcc -cubin -I '{example}/include' '{example}/amplify.cu'\n"
            f"nvcc '{example}/loader.c' -lcuda -run -run-args amplify.cubin"
        ).stdout
        self.assertIn("69: 70.00 in lane 21", output)


class HostOptions(Case):
    def test_macros_with_commas_quotes_and_common_names(self):
        self.write("a.cu", program("*out = N + T + CUDA + ADD(1, 2) + sizeof TEXT + FROM_HOST;"))
        self.write("flags", "\ufeff-DN=100,T=20\r\n'-DADD(a,b)=a+b' -D CUDA\r\n")
        quoted = """-DTEXT='"a,b"' -Xcompiler ,'"-DFROM_HOST=1000"' """
        self.prints(f"nvcc --options-file flags {quoted} a.cu -run", "1128\n")

    def test_a_macro_ends_with_its_line(self):
        self.write("a.cu", "A B")
        self.prints("nvcc -E '-DUNUSED=\\' -DA=1 $'-DB=2\\n3' a.cu | tail -n 1", "1 2\n")

    def test_options_files_as_powershell_and_makefiles_write_them(self):
        self.write("a.cu", "A B C")
        self.write("wide", "-DA=1\r\n".encode("utf-16"))
        self.write("continued", "-DB=2 \\\n  -DC=3\\\r\n4\n")
        self.prints("nvcc -E @wide @continued a.cu | tail -n 1", "1 2 34\n")

    def test_dependencies_cover_both_sides(self):
        self.write(
            "a b.cu", '#ifdef __CUDA_ARCH__\n#include "d.h"\n#else\n#include "h$.h"\n#endif\n'
        )
        self.write("d.h", "")
        self.write("h$.h", "")
        rule = "a\\ b.cu \\\n    h$$.h \\\n    d.h\n"
        self.prints("nvcc -MM 'a b.cu'", f"a\\ b.o : {rule}")
        for _ in ("cold", "warm"):
            self.succeeds("nvcc -c -MMD -MP 'a b.cu' -o x.o")
            self.assertEqual(self.read("x.d"), f"x.o : {rule}\nh$$.h:\n\nd.h:\n")
        self.assertIn("cuda_runtime.h", self.succeeds("nvcc -M 'a b.cu'").stdout)

    def test_objects_are_reproducible(self):
        self.write("a.cu", program("*out = 1;", "static __device__ int x;"))
        self.succeeds("nvcc -c a.cu; mv a.o first.o; nvcc -c a.cu; cmp a.o first.o")
        build = "nvcc -c -g -Xcompiler -ffile-prefix-map=$PWD=. a.cu"
        self.succeeds(f"{build}; mkdir b; cp a.cu b; cd b; {build}; cmp a.o ../a.o")

    def test_a_source_may_be_a_pipe(self):
        self.write("a.cu", program("*out = 3;"))
        self.prints("nvcc -x cu <(cat a.cu) -run", "3\n")

    def test_openmp_shares_one_runtime_with_gcc(self):
        self.write("team.c", "#include <omp.h>\nint member(void) { return omp_get_thread_num(); }")
        self.prints(
            f"nvcc -Xcompiler -fopenmp -c '{HERE}/openmp.cu'; gcc -fopenmp -c team.c\n"
            "g++ openmp.o team.o -fopenmp -L$ROOT/lib64 -lcudart; OMP_NUM_THREADS=3 ./a.out",
            "team 6\nstatic 4950 99\nchunked 4950\ndynamic 4950 99\nguided 4950\nnested 400\n"
            "ordered 0123456789\nsections 3\nsingle 21\ntasks 55\nfinal 1\nlock 5\n",
        )


if __name__ == "__main__":
    unittest.main()
