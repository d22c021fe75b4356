"""The peers, how each is built and found, and the processes that run kernels for them."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = re.findall(r"^WORKLOAD\((\w+)\)", (HERE / "runner/workloads.def").read_text(), re.M)
KERNELS.remove("empty")

INDEX_TYPES = {
    index: f"-cl-std=CL3.0 -cl-mad-enable -w -DINDEX={index} -DSIGNED_INDEX={signed}"
    for index, signed in [("int", "int"), ("long", "long"), ("size_t", "long")]
}


class Failure(Exception):
    """A peer gave a wrong result, or none."""


def note(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Peer:
    title: str
    runner: str
    program_suffix: str
    # Ways to build a kernel, by name. The fastest counts.
    variants: Mapping[str, str] = field(default_factory=lambda: {"": ""})
    environment: Mapping[str, str] = field(default_factory=dict)

    def having(self, **variables: str) -> "Peer":
        return replace(self, environment={**self.environment, **variables})

    def files(self, kernels: Iterable[str]) -> list[str]:
        return [self.runner, *(kernel + self.program_suffix for kernel in kernels)]


@dataclass(frozen=True)
class Workshop:
    """The folder where runners and programs are built."""

    build: Path
    folder: Path
    builds: bool = True

    def make(self, targets: Iterable[str]) -> None:
        if not self.builds:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        command = ["make", "-s", "-C", str(HERE), f"-j{len(os.sched_getaffinity(0))}"]
        # Relative, since make cannot name files under a folder with a space in its path.
        command += [f"BUILD={os.path.relpath(self.build, HERE)}"]
        out = os.path.relpath(self.folder, HERE)
        command += [f"OUT={out}", *(f"{out}/{target}" for target in targets)]
        if subprocess.run(command, env={**os.environ, "MAKEFLAGS": ""}).returncode:
            sys.exit("bench: the build failed")

    def opencl_vendor(self, name: str) -> Path | None:
        """Finds the file that registers an OpenCL runtime, installing the runtime if need be."""
        prefix = Path(os.environ.get("HEDDLE_PEERS", self.build / "bench-peers")).resolve()
        if not prefix.exists() and shutil.which("micromamba"):
            note(f"installing intel-opencl-rt and pocl-cpu from conda-forge into {prefix}")
            create = ["micromamba", "create", "-y", "-q", "-p", str(prefix), "-c", "conda-forge"]
            subprocess.run([*create, "intel-opencl-rt", "pocl-cpu>=7"], stdout=sys.stderr)
        for vendor in prefix.glob(f"etc/OpenCL/vendors/{name}*.icd"):
            return vendor
        note(f"no {name} in {prefix}; with micromamba on the PATH it comes from conda-forge")
        if name == "pocl":
            note("falling back on the system's PoCL, which may be much older than 7")
            subprocess.run([HERE.parent / "scripts/install-packages", "pocl"])
        return next(Path("/etc/OpenCL/vendors").glob(f"{name}*.icd"), None)

    def peer(self, name: str, device: str = "cpu") -> Peer | None:
        if name in ("heddle", "nvcc"):
            title, suffix = ("Heddle", ".ptx") if name == "heddle" else ("nvcc", ".nvcc.ptx")
            return Peer(title, "cuda-runner", suffix).having(HEDDLE_DEVICE=device)
        if name == "openmp":
            return Peer("OpenMP", "openmp-runner", ".cl")
        vendor = self.opencl_vendor(name)
        if not vendor:
            note(f"leaving out {name}")
            return None
        peer = Peer({"intel": "Intel", "pocl": "PoCL"}[name], "opencl-runner", ".cl", INDEX_TYPES)
        # PoCL links kernels with programs from its own prefix.
        return peer.having(
            OCL_ICD_VENDORS=str(vendor),
            POCL_CACHE_DIR=str(self.folder / "pocl-cache"),
            POCL_CPU_MAX_CU_COUNT=str(len(os.sched_getaffinity(0))),
            PATH=f"{vendor.parents[3] / 'bin'}:{os.environ['PATH']}",
        )


class Runner:
    """A peer's process; runner/main.c describes the commands. After a failure it starts anew."""

    def __init__(self, workshop: Workshop, peer: Peer) -> None:
        self.folder = workshop.folder
        self.peer = peer
        self.process: subprocess.Popen[str] | None = None

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None

    def ask(self, command: str) -> str:
        if not self.process:
            self.process = subprocess.Popen(
                [self.folder / self.peer.runner],
                cwd=self.folder,
                env={**os.environ, **self.peer.environment},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        status, _, answer = str(self.process.stdout.readline()).strip().partition(" ")
        if status != "ok":
            reason = answer if status else f"the runner ended with status {self.process.wait()}"
            self.stop()
            raise Failure(reason)
        return answer

    def ask_pair(self, command: str) -> tuple[float, float]:
        first, second = self.ask(command).split()
        return float(first), float(second)

    def prepare(self, kernel: str, scale: int = 1) -> tuple[float, float]:
        """Returns the kernel's operations and bytes."""
        return self.ask_pair(f"prepare {kernel} {scale}")

    def load(self, kernel: str, variant: str | None = None) -> tuple[float, float]:
        """Returns the seconds that building and a first run took, and the memory that they did."""
        options = self.peer.variants[variant or next(iter(self.peer.variants))]
        return self.ask_pair(f"load {kernel}{self.peer.program_suffix} {options}".strip())

    def time(self, waits: int = 1, launches: int = 1, cpu_time: bool = False) -> float:
        """Returns the seconds for each launch."""
        return self.ask_pair(f"time {waits} {launches}")[cpu_time]
