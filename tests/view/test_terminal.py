import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import unicodedata
import unittest
from pathlib import Path

from harness import Case

HERE = Path(__file__).resolve().parent
SAMPLE = (HERE / "sample.cu").read_text()
COLOUR = re.compile(r"\033\[\d+m")
INSTRUCTION = re.compile(r"(@!?\S+\s+)?[a-z][\w.:]*(\s[^;]*)?;")


def squeezed(text):
    return re.sub(r"\s", "", text)


def built(ptx):
    """The instructions in PTX, sorted by function, and with no white space."""
    bodies = re.findall(r"^\{$(.*?)^\}$", re.sub(r"//.*|\t\.loc.*", "", ptx), re.M | re.S)
    lines = [re.sub(r"^(\S+:|[{}])\s*$", "", body, flags=re.M).split(";") for body in bodies]
    stripped = [[squeezed(line).lstrip("{}") + ";" for line in each] for each in lines]
    return sorted([line for line in each if line[0] not in ".;"] for each in stripped)


def rows(output):
    """Each instruction in the output, with the number of the source line that stands beside it."""
    found, number = [], None
    for line in output.splitlines():
        left, bar, right = line.rpartition(" | ")
        if match := re.match(r" *(\d+) ", left if bar else line):
            number = int(match[1])
        if bar and (match := INSTRUCTION.match(right.strip())):
            found.append((number, " ".join(match[0].split())))
    return found


def shown(output):
    routines = re.split(r"^(?:kernel|function) ", output, flags=re.M)[1:]
    return sorted([squeezed(text) for _, text in rows(routine)] for routine in routines)


def headings(output):
    return re.findall(r"^(?:kernel|function) (.*?)(?:  |$)", output, re.M)


def width(line):
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in line)
    return len(line) + wide - sum(bool(unicodedata.combining(letter)) for letter in line)


class View(Case):
    def setUp(self):
        super().setUp()
        for name in "COLUMNS", "NO_COLOR", "CLICOLOR_FORCE", "LESS":
            self.environment.pop(name, None)
        self.write("a.cu", SAMPLE)

    def view(self, arguments):
        return self.succeeds(f"heddle view {arguments}").stdout

    def in_terminal(self, command, columns, lines=1000):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
        environment = self.environment | {"TERM": "xterm", "LC_ALL": "C.UTF-8"}
        with subprocess.Popen(command, shell=True, cwd=self.folder, env=environment, stdout=theirs):
            os.close(theirs)
            output = b""
            try:
                while more := os.read(ours, 65536):
                    output += more
            except OSError:  # The other end has closed.
                os.close(ours)
        return output.decode().replace("\r\n", "\n")


