"""Each limit of docs/limits.md is refused by name, and what lies well within it is taken."""

import unittest

from harness import Case, program

HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"
TRANSLATE = '"$ROOT/libexec/heddle-assembler" --kernel k --block 32,1,1 --dump lanes a.ptx'


def kernel(body):
    return f".entry k(.param .u64 p) {{ .reg .b32 r; .reg .pred q; mov.u32 r, %tid.x;\n{body}\n}}"


def nested_loops(depth):
    heads = "".join(f"L{i}: add.u32 r, r, 1;" for i in range(depth))
    return kernel(
        heads + "".join(f"setp.lt.u32 q, r, {i}; @q bra L{i};" for i in range(depth)[::-1])
    )


def calls(depth, calls_in_each):
    functions = ".func f0() { membar.cta; }\n" + "".join(
        f".func f{i + 1}() {{ {f'call f{i};' * calls_in_each} }}\n" for i in range(depth)
    )
    return functions + kernel(f"call f{depth};")


class Limits(Case):
    def test_ptx_past_a_limit(self):
        many_registers = "".join(f".func f{i}() {{ .reg .b32 r<4000000>; }}" for i in range(9))
        for text, message in [
            (kernel("{" * 100000), "brackets nest more than 200 deep"),
            (kernel("mov.u32 r, " + "-(" * 100000), "brackets nest more than 200 deep"),
            (kernel("mov.u32 r, " + "1?" * 100000), "brackets nest more than 200 deep"),
            (kernel(".reg .b32 s<4000000000>;"), "the most is 4194304"),
            (kernel(".reg .v4 .b32 s<2000000>;"), "a function may have at most 4194304 registers"),
            (many_registers, "a module may have at most 33554432 registers"),
            (".global .b8 a[1 << 40][1 << 40];", "the most is 1099511627776 bytes"),
            (kernel(".local .b8 a[1 << 25];"), "the most is 16777216 bytes"),
            (".const .b8 a[65537];", "past a GPU's 65536 bytes"),
            (".entry k(.param .b8 a[32765]) {}", "at most 32764 bytes"),
            (".global .b8 a" + "[1]" * 9 + ";", "at most 8 dimensions"),
            (".global .b8 a[2][1 << 30] = {{1}, {2}};", "at most 67108864 bytes"),
            (kernel("T: .branchtargets " + "L," * 65535 + "L; L:"), "at most 65535 labels"),
            (nested_loops(1000), "the loops of 'k' nest more than 256 deep"),
        ]:
            with self.subTest(message):
                self.write("a.ptx", HEADER + text)
                self.fails(TRANSLATE, "a.ptx:", message)

    def test_ptx_within_the_limits(self):
        for text in kernel("{" * 199 + "}" * 199), nested_loops(40), calls(10000, 1), calls(24, 2):
            self.write("a.ptx", HEADER + text)
            self.succeeds(TRANSLATE)

    def test_a_block_so_long_that_it_is_cut_keeps_its_values(self):
        steps = "".join(f"cells[{i}] = sum; sum = sum * 3 + cells[{i // 2}];" for i in range(800))
        body = f"unsigned sum = threadIdx.x + 1; {steps} *out = sum >> 1;"
        self.write("a.cu", program(body, "__device__ volatile unsigned cells[800];"))
        cells, total = [], 1
        for i in range(800):
            cells.append(total)
            total = (total * 3 + cells[i // 2]) % 2**32
        self.prints("heddle run a.cu", f"{total >> 1}\n")

    def test_options_files(self):
        self.write("itself", "@itself")
        self.fails("nvcc @itself", "'itself' includes itself")
        for level in range(12):
            self.write(f"level{level}", f"@level{level + 1} " * 10)
        self.write("level12", "-g")
        self.fails("nvcc @level0", "at most 1000 options files")
        self.fails("nvcc @/dev/zero", "'/dev/zero': File too large")

    def test_nesting_in_sources(self):
        for body in "(" * 100000 + "1" + ")" * 100000, "{" * 100000 + "}" * 100000:
            self.write("a.cu", f"__global__ void k(int *p) {{ {body}; }}")
            self.fails("nvcc -ptx a.cu", "a.cu:1:", "nesting level exceeded maximum of 2048")
        self.write("a.cu", f"__global__ void k(int *p) {{ *p = {'(' * 2000} 1 {')' * 2000}; }}")
        self.succeeds("nvcc -ptx a.cu")
        self.write("a.cu", '#include "a.cu"\n')
        self.fails("nvcc -ptx a.cu", "nested too deeply")

    def test_nesting_without_brackets(self):
        operators, statements = "operators nest more than 65536", "statements nest more than 8192"
        for body, message in [
            ("~" * 100000 + "x", operators),
            ("x" + " + x" * 100000, operators),
            ("x, " * 100000 + "x", operators),
            ("A<1, " * 100000, operators),
            ("if (1) {} else " * 9000, statements),
        ]:
            with self.subTest(body[:20]):
                top = "template <int, class> struct A;"
                self.write("a.cu", f"{top}\n__global__ void k(int x) {{ {body}; }}")
                errors = self.fails("nvcc -ptx a.cu", "a.cu:2:", message)
                self.assertEqual(errors.count("error:"), 1)

    def test_long_code_that_is_within_the_limits(self):
        top = f"""__device__ int table[] = {{ {"-1, " * 70000} }};
            struct Sum {{ int n;
                __device__ Sum &operator<<(int x) {{ n += x; return *this; }} }};"""
        body = f"""*out = table[69999] {"+ 1 * 1 * 1 * 1 " * 20000};
            Sum sum{{0}}; sum {"<< 1 " * 3000}; {"if (!*out) {} else " * 300} *out += sum.n;"""
        self.write("a.cu", program(body, top))
        self.prints("ulimit -s 2048; heddle run a.cu", "22999\n")


if __name__ == "__main__":
    unittest.main()
