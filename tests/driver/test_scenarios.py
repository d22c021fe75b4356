#!/usr/bin/env python3
"""Runs the scenarios of scenarios.c, with caches and drivers of every kind.

Usage: test_scenarios.py PROGRAM FAKE_DRIVER_FOLDER, in the folder that has kernels.ptx.
"""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, FAKE_DRIVER = sys.argv[1:3]
ROOT = Path(os.environ["NVCC"]).parent.parent


def start(scenario, **settings):
    return subprocess.Popen(
        [PROGRAM, scenario],
        env=os.environ | {name: str(value) for name, value in settings.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def sanitizer_option(option):
    """Settings that add an option to those of a sanitizer build."""
    names = "ASAN_OPTIONS", "TSAN_OPTIONS"
    return {name: f"{os.environ.get(name, '')}:{option}" for name in names}


class Case(unittest.TestCase):
    def finish(self, process, status=0):
        try:
            output = process.communicate(timeout=120)[0]
        finally:
            process.kill()
        self.assertEqual(process.returncode, status, output)
        return output

    def passes(self, scenario, **settings):
        self.assertEqual(self.finish(start(scenario, **settings)), "")


class Engine(Case):
    def test_with_any_number_of_workers(self):
        for scenario in "waits_between_blocks", "float_mode", "host_threads":
            for workers in 1, 2, 5:
                with self.subTest(scenario, workers=workers):
                    self.passes(scenario, HEDDLE_THREADS=workers)

    def test_a_kernel_faults_past_the_programs_own_handlers(self):
        for workers in 1, 2, 5:
            output = self.finish(start("own_handlers", HEDDLE_THREADS=workers))
            self.assertRegex(output, r"\Aheddle: the kernel 'store' accessed an illegal .*\n\Z")

    def test_ending(self):
        for scenario in "exit_in_flight", "call_at_exit", "unload", "unload_in_flight":
            with self.subTest(scenario):
                self.passes(scenario)

    def test_a_million_launches_take_no_memory(self):
        self.passes("flat_memory", **sanitizer_option("quarantine_size_mb=1"))

    def test_a_fault_of_the_host_still_ends_it(self):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        self.finish(start("host_fault", **sanitizer_option("handle_segv=0")), -signal.SIGSEGV)

    def test_interrupt_in_an_endless_kernel(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        process = start("endless")
        self.assertEqual(process.stdout.readline(), "running\n")
        process.send_signal(signal.SIGINT)
        self.finish(process, -signal.SIGINT)

    def test_messages(self):
        self.assertIn("runs only PTX", self.finish(start("binary_image")))
        self.assertRegex(self.finish(start("deadlock")), "deadlock in block .* 'stuck'")
        self.assertIn("HEDDLE_THREADS is '0'", self.finish(start("simple", HEDDLE_THREADS=0)))


class Choice(Case):
    def with_driver(self, result, device="auto"):
        return start(
            "simple", HEDDLE_DEVICE=device, LD_LIBRARY_PATH=FAKE_DRIVER, FAKE_RESULT=result
        )

    def test_a_stub_is_no_driver(self):
        self.assertEqual(self.finish(self.with_driver(34)), "")

    def test_a_failing_driver_is_named_once(self):
        output = self.finish(self.with_driver(803))
        self.assertRegex(
            output, r"\Aheddle: NVIDIA's driver fails with error 803 .* the CPU .*\n\Z"
        )

    def test_gpu_does_not_fall_back(self):
        self.assertIn("CUDA_ERROR_NO_DEVICE", self.finish(self.with_driver(803, "gpu"), 1))

    def test_a_working_driver_is_taken(self):
        self.assertIn("has no cuDevicePrimaryCtxRetain", self.finish(self.with_driver(0), 1))

    def test_unknown_device(self):
        self.assertIn("auto, cpu or gpu", self.finish(start("simple", HEDDLE_DEVICE="tpu"), 1))

    def test_heddle_as_the_system_driver(self):
        self.passes("simple", HEDDLE_DEVICE="auto", LD_LIBRARY_PATH=ROOT / "lib64/driver")


class Cache(Case):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="it's a $(cache) ")
        self.addCleanup(folder.cleanup)
        self.top = Path(folder.name)
        self.cache = self.top / "cache"
        self.settings = {"HEDDLE_CACHE": self.cache, "TMPDIR": self.top}

    def entries(self):
        return sorted(self.cache.glob("*/*"))

    def test_many_processes_fill_one_entry(self):
        for process in [start("simple", **self.settings) for _ in range(6)]:
            self.assertEqual(self.finish(process), "")
        (entry,) = self.entries()
        self.assertEqual(entry.parent.stat().st_mode & 0o077, 0)
        before = entry.stat().st_ino
        self.passes("simple", **self.settings)
        self.assertEqual(entry.stat().st_ino, before)

    def test_damage_is_mended(self):
        self.passes("simple", **self.settings)
        (entry,) = self.entries()
        sound = entry.read_bytes()
        for damaged in b"", sound[:1000], sound[:500] + bytes(2000) + sound[2500:]:
            entry.write_bytes(damaged)
            self.passes("simple", **self.settings)
            self.assertNotEqual(entry.read_bytes(), damaged)

    def test_a_folder_that_others_can_write_is_not_used(self):
        self.cache.mkdir()
        self.cache.chmod(0o777)
        self.passes("simple", **self.settings)
        self.assertEqual(self.entries(), [])

    def test_without_a_usable_folder_nothing_is_left(self):
        blocked = [self.cache, self.top / f"heddle-cache-{os.geteuid()}"]
        for path in blocked:
            path.touch()
        self.passes("simple", **self.settings)
        self.assertEqual(sorted(self.top.iterdir()), blocked)

    def test_translations_of_shapes_are_bounded(self):
        self.passes("many_shapes", **self.settings)
        self.assertLessEqual(len(self.entries()), 8)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
