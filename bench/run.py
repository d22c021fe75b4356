#!/usr/bin/env python3
"""Times kernels on Heddle beside Intel's OpenCL runtime, PoCL and plain OpenMP, with results
checked; or, with --gpu, as built by Heddle and by NVIDIA's nvcc. A time is the least of its runs.

The OpenCL runtimes are taken from the conda prefix $HEDDLE_PEERS (default: BUILD/bench-peers),
which micromamba creates if it is missing."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import chart
from kernel_times import Ceiling, Method, Row, Table, measure
from overheads import OVERHEADS, Setting
from runners import HERE, KERNELS, Failure, Peer, Runner, Workshop, note

CPU_PEERS = ["heddle", "intel", "pocl", "openmp"]
GPU_PEERS = ["heddle", "nvcc"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"Kernels: {' '.join(KERNELS)}. Costs: {' '.join(OVERHEADS)}."
    )
    add = parser.add_argument
    add("names", nargs="*", help="kernels (or parts of their names), costs, 'kernels' or 'costs'")
    add("-p", "--peers", help=f"some of {','.join(CPU_PEERS)}, or nvcc for its PTX on Heddle")
    add("-r", "--rounds", type=int, default=5, help="turns that each peer gets (default: 5)")
    add("--cores", type=int, help="use only this many cores")
    add("--cpu-time", action="store_true", help="count CPU time, which other programs disturb less")
    add("--gpu", action="store_true", help="run on a GPU; $NVIDIA_NVCC names NVIDIA's nvcc")
    add("--build", type=Path, default=HERE.parent / "build", help="Heddle's build tree")
    add("--chart", type=Path, help="where a full run draws (default: BUILD/bench/speed.svg)")
    add("--only-build", action="store_true", help="build, for a machine without the compilers")
    add("--no-build", action="store_true", help="run what --only-build made")
    arguments = parser.parse_args()

    names = arguments.names or (["kernels"] if arguments.gpu else ["kernels", "costs"])
    for name in names:
        if name not in [*OVERHEADS, "kernels", "costs"] and not any(name in k for k in KERNELS):
            parser.error(f"nothing is named '{name}'")
    arguments.kernels = [k for k in KERNELS if any(n in k or n == "kernels" for n in names)]
    arguments.costs = [cost for cost in OVERHEADS if cost in names or "costs" in names]
    usual_peers = GPU_PEERS if arguments.gpu else CPU_PEERS
    arguments.peers = arguments.peers.split(",") if arguments.peers else usual_peers
    for peer in arguments.peers:
        if peer not in usual_peers + GPU_PEERS:
            parser.error(f"there is no peer '{peer}' here")
    if arguments.rounds < 1 or (arguments.cores is not None and arguments.cores < 1):
        parser.error("--rounds and --cores must be at least 1")
    return arguments


def describe_machine() -> str:
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", cpu)
    widest = "512" if " avx512f" in cpu else "256" if " avx2" in cpu else "128"
    return (
        f"{model[1] if model else 'Unknown CPU'}, {len(os.sched_getaffinity(0))} cores, "
        f"{os.environ.get('HEDDLE_LANES', widest)}-bit vectors"
    )


def measure_ceiling(workshop: Workshop) -> Ceiling:
    workshop.make(["ceiling"])
    operations, traffic = map(float, subprocess.check_output([workshop.folder / "ceiling"]).split())
    print(f"Ceiling: {operations / 1e9:.0f} GFLOP/s and {traffic / 1e9:.1f} GB/s")
    return Ceiling(operations, traffic)


def time_kernels(
    workshop: Workshop, peers: Sequence[Peer], kernels: Sequence[str], method: Method, on_cpu: bool
) -> list[Row]:
    with ExitStack() as stack:
        runners = [stack.enter_context(Runner(workshop, peer)) for peer in peers]
        print("; ".join(f"{runner.peer.title}: {runner.ask('name')}" for runner in runners))
        wants_ceiling = (
            on_cpu
            and len(kernels) > 1
            and any(p.title == "Heddle" for p in peers)
            and not method.cpu_time
        )
        ceiling = measure_ceiling(workshop) if wants_ceiling else None
        table = Table([peer.title for peer in peers], ceiling)
        for kernel in kernels:
            table.add(measure(kernel, runners, method))
        table.finish()
        return table.rows


def main() -> int:
    arguments = parse_arguments()
    if arguments.cores:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-arguments.cores :])
    build, device = arguments.build.resolve(), "gpu" if arguments.gpu else "cpu"
    workshop = Workshop(
        build, build / ("bench-gpu" if arguments.gpu else "bench"), not arguments.no_build
    )
    if arguments.gpu:
        # The plain loops only check results there, and may have to run on another machine.
        os.environ.setdefault("MARCH", "x86-64-v3")
        # More blocks fill a GPU, and launches in a row hide the cost of each.
        method = Method(arguments.rounds, scale=8, launches=20)
    else:
        method = Method(arguments.rounds, cpu_time=arguments.cpu_time)
        print(describe_machine())
    peers = [peer for name in arguments.peers if (peer := workshop.peer(name, device))]
    workshop.make(file for peer in peers for file in peer.files(arguments.kernels))
    if arguments.only_build:
        return 0

    rows = []
    if arguments.kernels:
        rows = time_kernels(workshop, peers, arguments.kernels, method, not arguments.gpu)
    if (arguments.chart or arguments.kernels == KERNELS) and (
        svg := chart.draw(rows, describe_machine())
    ):
        path = arguments.chart or workshop.folder / "speed.svg"
        path.write_text(svg)
        print(f"The chart is in {path}")

    heddle = workshop.peer("heddle", device)
    assert heddle
    launchers = [peer for peer in peers if peer.title != "OpenMP"]
    setting = Setting(workshop, heddle, launchers, arguments.kernels or KERNELS, method)
    for cost in arguments.costs:
        print(OVERHEADS[cost](setting), flush=True)
    return int(any("Heddle" in row.failed for row in rows))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        note(str(failure))
        sys.exit(1)
