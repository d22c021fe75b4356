"""`heddle profile` with programs of every kind, and its other outputs."""

import json
import os
import pty
import re
import subprocess
import unittest

from harness import ROOT
from profiling import Case, program

STRIDED = "__global__ void strided(float *data) { data[threadIdx.x * 32] = 1; }"
LAUNCH = "strided<<<1, 32>>>(data);"
WASTE = "32 sectors for each request where 4 would do"

# KernelRecord has the offset, the size and the number of its sets of counters from byte 80 on.
DAMAGE = """import glob, os, struct, sys
with open(glob.glob(os.environ["HEDDLE_TOOL_OUTPUT"] + "/kernel-*")[0], "r+b") as file:
    size = len(file.read())
    file.seek(80)
    wrapping = struct.pack("QQQ", 2**64 + size - size * size, size, size)
    file.write(wrapping if sys.argv[1] == "wrap" else b"\\xff" * (size - 80))
"""


class Programs(Case):
    def test_output_and_status_pass_through(self):
        self.write("a.cu", program(STRIDED, LAUNCH + 'puts("done"); if (count > 1) exit(7);'))
        result = self.succeeds("heddle profile a.cu")
        self.assertEqual(result.stdout, "done\n")
        self.assertIn("a.cu:1 in strided", result.stderr)
        self.assertNotIn("\x1b", result.stderr)
        self.assertEqual(self.shell("heddle profile a.cu -- fail").returncode, 7)
        self.assertEqual(self.succeeds("heddle profile --report r.txt a.cu").stderr, "")
        self.assertIn(WASTE, self.read("r.txt"))
        self.assertEqual(list(self.temporaries.iterdir()), [])

    def test_a_pager_gets_the_report(self):
        self.write("a.cu", program(STRIDED, LAUNCH + 'puts("done");'))
        terminal, errors = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, errors)
        piped = subprocess.check_output(
            ["heddle", "profile", "a.cu"], cwd=self.folder, env=self.environment, stderr=errors
        )
        self.assertRegex(piped.decode(), f"(?s)^done\n.*{WASTE}")

    def test_a_crash_keeps_the_counts(self):
        self.write("a.cu", program(STRIDED, LAUNCH + """cudaDeviceSynchronize();
            if (count > 1) raise(SIGKILL);
            strided<<<1, 32>>>(nullptr);""", "#include <csignal>"))  # fmt: skip
        for arguments, status, words in [("", 1, "status 1"), ("-- kill", 137, "signal 9")]:
            result = self.shell(f"heddle profile a.cu {arguments} || exit")
            self.assertEqual(result.returncode, status)
            self.assertIn(WASTE, result.stderr)
            self.assertIn(words, result.stderr)

    def test_processes_graphs_and_shapes_add_up(self):
        self.write("a.cu", program(STRIDED, """cudaStream_t stream;
            cudaGraph_t graph;
            cudaGraphExec_t ready;
            static float host[5000];
            cudaStreamCreate(&stream);
            cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
            cudaMemcpyAsync(data, host, 4000, cudaMemcpyHostToDevice, stream);
            strided<<<1, 32, 0, stream>>>(data);
            cudaStreamEndCapture(stream, &graph);
            cudaGraphInstantiate(&ready, graph, 0);
            for (int i = 0; i < 3; i++) cudaGraphLaunch(ready, stream);
            strided<<<1, 64>>>(data);
            cudaMemcpy(host, data, 100, cudaMemcpyDeviceToHost);"""))  # fmt: skip
        self.write("twice.sh", "./a & ./a; wait")
        result = self.succeeds("nvcc a.cu -o a; heddle profile --json - sh twice.sh")
        report = json.loads(result.stdout)
        self.assertEqual(list(report), ["version", "lines"])
        (line,) = report["lines"]
        self.assertEqual(
            [line[key] for key in ("kernel", "file", "line", "global_requests", "global_sectors")],
            ["strided", str(self.folder.resolve() / "a.cu"), 1, 10, 320],
        )
        self.assertIn("8 launches of 1 kernel", result.stderr)
        self.assertIn("24 kB to the device before it, 200 bytes to the host after", result.stderr)

    def test_launches_that_nobody_waits_for(self):
        launches = "for (int i = 0; i < 300; i++) strided<<<999, 1024>>>(data); return 0;"
        self.write("a.cu", program(STRIDED, launches))
        self.assertEqual(self.totals("a.cu")["strided"]["global_requests"], 300 * 999 * 32)

    def test_launches_from_a_kernel(self):
        parent = "\n__global__ void parent(float *data) { strided<<<1, 32>>>(data); }"
        self.write("a.cu", program(STRIDED + parent, "parent<<<1, 3>>>(data);"))
        report = self.succeeds("heddle profile -rdc=true a.cu").stderr
        self.assertIn("4 launches of 2 kernels", report)
        self.assertIn(WASTE, report)
        self.assertIn("0 bytes went to the device in 0 copies, and 0 bytes to the host", report)

    @unittest.skipUnless((ROOT / "include/thrust").exists(), "CCCL is not installed")
    def test_a_library_gets_no_advice(self):
        self.write("a.cu", program(
            "struct Square {\n__device__ float operator()(float x) const { return x * x; }};",
            "thrust::transform(thrust::device, data, data + 4096, data, Square());",
            "#include <thrust/execution_policy.h>\n#include <thrust/transform.h>",
        ))  # fmt: skip
        result = self.succeeds("heddle profile --json - a.cu")
        self.assertIn("Nothing stands out", result.stderr)
        own = [line for line in json.loads(result.stdout)["lines"] if line["file"].endswith("a.cu")]
        self.assertEqual([(line["line"], line["flops"]) for line in own], [(2, 4096)])

    def test_damaged_counts(self):
        self.write("a.cu", program(STRIDED, LAUNCH))
        self.write("damage.py", DAMAGE)
        self.succeeds("heddle cc a.cu")
        for way in "wrap", "fill":
            command = f"heddle profile -- sh -c './a.out; python3 damage.py {way}'"
            self.fails(command, "the counts are damaged")

    def test_no_kernel(self):
        self.assertIn("no kernel ran", self.succeeds("heddle profile --json j true").stderr)
        self.assertEqual(json.loads(self.read("j"))["lines"], [])


