"""The costs around kernels: launching, translating, starting up, and more workers or blocks."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from kernel_times import Method, best_times
from runners import Peer, Runner, Workshop


@dataclass(frozen=True)
class Setting:
    workshop: Workshop
    heddle: Peer
    # Heddle and the OpenCL peers.
    peers: Sequence[Peer]
    kernels: Sequence[str]
    method: Method

    @contextmanager
    def runners(self, peers: Sequence[Peer], kernels: Sequence[str]) -> Iterator[list[Runner]]:
        self.workshop.make(file for peer in peers for file in peer.files(kernels))
        with ExitStack() as stack:
            yield [stack.enter_context(Runner(self.workshop, peer)) for peer in peers]

    @contextmanager
    def loaded(self, peers: Sequence[Peer], kernel: str) -> Iterator[list[Runner]]:
        with self.runners(peers, [kernel]) as runners:
            for runner in runners:
                runner.prepare(kernel)
                runner.load(kernel)
            yield runners


def by_peer(peers: Sequence[Peer], values: Sequence[float], unit: str) -> str:
    return ", ".join(f"{p.title} {v:.2f} {unit}" for p, v in zip(peers, values, strict=True))


def launch(setting: Setting) -> str:
    with setting.loaded(setting.peers, "empty") as runners:
        times = best_times(runners, setting.method, waits=2000)
    return "An empty launch and wait: " + by_peer(setting.peers, [1e6 * t for t in times], "us")


def idle(setting: Setting) -> str:
    def cpu_seconds(runner: Runner) -> float:
        assert runner.process
        threads = Path(f"/proc/{runner.process.pid}/task").glob("*/schedstat")
        return 1e-9 * sum(int(thread.read_text().split()[0]) for thread in threads)

    with setting.loaded([setting.heddle], "matmul_tiled") as (runner,):
        time.sleep(0.1)
        before = cpu_seconds(runner)
        time.sleep(1)
        return f"CPU time in an idle second: {1e3 * (cpu_seconds(runner) - before):.2f} ms"


def translation(setting: Setting) -> str:
    """A first run with an empty cache, less a later one."""
    with tempfile.TemporaryDirectory() as cache:
        peers = [peer.having(HEDDLE_CACHE=cache, POCL_CACHE_DIR=cache) for peer in setting.peers]
        totals = [0.0] * len(peers)
        with setting.runners(peers, setting.kernels) as runners:
            for kernel in setting.kernels:
                for i, runner in enumerate(runners):
                    runner.prepare(kernel)
                    totals[i] += runner.load(kernel)[0] - runner.time()
    return (
        f"Cold translation of {len(setting.kernels)} kernels (Heddle from PTX, the others from "
        f"source): {by_peer(peers, totals, 's')}"
    )


def workers(setting: Setting) -> str:
    peers = [setting.heddle.having(HEDDLE_THREADS=count) for count in ("1", "2")]
    with setting.loaded(peers, "matmul_tiled") as runners:
        one, two = best_times(runners, setting.method)
    return (
        f"matmul_tiled on one worker and on two: {1e3 * one:.2f} and {1e3 * two:.2f} ms, "
        f"{one / two:.2f} times as fast"
    )


def grid(setting: Setting) -> str:
    """Both sizes are past the last cache."""
    with setting.runners([setting.heddle] * 2, ["reduction"]) as runners:
        memory = []
        for runner, scale in zip(runners, (2, 20), strict=True):
            runner.prepare("reduction", scale)
            memory.append(runner.load("reduction")[1] / 1024)
        small, large = best_times(runners, setting.method)
    return (
        f"reduction on ten times the grid: {large / small:.2f} times as long; "
        f"a first launch takes {memory[0]:.0f} KiB of memory, and then {memory[1]:.0f} KiB"
    )


def startup(setting: Setting) -> str:
    def run(cache: str) -> float:
        environment = {**os.environ, **setting.heddle.environment, "HEDDLE_CACHE": cache}
        start = time.perf_counter()
        subprocess.run([setting.workshop.folder / "startup"], env=environment, check=True)
        return 1e3 * (time.perf_counter() - start)

    setting.workshop.make(["startup"])
    first, warm = [], []
    for _ in range(setting.method.rounds):
        with tempfile.TemporaryDirectory() as cache:
            first.append(run(cache))
            warm += [run(cache) for _ in range(5)]
    return (
        f"A small program from start to end (medians): {statistics.median(warm):.1f} ms with a "
        f"warm cache, {statistics.median(first):.1f} ms the first time"
    )


OVERHEADS: dict[str, Callable[[Setting], str]] = {
    measure.__name__: measure for measure in (launch, idle, translation, workers, grid, startup)
}
