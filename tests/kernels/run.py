#!/usr/bin/env python3
"""Usage: run.py FILE.cu [CASE...]

Builds a program of cases with $NVCC and $NVCC_FLAGS, and runs each case at each vector width, in a
process of its own."""

import sys
from pathlib import Path

from programs import Program, summarize, vector_widths


def results(source, cases):
    program = Program(Path(source).read_text(), name=Path(source).name, flags=["-lcuda"])
    for case in cases or program.run(["--list"]):
        for width in vector_widths():
            yield f"{case} at {width} bits", program.run([case], width)[-1], f"ok {case}"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(summarize(results(sys.argv[1], sys.argv[2:])))