class Outputs(Case):
    def test_coverage(self):
        self.write("a.cu", program("""__device__ void mark(float *data) {
                data[threadIdx.x] = 1;
            }
            __global__ void some(float *data, int never) {
                if (threadIdx.x < 5)
                    mark(data);
                if (never)
                    atomicAdd(data, 2);
            }
            __global__ void unused(float *data) { *data = 3; }""",
            "some<<<2, 32>>>(data, 0);"))  # fmt: skip
        self.write("b.cu", "__global__ void elsewhere(float *data) { *data = 4; }")
        report = self.succeeds("heddle profile --lcov out.info a.cu b.cu").stderr
        self.assertRegex(report, r" 8 +never ran +atomicAdd")
        first, second, _ = (part.split() for part in self.read("out.info").split("end_of_record"))
        self.assertIn(f"SF:{self.folder.resolve()}/a.cu", first)
        wanted = {"DA:2,10", "DA:5,64", "DA:6,10", "DA:8,0", "DA:10,0", "FNF:2", "FNH:1"}
        self.assertEqual(wanted - set(first), set())
        self.assertIn("DA:1,0", second)

    def test_coverage_keeps_two_arms_apart(self):
        kernel = """__global__ void arms(float *data) {
                if (data[threadIdx.x] < -1)
                    data[threadIdx.x] = 1;
                else
                    data[threadIdx.x] = 2;
            }"""
        self.write("a.cu", program(kernel, "arms<<<1, 32>>>(data);"))
        self.succeeds("heddle profile --lcov out.info a.cu")
        self.assertEqual({"DA:3,0", "DA:5,32"} - set(self.read("out.info").split()), set())

    def test_text_stays_text(self):
        name = "a\x1b[31m<b>.cu"
        self.write(name, program(STRIDED + " // \x1b]0;title\x07 </script><b>", LAUNCH))
        report = self.succeeds(f"heddle profile --html p.html --json j '{name}'").stderr
        self.assertNotRegex(report, "[\x1b\x07]")
        self.assertIn("a<U+001B>[31m<b>.cu:1", report)
        self.assertTrue(json.loads(self.read("j"))["lines"][0]["file"].endswith(name))
        self.assertIn(WASTE, self.read("p.html"))
        self.assertNotIn("</script><b>", self.read("p.html"))

    def test_kernels_by_name(self):
        others = "\n__global__ void strided(int *data) { *data = 1; }\n__global__ void idle() {}"
        launches = LAUNCH + "strided<<<1, 1>>>((int *)data); idle<<<1, 1>>>();"
        self.write("a.cu", program(STRIDED + others, launches))
        names = {line["kernel"] for line in self.lines("--kernel strided a.cu")}
        self.assertEqual(names, {"strided(float*)", "strided(int*)"})
        self.fails("heddle profile --kernel other a.cu", "no kernel named 'other'", "idle")

    def test_the_report_fits_the_terminal(self):
        self.write("a.cu", program(f"{STRIDED} // {'長い long ' * 30}", LAUNCH))
        for width in 60, 90:
            report = self.succeeds(f"COLUMNS={width} heddle profile a.cu").stderr
            widths = [len(line) + len(re.findall("[長い]", line)) for line in report.splitlines()]
            self.assertLessEqual(max(widths), width, report)

    def test_misuse(self):
        self.write("a.cu", program(STRIDED, LAUNCH))
        self.fails("heddle profile --json a.cu a.cu", "'a.cu' is a source file")
        self.fails("heddle profile --lcov missing/out a.cu", "cannot write 'missing/out'")
        self.fails("heddle profile --html . a.cu", "it is a folder")
        self.fails("heddle profile missing.cu", "missing.cu")


if __name__ == "__main__":
    unittest.main()
