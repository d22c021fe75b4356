#!/usr/bin/env python3
"""Times Heddle's compiler beside NVIDIA's on sources that have just been edited.

The two take turns, so that they meet the same load, and each figure is the least of its runs.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
SMALL = (REPOSITORY / "tests/acceptance/first-program.cu").read_text()
HEADERS = "algorithm chrono fstream iostream map random regex thread vector".split()
HEAVY = "".join(f"#include <{name}>\n" for name in HEADERS) + SMALL
CASES = [
    ("small file to PTX", SMALL, ["-ptx"]),
    ("small file to object", SMALL, ["-c"]),
    ("small file to program", SMALL, []),
    ("nine C++ headers to program", HEAVY, []),
]


def compile_edit(compiler: Path, folder: Path, source: str, flags: list[str]) -> float:
    """Returns the milliseconds that it takes to compile `source` with a kernel that is new."""
    edit = f"__global__ void edited(long *out) {{ *out = {time.time_ns()}; }}\n"
    (folder / "edited.cu").write_text(source + edit)
    environment = os.environ | {"HEDDLE_CACHE": str(folder / "cache")}
    start = time.perf_counter()
    subprocess.run([compiler, *flags, "edited.cu"], cwd=folder, env=environment, check=True)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=REPOSITORY / "build")
    parser.add_argument("--nvcc", type=Path, default=shutil.which("nvcc"), help="NVIDIA's nvcc")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    if not arguments.nvcc:
        sys.exit("There is no nvcc on the PATH to compare with; name one with --nvcc.")
    heddle = arguments.build.resolve() / "lib/heddle/bin/nvcc"

    print("| Case | nvcc, ms | Heddle, ms | Ratio | Heddle with an empty cache, ms |")
    print("|---|---|---|---|---|")
    for title, source, flags in CASES:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            first = compile_edit(heddle, folder, source, flags)
            turns = [
                [compile_edit(each, folder, source, flags) for each in (arguments.nvcc, heddle)]
                for _ in range(arguments.runs)
            ]
        theirs, ours = map(min, zip(*turns, strict=True))
        print(f"| {title} | {theirs:.0f} | {ours:.0f} | {theirs / ours:.1f} | {first:.0f} |")


if __name__ == "__main__":
    main()
