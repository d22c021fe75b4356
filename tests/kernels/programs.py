"""Builds and runs the programs of these tests."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
TIME_LIMIT = 100


def vector_widths():
    """Those that this machine can run, or the one that HEDDLE_LANES names."""
    if "HEDDLE_LANES" in os.environ:
        return [os.environ["HEDDLE_LANES"]]
    features = Path("/proc/cpuinfo").read_text().split()
    return ["128", *["256"] * ("avx2" in features), *["512"] * ("avx512f" in features)]


class Program:
    """A .cu file is built by $NVCC, and any other by the host's compiler."""

    def __init__(self, text, name, flags=()):
        self.folder = tempfile.TemporaryDirectory()
        source = Path(self.folder.name) / name
        source.write_text(text)
        self.path = source.with_suffix("")
        compiler = ["g++"]
        if source.suffix == ".cu":
            compiler = [os.environ.get("NVCC", "nvcc"), "-arch=sm_80"]
            compiler += os.environ.get("NVCC_FLAGS", "").split()
        command = [*compiler, "-std=c++17", "-w", "-I", HERE, source, *flags, "-o", self.path]
        if subprocess.run(command).returncode:
            sys.exit(f"{name} does not compile")

    def run(self, arguments, width=None):
        """Returns the lines that it prints, or one line that says how it failed."""
        try:
            result = subprocess.run(
                [self.path, *map(str, arguments)],
                env={**os.environ, **({"HEDDLE_LANES": width} if width else {})},
                capture_output=True,
                text=True,
                timeout=TIME_LIMIT,
            )
        except subprocess.TimeoutExpired:
            return [f"no end in {TIME_LIMIT} seconds"]
        if result.returncode == 0:
            return result.stdout.splitlines()
        words = " ".join(result.stdout.splitlines()[-1:] + result.stderr.splitlines()[:3])
        return [f"status {result.returncode}: {words}"]


def summarize(results):
    """Takes (label, found, expected) for each result, and returns the exit status."""
    passed = failed = 0
    for label, found, expected in results:
        if found != expected:
            print(f"{label}: {found} (wanted: {expected})", flush=True)
        passed += found == expected
        failed += found != expected
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)
