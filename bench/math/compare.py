"""Runs two builds of speed.cu in turn, and prints each function's times and their ratio.

Usage: python3 compare.py HEDDLE_BUILD NVCC_BUILD
"""

import statistics
import subprocess
import sys

ROUNDS = 2


def run(program: str) -> dict[str, float]:
    output = subprocess.run([program], check=True, stdout=subprocess.PIPE, text=True).stdout
    return {name: float(time) for name, time in map(str.split, output.splitlines())}


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    rounds = [[run(program) for program in sys.argv[1:]] for _ in range(ROUNDS)]
    ratios = []
    print(f"{'function':10} {'Heddle ps':>10} {'nvcc ps':>10} {'ratio':>6}")
    for name in rounds[0][0]:
        ours, theirs = (min(times[side][name] for times in rounds) for side in (0, 1))
        ratios.append(ours / theirs)
        print(f"{name:10} {ours:10.3f} {theirs:10.3f} {ratios[-1]:6.2f}")
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