class Sources(View):
    def test_each_instruction_stands_beside_its_line(self):
        result = self.succeeds("heddle view a.cu --kernel scale")
        self.assertEqual(result.stderr, "")
        self.assertTrue(result.stdout.isascii() and "\033" not in result.stdout)
        lines = {text.split()[0]: number for number, text in rows(result.stdout)}
        self.assertEqual(
            (lines["mad.lo.s32"], lines["sqrt.rn.f32"], lines["div.rn.f32"]), (15, 18, 4)
        )
        self.assertEqual(self.files(), ["a.cu"])

    def test_a_librarys_code_is_traced_to_the_users_line(self):
        output = self.view("a.cu --kernel scale")
        self.assertIn(
            3, [number for number, text in rows(output) if text.startswith("setp.lt.f32")]
        )
        self.assertRegex(output, r"setp\.lt\.f32 .*// 1\.0; in max")
        self.assertIn("twice, inlined at line 17", output)

    def test_lines_without_instructions_keep_their_place(self):
        numbers = re.findall(r"^ +(\d+) .*\|", self.view("a.cu --kernel 'reverse<64>'"), re.M)
        self.assertEqual(numbers, ["6", "7", "8", "9", "10", "11"])

    def test_the_summary(self):
        self.assertRegex(
            self.view("a.cu --kernel 'reverse<256>' --summary"),
            r"\Akernel void reverse<256>\(float\*\)  a\.cu:6\n"
            r"  parameters: 1 in 8 bytes, shared memory: 1024 bytes, local memory: none, .*\n"
            r"  \d+ instructions: 2 global memory, 2 shared memory, .*1 barrier and warp.*\n\Z",
        )

    def test_explanations(self):
        output = self.view("a.cu --kernel scale --explain")
        self.assertRegex(output, r"mad\.lo\.s32  Multiplies .*\n +\.lo +keeps the low bits")

    def test_choosing_kernels(self):
        small, large = "void reverse<64>(float*)", "void reverse<256>(float*)"
        scale = ["numbers::scale(float*, float const*, int)", "ratio(float, float)"]
        for name, expected in [
            ("reverse", [small, large]),
            ("_Z7reverseILi64EEvPf", [small]),
            ("numbers::scale", scale),
            ("sca", scale),
            ("'<256>' --kernel=ratio", [large, scale[1]]),
        ]:
            self.assertEqual(headings(self.view(f"a.cu --summary --kernel {name}")), expected)
        self.fails("heddle view a.cu --kernel sort", "no kernel is named sort", "reverse<64>")

    def test_the_instructions_are_those_of_a_build(self):
        for flags in "", "-use_fast_math -arch=sm_90", "-rdc=true", "-G":
            with self.subTest(flags):
                expected = built(self.succeeds(f"nvcc -ptx a.cu {flags} -o -").stdout)
                self.assertGreaterEqual(len(expected), 4)
                self.assertEqual(shown(self.view(f"a.cu {flags}")), expected)

    def test_an_edit_to_a_header_is_noticed(self):
        self.write("b.cu", '#include "b.h"\n__global__ void k(int *p) { *p = VALUE; }')
        for value in 123, 456:
            self.write("b.h", f"#define VALUE {value}")
            self.assertIn(f", {value};", self.view("b.cu"))

    def test_files_from_other_editors(self):
        expected = self.view("a.cu")
        wide = SAMPLE.replace("\n", "\r\n").encode("utf-16")
        for contents in wide, SAMPLE.replace("\n", "\r"), SAMPLE.replace("\n\n", "\r\r\n"):
            self.write("a.cu", contents)
            self.assertEqual(self.view("a.cu"), expected)

    def test_mistakes(self):
        self.write("bad.cu", "__global__ void k() { nothing(); }")
        self.write("none.cu", "__device__ int f() { return 1; }")
        self.write("bad.ptx", ".version 8.0\n.target sm_80\n.entry k() { add.u32 a, b, c; }")
        self.write("notes.txt", "hello")
        self.write("cut.ptx", ".version 8.0\n.target sm_80\n.entry a() {}\0.entry b() {}")
        for arguments, fragment in [
            ("missing.cu", "'missing.cu': No such file"),
            ("bad.cu", "bad.cu:1:23: error"),
            ("none.cu", "-rdc=true"),
            ("bad.ptx", "bad.ptx:3: 'a' is not declared"),
            ("cut.ptx", "NUL"),
            ("notes.txt", "-x cu"),
            ("/bin/sh", "has no device code"),
            ("a.cu --kernel", "must be followed by NAME"),
            ("a.cu --frobnicate", "frobnicate"),
            ("a.cu --diff", "two files"),
            ("a.cu -o a.ptx", "takes no -o"),
            ("a.cu --html no/such/folder.html", "no/such/folder.html"),
            ("--html none.cu a.cu", "'none.cu' is a source file"),
            ("a.cu >/dev/full", "cannot write"),
        ]:
            with self.subTest(arguments):
                self.fails(f"heddle view {arguments}", fragment)


class BuiltFiles(View):
    def test_what_was_built_without_line_information_has_its_lines(self):
        self.succeeds("nvcc a.cu -o program; strip program; nvcc -c a.cu; ar rcT thin.a a.o")
        self.assertEqual(self.view("program"), self.view("a.cu"))
        for name in "a.o", "thin.a":
            self.assertEqual(self.view(name), self.view("-c a.cu -o other.o -MD"))
        self.assertEqual(self.files(), ["a.cu", "a.o", "program", "thin.a"])
        self.assertIn("is newer", self.succeeds("touch -d yesterday a.o; heddle view a.o").stderr)
        gone = self.succeeds("rm a.cu; heddle view program")
        self.assertIn("cannot read the source 'a.cu'", gone.stderr)
        self.assertRegex(gone.stdout, r"15 \(a\.cu\) +\| +mov")

    def test_a_device_link_shows_only_the_linked_code(self):
        self.write("f.cu", "__device__ int f(int x) { return x * 77; }")
        self.write(
            "k.cu",
            "__device__ int f(int);\n__global__ void k(int *p) { *p = f(*p); }\nint main() {}",
        )
        output = self.succeeds("nvcc -rdc=true k.cu f.cu && heddle view a.out").stdout
        self.assertEqual(headings(output), ["k(int*)"])
        self.assertRegex(output, r"return x \* 77; \} +\| +mul\.lo\.s32")

    def test_ptx_from_another_compiler_and_machine(self):
        self.write("x/f.ptx", (HERE / "foreign.ptx").read_text())
        self.write("x/clamp.cu", "first\nsecond\nthird\n")
        output = self.view("x/f.ptx --explain")
        self.assertEqual([number for number, _ in rows(output)], [1, 2, 3, 3, 3, 3, 3])
        self.assertRegex(output, r"2 second +\| +ld\.u32 +%r1, \[%rd1\];  // in std::max")
        self.assertRegex(output, r"@!p bra +done;\n.*mapa\.shared::cluster\.u32 .*\n.*done:\n")
        self.assertIn("shared memory: dynamic, local memory: none, most threads: 128", output)
        self.assertIn("Works on clusters", output)

    def test_ptx_without_lines(self):
        result = self.succeeds("nvcc -ptx a.cu -o - | heddle view -")
        self.assertIn("-lineinfo", result.stderr)
        self.assertRegex(result.stdout, r"\n  sqrt\.rn\.f32 ")


