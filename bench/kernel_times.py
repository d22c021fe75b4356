"""Times kernels on several peers, turn by turn, and prints the table."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from runners import Failure, Runner, note

OPENCL_PEERS = ("Intel", "PoCL")

# Lets the last peer's workers stop polling.
PAUSE = 0.02


@dataclass(frozen=True)
class Method:
    rounds: int
    scale: int = 1
    launches: int = 1
    cpu_time: bool = False


@dataclass(frozen=True)
class Ceiling:
    operations: float
    bytes: float


@dataclass
class Row:
    kernel: str
    operations: float = 0
    bytes: float = 0
    seconds: dict[str, float] = field(default_factory=dict)
    variants: dict[str, str] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)

    def speedup(self, over: Sequence[str], peer: str = "Heddle") -> float | None:
        """How many times as fast `peer` is as the best of `over`."""
        others = [self.seconds[other] for other in over if other in self.seconds]
        return min(others) / self.seconds[peer] if others and peer in self.seconds else None

    def share(self, ceiling: Ceiling) -> float | None:
        least = max(self.operations / ceiling.operations, self.bytes / ceiling.bytes)
        return least / self.seconds["Heddle"] if "Heddle" in self.seconds else None


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))


def load_best_variant(runner: Runner, row: Row, method: Method) -> bool:
    """Leaves the fastest correct variant loaded, if there is one."""
    title, variants = runner.peer.title, runner.peer.variants
    times: dict[str, float] = {}
    prepared = False
    for variant in variants:
        try:
            if not prepared:
                row.operations, row.bytes = runner.prepare(row.kernel, method.scale)
            prepared = True
            runner.load(row.kernel, variant)
            times[variant] = min(runner.time() for _ in range(3)) if len(variants) > 1 else 0
        except Failure as failure:
            note(" ".join(f"{row.kernel} on {title} {variant}".split()) + f": {failure}")
            prepared = False
    if not times:
        return False
    best = row.variants[title] = min(times, key=times.__getitem__)
    if not prepared:
        runner.prepare(row.kernel, method.scale)
    if best != list(variants)[-1]:
        runner.load(row.kernel, best)
    return True


def best_times(runners: Sequence[Runner], method: Method, waits: int = 1) -> list[float]:
    """The least time of each runner, over rounds in which each has a turn of two timings."""
    best = [math.inf] * len(runners)
    for _ in range(method.rounds):
        for i, runner in enumerate(runners):
            time.sleep(PAUSE if len(runners) > 1 else 0)
            for _ in range(2):
                best[i] = min(best[i], runner.time(waits, method.launches, method.cpu_time))
    return best


def measure(kernel: str, runners: Sequence[Runner], method: Method) -> Row:
    row = Row(kernel)
    ready = [runner for runner in runners if load_best_variant(runner, row, method)]
    row.failed = [runner.peer.title for runner in runners if runner not in ready]
    for runner, seconds in zip(ready, best_times(ready, method), strict=True):
        row.seconds[runner.peer.title] = seconds
    return row


class Table:
    """Prints each row as it comes, since a whole run takes minutes."""

    def __init__(self, titles: Sequence[str], ceiling: Ceiling | None) -> None:
        self.titles = titles
        self.ceiling = ceiling
        self.rows: list[Row] = []
        rivals = {"OpenCL": OPENCL_PEERS, "OpenMP": ("OpenMP",), "nvcc": ("nvcc",)}
        self.rivals = {
            name: group
            for name, group in rivals.items()
            if "Heddle" in titles and set(group) & set(titles)
        }
        headings = [f"{title} ms" for title in titles] + [f"x {name}" for name in self.rivals]
        self.print("kernel", headings + ["of ceiling"] * bool(ceiling))

    @staticmethod
    def print(label: str, cells: Sequence[str], remark: str = "") -> None:
        line = f"{label:<17}" + "".join(f"{cell:>11}" for cell in cells) + f"  {remark}"
        print(line.rstrip(), flush=True)

    def add(self, row: Row) -> None:
        self.rows.append(row)
        times = [row.seconds.get(title) for title in self.titles]
        cells = [f"{1e3 * t:.{2 if t > 1e-3 else 4}f}" if t else "FAILED" for t in times]
        speedups = [row.speedup(group) for group in self.rivals.values()]
        cells += [f"{speedup:.2f}" if speedup else "-" for speedup in speedups]
        if self.ceiling:
            share = row.share(self.ceiling)
            cells.append(f"{share:.0%}" if share else "-")
        variants = [f"{title}: {name}" for title, name in row.variants.items() if name]
        self.print(row.kernel, cells, ", ".join(variants))

    def finish(self) -> None:
        columns = [
            [speedup for row in self.rows if (speedup := row.speedup(group))]
            for group in self.rivals.values()
        ]
        if len(self.rows) > 1 and columns and all(columns):
            blanks = [""] * len(self.titles)
            self.print("geometric mean", blanks + [f"{geometric_mean(c):.2f}" for c in columns])
            self.print("least", blanks + [f"{min(column):.2f}" for column in columns])
