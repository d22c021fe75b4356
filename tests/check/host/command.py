#!/usr/bin/env python3
"""`heddle check` as a user types it: its report, status, SARIF and suppressions."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HEDDLE = os.environ["HEDDLE"]

SOURCE = """\
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
template <class T> __global__ void clear(T *data) {
    data[threadIdx.x] = 0; /* \x1b[2J [0] */
}
template <class T> void run(int threads) {
    T *data;
    cudaMalloc(&data, 32 * sizeof(T));
    clear<<<1, threads>>>(data);
    cudaFree(data);
}
int main(int count, char **words) {
    const char *what = count > 1 ? words[1] : "";
    run<int>(strstr(what, "overrun") ? 40 : 32);
    run<float>(strstr(what, "overrun") ? 40 : 32);
    void *lost;
    if (strstr(what, "leak")) cudaMalloc(&lost, 1);
    if (strstr(what, "known")) cudaMalloc(&lost, 1); // heddle-check: ignore race, leak
    if (strstr(what, "wild")) clear<<<1, 1>>>((int *)16), cudaDeviceSynchronize();
    if (strstr(what, "echo")) printf("%c %s\\n", getchar(), words[2]);
    if (strstr(what, "abort")) raise(SIGABRT);
    if (strstr(what, "hang")) puts("hanging"), fflush(stdout), pause();
    if (strstr(what, "device")) cudaMalloc(&lost, 4), free(lost);
    if (strstr(what, "managed")) cudaMallocManaged(&lost, 4), delete[] (int *)lost;
    if (strstr(what, "pinned")) cudaMallocHost(&lost, 4), free(lost);
    return strstr(what, "fail") ? 7 : 0;
}
"""

DRIVER_SCRIPT = """\
import ctypes
cuda, handle = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
assert cuda.cuInit(0) == 0 and cuda.cuCtxCreate_v2(ctypes.byref(handle), 0, 0) == 0
assert cuda.cuMemAlloc_v2(ctypes.byref(handle), ctypes.c_size_t(16)) == 0
cuda.cuMemsetD8_v2(handle, 0, ctypes.c_size_t(17))
"""


class Command(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.scratch = cls.folder / "scratch"
        cls.scratch.mkdir()
        cls.environment = {**os.environ, "TMPDIR": str(cls.scratch), "NO_COLOR": "1"}
        (cls.folder / "my src").mkdir()
        (cls.folder / "my src/a.cu").write_text(SOURCE)
        subprocess.run([HEDDLE, "cc", "-g", "my src/a.cu", "-o", "a"], cwd=cls.folder, check=True)
        subprocess.run(["objcopy", "-g", "a", "bare"], cwd=cls.folder, check=True)

    def start(self, *words):
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [HEDDLE, *words],
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
        )

    def heddle(self, status, *words):
        process = self.start(*words)
        self.output, errors = process.communicate("x", timeout=120)
        self.assertEqual(process.returncode, status, errors)
        self.assertEqual(list(self.scratch.iterdir()), [])
        return errors

    def check(self, status, *words):
        return self.heddle(status, "check", *words)

    def test_clean_run_passes_streams_and_arguments_on(self):
        errors = self.check(0, "my src/a.cu", "--", "echo", "--sarif")
        self.assertEqual((self.output, errors), ("x --sarif\n", "heddle check: no findings\n"))

    def test_status_passes_through(self):
        self.assertIn(
            "no findings; the program exited with status 7", self.check(7, "a", "fail leak")
        )
        self.assertIn("[overrun]", self.check(-signal.SIGABRT, "./a", "overrun abort"))

    def test_report_is_one_finding_for_all_threads_and_instances(self):
        errors = self.check(1, "./a", "overrun")
        for part in [
            "my src/a.cu:7: error: ",
            "    7 |     data[threadIdx.x] = 0; /* <U+001B>[2J [0] */\n",
            "kernel clear<int>, block (0, 0, 0), thread (32, 0, 0)",
            "my src/a.cu:12: note: launched here",
            "my src/a.cu:11: note: 128 bytes of device memory allocated here",
            "my src/a.cu:17: note: called from here",
            "\nhelp: ",
            "heddle check: 1 finding (1 overrun)\n",
        ]:
            self.assertIn(part, errors)
        self.assertNotIn("\x1b", errors)

    def test_findings_come_while_it_hangs_and_survive_a_signal(self):
        with self.start("check", "--sarif=hung.sarif", "./a", "overrun hang") as process:
            self.assertEqual(process.stdout.readline(), "hanging\n")
            self.assertIn("[overrun]", process.stderr.readline())
            process.terminate()
            self.assertIn("1 finding (1 overrun); the program was ended", process.stderr.read())
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertIn('"ruleId": "overrun"', (self.folder / "hung.sarif").read_text())
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_sarif(self):
        self.check(1, "./a", "--sarif", "out.sarif", "overrun leak")
        log = json.loads((self.folder / "out.sarif").read_text())
        self.assertEqual(log["version"], "2.1.0")
        (run,) = log["runs"]
        found = []
        for result in run["results"]:
            rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
            self.assertEqual(rule["id"], result["ruleId"])
            place = result["locations"][0]["physicalLocation"]
            found.append(
                (rule["id"], place["artifactLocation"]["uri"], place["region"]["startLine"])
            )
        self.assertEqual(found, [("overrun", "my%20src/a.cu", 7), ("leak", "my%20src/a.cu", 20)])
        self.assertIn("cannot write", self.check(2, "--sarif", "no/such/out.sarif", "./a"))

    def test_suppressions(self):
        for status, rule in [
            (0, "overrun"),
            (0, "overrun:a.cu:7"),
            (0, "all:my src/*:5-9"),
            (0, "overrun:clear"),
            (1, "leak"),
            (1, "overrun:a.cu:8"),
            (1, "overrun:b.cu"),
            (1, "overrun:.cu"),
        ]:
            with self.subTest(rule):
                self.check(status, "--suppress", rule, "./a", "overrun")
        (self.folder / "rules").write_text("# known\r\n\r\noverrun:a.cu  # why\r\nleak:main\r\n")
        errors = self.check(0, "--suppressions", "rules", "./a", "overrun leak known")
        self.assertEqual(errors, "heddle check: no findings, 3 suppressed\n")
        self.assertIn("1 finding (1 leak), 1 suppressed", self.check(1, "./a", "leak known"))

    def test_misuse(self):
        (self.folder / "bad-rules").write_text("leak\nleek\n")
        for words, message in [
            (["--suppress", "leek", "./a"], "'leek' is no kind of finding; there are overrun, "),
            (["--suppress", "leak:a.cu:9-3", "./a"], "no line or range"),
            (["--suppress", "leak:", "./a"], "the place is missing"),
            (["--suppressions", "bad-rules", "./a"], "bad-rules:2: 'leek'"),
            (["--suppressions", "none", "./a"], "cannot read 'none'"),
            (["./a", "--sarif"], "--sarif must be followed by OUT"),
            (["--sarif", "my src/a.cu", "./a"], "is a source file"),
            (["--sarif", "out"], "no source file or program"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.check(2, *words))
        self.assertIn("cannot read 'none.cu'", self.check(1, "none.cu"))
        self.check(0, "--help")
        self.assertIn("--suppressions FILE", self.output)

    def test_program_without_host_lines(self):
        errors = self.check(1, "./bare", "overrun leak")
        for part in ["my src/a.cu:7: error: ", "bare(main): error: 1 byte", "with -g"]:
            self.assertIn(part, errors)

    @unittest.skipIf("address" in os.environ.get("SANITIZERS", ""), "ASan reports these itself")
    def test_free_or_delete_of_memory_from_cuda(self):
        for kind, line in [("device", 26), ("managed", 27), ("pinned", 28)]:
            with self.subTest(kind):
                message = f": error: this is the wrong way to free {kind} memory [bad-free]"
                self.assertIn(f"a.cu:{line}{message}", self.check(1, "./a", kind))
                self.assertIn(f"bare(main){message}", self.check(1, "./bare", kind))

    def test_shared_variables_have_their_whole_names(self):
        (self.folder / "names.cu").write_text(
            "namespace all { __shared__ int outer2d[1]; }\n"
            "template <int N> __global__ void go() { __shared__ int TILE1D[N]; TILE1D[N] = 0; }\n"
            "__global__ void other(int at) { all::outer2d[at] = 0; }\n"
            "int main() { go<12><<<1, 1>>>(); other<<<1, 1>>>(1); }\n"
        )
        errors = self.check(1, "names.cu")
        self.assertIn("the shared variable 'TILE1D'", errors)
        self.assertIn("the shared variable 'outer2d'", errors)

    def test_advice_and_counts_fit_the_bug(self):
        (self.folder / "fit.cu").write_text(
            "__global__ void sum(int *total) {\n"
            "    __shared__ int all[64];\n"
            "    all[threadIdx.x] = threadIdx.x;\n"
            "    atomicAdd(total, all[63 - threadIdx.x]);\n"
            "}\n"
            "int main() {\n"
            "    int *total, result;\n"
            "    cudaMalloc(&total, 4), cudaMemset(total, 0, 4);\n"
            "    sum<<<1, 64>>>(total);\n"
            "    sum<<<1, 5000>>>(total);\n"
            "    cudaMemcpy(&result, total, 4, cudaMemcpyHostToDevice);\n"
            "}\n"
        )
        errors = self.check(1, "fit.cu")
        self.assertIn("help: put __syncthreads()", errors)
        self.assertIn("5000 threads, and the kernel's limit is 1024", errors)
        self.assertIn("[copy-direction]", errors)
        self.assertNotIn("times in all", errors)

    def test_tests_of_local_bounds_suit_a_gpu(self):
        source = "__global__ void pick(int *at) { int some[4] = {1, 2}; *at = some[*at]; }"
        (self.folder / "pick.cu").write_text(source)
        self.heddle(0, "cc", "--device-check", "-ptx", "pick.cu")
        ptx = (self.folder / "pick.ptx").read_text()
        self.assertIn("ld.volatile", ptx)
        self.assertNotIn(".volatile.local", ptx)

    def test_several_processes(self):
        errors = self.check(1, "sh", "-c", "./a leak & ./a leak; wait")
        self.assertIn("2 times in all", errors)
        self.assertIn("nothing was checked", self.check(0, "true"))

    def test_python(self):
        errors = self.check(1, sys.executable, "-c", DRIVER_SCRIPT)
        self.assertIn("heddle check: 1 finding (1 overrun)\n", errors)

    def test_crash_without_check_names_its_kernel(self):
        errors = self.heddle(0, "run", "./a", "wild")
        self.assertRegex(errors, r"kernel 'clear' .*`heddle check`")
        self.assertIn("heddle check: 1 finding", self.check(1, "./a", "wild"))


if __name__ == "__main__":
    unittest.main()