class Terminals(View):
    def test_it_fits_the_width_with_wide_characters(self):
        self.write(
            "w.cu", "__global__ void k(int *p) {\n\t*p = 1; // " + "共享内存 e\u0301 😀" * 9 + "\n}"
        )
        for columns in 20, 61, 80, 101, 200:
            output = self.in_terminal("heddle view w.cu a.cu --explain --no-pager", columns)
            self.assertRegex(output, COLOUR)
            lines = COLOUR.sub("", output).splitlines()
            self.assertLessEqual(max(map(width, lines)), columns)
            self.assertEqual(output.count("存"), 9)
            self.assertNotIn("_Z", output)
            first = "\n".join(lines).split("\nkernel")[0].splitlines()
            rules = {width(line.split("│")[0]) for line in first if "│" in line}
            self.assertEqual(len(rules), columns >= 80)
        self.assertNotRegex(self.in_terminal("NO_COLOR=1 heddle view a.cu", 80), COLOUR)

    def test_only_what_does_not_fit_is_paged(self):
        command = "PAGER='sed s/^/paged:/' heddle view a.cu"
        self.assertTrue(self.in_terminal(command, 100, lines=20).startswith("paged:"))
        self.assertNotIn("paged:", self.in_terminal(command, 100))
        self.assertNotIn("paged:", self.in_terminal(command + " --no-pager", 100, lines=20))
        self.assertIn("reverse", self.in_terminal("PAGER=absent heddle view a.cu", 100, lines=20))

    def test_escapes_stay_text(self):
        self.write(
            "\033[2J.cu", "__global__ void k(int *p) { *p = 1; } // \033]0;title\a \x9b \u202e"
        )
        for arguments in "?[[]2J.cu", "?[[]2J.cu --diff a.cu":
            output = COLOUR.sub("", self.in_terminal(f"heddle view {arguments}", 200))
            self.assertNotRegex(output, "[\033\a\x9b\u202e]")
            self.assertIn("<U+001B>[2J.cu:1", output)
            self.assertIn("<U+001B>]0;title<U+0007>", output)
        self.assertNotIn("\033", self.fails("heddle view $'\\033[31m.cu'", "<U+001B>[31m.cu"))


class Differences(View):
    def changes(self, arguments):
        return re.findall(r"\| ([-+]) +(\S+)", self.view(arguments))

    def test_two_sets_of_flags(self):
        expected = [("-", "div.rn.f32"), ("+", "div.approx.ftz.f32")]
        for arguments in [
            "a.cu --diff -use_fast_math",
            "--diff a.cu -use_fast_math",
            "a.cu -prec-div=true --diff='-use_fast_math -prec-div=false'",
        ]:
            self.assertEqual(self.changes(f"{arguments} --kernel ratio"), expected)

    def test_register_numbers_make_no_difference(self):
        self.write(
            "b.cu", SAMPLE.replace("    int i =", '    asm volatile("membar.gl;");\n    int i =')
        )
        self.succeeds(
            r"nvcc -ptx -lineinfo b.cu; sed -i -E 's/%r([0-9<])/%r1\1/g; s/BB/BB7/' b.ptx"
        )
        self.succeeds(r"sed -i -E 's/%r1</%r<99/' b.ptx")
        for arguments in "a.cu --diff b.ptx", "--diff a.cu b.cu -use_fast_math":
            self.assertEqual(self.changes(arguments), [("+", "membar.gl;")])
        self.assertEqual(self.view("a.cu --diff b.cu").count("no difference"), 3)

    def test_special_registers_and_memory_do(self):
        self.write("b.cu", SAMPLE.replace("blockIdx.x", "blockIdx.y").replace("<256>", "<128>"))
        output = self.view("a.cu --diff b.cu")
        self.assertRegex(output, r"blockIdx\.x .*- +mov\.u32 .*%ctaid\.x;")
        self.assertRegex(output, r"blockIdx\.y .*\+ +mov\.u32 .*%ctaid\.y;")
        self.assertIn("shared memory: 1024 bytes -> 512 bytes", output)

    def test_kernels_that_come_and_go(self):
        self.write("b.cu", "__global__ void other() {}")
        output = self.view("a.cu --diff b.cu --summary")
        self.assertEqual((output.count("(removed)"), output.count("(added)")), (4, 1))


class Watching(View):
    def test_it_redraws_on_each_save_and_outlives_an_error(self):
        self.write("b.cu", '#include "b.h"\n__global__ void k(int *p) { *p = VALUE; }')
        self.write("b.h", "#define VALUE 111")
        command = [os.environ["HEDDLE"], "view", "b.cu", "--watch"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes) as watcher:

            def next_view():
                text = ""
                while (line := watcher.stdout.readline()) and "watching" not in line:
                    text += line
                return text

            try:
                self.assertIn(", 111;", next_view())
                for value, expected in ("oops", "undeclared identifier"), ("222", ", 222;"):
                    self.write("saved", f"#define VALUE {value}")
                    (self.folder / "saved").rename(self.folder / "b.h")
                    self.assertIn(expected, next_view())
            finally:
                watcher.terminate()


if __name__ == "__main__":
    unittest.main()
