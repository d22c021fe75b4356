"""Files as people save them, and the caches that must notice when they change."""

import os
import unittest

from harness import Case, program

KERNEL = """#include "value.h"
// {comment}
extern "C" __global__ void k(int *out) {{
    *out ={space}VALUE; /* {comment} */
    out[1] = __LINE__;
}}
"""


class Encodings(Case):
    def test_each_gives_the_clean_files_ptx(self):
        def compile_to_ptx(name, encoding, comment="plain", space=" ", newline="\n"):
            def encode(text):
                return text.replace("\n", newline).encode(encoding)

            folder = os.path.dirname(name) or "."
            self.write(f"{folder}/value.h", encode("#define VALUE \\\n 7\n"))
            self.write(name, encode(KERNEL.format(comment=comment, space=space)))
            result = self.succeeds(f"nvcc -ptx -o - '{name}'")
            self.assertEqual(result.stderr, "")
            return result.stdout

        clean = compile_to_ptx("a.cu", "ascii")
        for arguments in [
            ("a.cu", "ascii", "plain", " ", "\r\n"),
            ("a.cu", "ascii", "plain", " ", "\r"),
            ("a.cu", "utf-8-sig", "核函数"),
            ("a.cu", "utf-16", "核函数", " ", "\r\n"),
            ("a.cu", "utf-8", "pasted", "\u00a0"),
            ("a.cu", "latin-1", "déjà vu", "\u00a0"),
            # The second byte of this character is a backslash.
            ("a.cu", "gbk", "核函数 乗", "\u3000"),
            ("我的 项目/核 函数.cu", "utf-8"),
        ]:
            with self.subTest(arguments):
                self.assertEqual(compile_to_ptx(*arguments), clean)

    def test_a_string_keeps_its_bytes(self):
        self.write("a.cu", '#include <cstdio>\nint main() {\u00a0puts("a\u00a0b << <"); }')
        self.prints("heddle run a.cu", "a\u00a0b << <\n")

    def test_a_host_source_may_be_utf_16_too(self):
        self.write("b/value.h", "#define VALUE 7\n")
        source = (
            '#include <stdio.h>\n#include "value.h"\nint main() {\u00a0printf("%d\\n", VALUE); }\n'
        )
        self.write("b/a.c", source.encode("utf-16"))
        self.prints("heddle run b/a.c", "7\n")
        self.write("b/a.c", source.replace("VALUE)", "VALUE + 1)").encode("utf-16"))
        self.prints("heddle run b/a.c", "8\n")


class Caches(Case):
    def rewrite(self, name, contents):
        """Changes a file so that its size and time stay the same."""
        before = os.stat(self.folder / name)
        self.write(name, contents)
        os.utime(self.folder / name, ns=(before.st_atime_ns, before.st_mtime_ns))

    def test_run_passes_arguments_and_status_through(self):
        self.write("a.cu", "#include <cstdio>\nint main(int n, char **v) { puts(v[1]); return n; }")
        result = self.shell("heddle run a.cu -- '-o x' --")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (3, "-o x\n", ""))
        self.assertEqual(self.files(), ["a.cu"])

    def test_run_misses_no_change(self):
        top = '#include <value.h>\n#if __has_include("more.h")\n#include "more.h"\n#endif\n'
        self.write("a.cu", program("*out = VALUE;", top))
        self.write("late/value.h", "#define VALUE 1\n")
        run = "heddle run a.cu -Iearly -Ilate"
        self.prints(run, "1\n")
        self.assertEqual(self.succeeds(f"{run} -v; {run} -v").stderr.count("TOP="), 1)
        self.rewrite("late/value.h", "#define VALUE 2\n")
        self.prints(run, "2\n")
        self.write("early/value.h", "#define VALUE (3 + EXTRA)\n")
        self.prints(f"{run} -DEXTRA=0", "3\n")
        self.prints(f"{run} -DEXTRA=1", "4\n")
        self.write("more.h", "#undef VALUE\n#define VALUE 5\n")
        self.prints(f"{run} -DEXTRA=1", "5\n")

    def test_run_misses_no_change_to_host_sources_and_libraries(self):
        self.write(
            "a.c",
            '#include <stdio.h>\n#include "v.h"\nint f(void);\n'
            'int main(void) { printf("%d\\n", V + f()); }',
        )
        self.write("late/v.h", "#define V 1\n")
        library = "echo 'int f(void) {{ return {}; }}' | gcc -xc -c - -o f.o; ar rc libf.a f.o\n"
        run = "heddle run a.c -Ilate -L. -lf"
        self.prints(library.format(10) + run, "11\n")
        self.prints(library.format(20) + run, "21\n")
        self.write("v.h", "#define V 2\n")
        self.prints(run, "22\n")

    def test_an_edit_reuses_the_headers_parse(self):
        self.write("heavy.h", "__device__ char stamp[] = __TIMESTAMP__;\n")
        compile_edit = "echo '#include \"heavy.h\"\nint x{};' > a.cu; nvcc -ptx -o - a.cu"
        first = self.succeeds(compile_edit.format(1)).stdout
        os.utime(self.folder / "heavy.h", (1e9, 1e9))
        self.assertEqual(self.succeeds(compile_edit.format(2)).stdout, first)
        self.assertNotEqual(self.succeeds(compile_edit.format(3) + " -no-pch").stdout, first)

    def test_a_precompiled_headers_warning_is_repeated_in_its_place(self):
        self.write("old.h", "\n#warning old\n")
        self.write("a.cu", '// One.\n\n#include <cstdio>\n/* Four. */\n#include "old.h"\n')
        for _ in ("cold", "warm"):
            text = self.succeeds("nvcc -ptx a.cu").stderr
            self.assertRegex(text, r"\AIn file included from a\.cu:5:\n\S*old\.h:2:2: warning: old")

    def test_an_opening_that_cannot_stand_alone_still_compiles(self):
        self.write("open.h", "namespace n {\n")
        self.write("a.cu", '#include "open.h"\n__global__ void k() {}\n}\n')
        self.assertIn("_ZN1n1kEv", self.succeeds("nvcc -ptx -o - a.cu").stdout)


if __name__ == "__main__":
    unittest.main()
