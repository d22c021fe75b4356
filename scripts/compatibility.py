#!/usr/bin/env python3
"""Writes docs/compatibility.md from the headers and tables, or checks that it is current."""

import argparse
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = ROOT / "toolkit/include"
PAGE = ROOT / "docs/compatibility.md"
DEVICE_HEADERS = ["cuda_runtime.h", "cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h"]

# Clang itself declares these.
BUILT_IN = {"__syncthreads"}


def cuda_names() -> dict[str, set[str]]:
    _, *parts = re.split(r"^\[(.*)\]$", (ROOT / "scripts/cuda-names.txt").read_text(), flags=re.M)
    return {kind: set(names.split()) for kind, names in zip(parts[::2], parts[1::2], strict=True)}


def find(pattern: str, path: str) -> list[str]:
    return re.findall(pattern, (ROOT / path).read_text(), re.M)


def declared(clang: str, headers: list[str], *flags: str) -> set[str]:
    """Every name that the headers define as a macro or follow with a parenthesis."""
    source = "".join(f"#include <{name}>\n" for name in headers)
    command = [clang, "-E", "-dD", "-P", "-w", f"-I{INCLUDE}", *flags, "-"]
    text = subprocess.run(
        command, input=source, text=True, stdout=subprocess.PIPE, check=True
    ).stdout
    return set(re.findall(r"(\w+) ?\(", text)) | set(re.findall(r"#define (\w+)", text))


def listing(names: Iterable[str]) -> str:
    words = ", ".join(f"`{name}`" for name in sorted(set(names))) or "None"
    return textwrap.fill(words + ".", 100, break_long_words=False, break_on_hyphens=False)


def public_headers(*, refusing: bool) -> list[str]:
    """A refusing header holds only a message that its library is missing."""
    return [
        path.relative_to(INCLUDE).as_posix()
        for path in INCLUDE.rglob("*.h")
        if "heddle" not in path.relative_to(INCLUDE).parts
        and path.read_text().startswith("#error") == refusing
    ]


def refused_instructions() -> str:
    by_feature = defaultdict(list)
    for row in find(r'^REFUSED\("(.*)"\)', "src/ptx/instructions.def"):
        spelling, feature = row.split('", "')
        by_feature[feature].append(f"`{spelling}`")
    return "\n".join(f"| {feature} | {', '.join(names)} |" for feature, names in by_feature.items())


def page(clang: str) -> str:
    cuda = cuda_names()
    refused = set(find(r"^UNSUPPORTED\((\w+)", "src/runtime/unsupported.def"))
    for_device = [
        "-xcuda",
        "--cuda-device-only",
        "--cuda-gpu-arch=sm_90",
        "-nocudainc",
        "-nocudalib",
        "--cuda-path=/nonexistent",
        "-D__CUDACC__",
    ]
    ours = {
        "runtime": declared(clang, ["cuda_runtime_api.h", "cuda_profiler_api.h"], "-xc") - refused,
        "driver": declared(clang, ["cuda.h"], "-xc"),
        "device": declared(clang, DEVICE_HEADERS, *for_device) | BUILT_IN,
        "device runtime": set(
            find(
                r"(?:__HEDDLE_BODY|__HEDDLE_DEVICE|__device__) [\w *]*?(cuda\w+)\(",
                "toolkit/include/cuda_device_runtime_api.h",
            )
        ),
    }
    instructions = find(r'^INSTRUCTION\(\w+, "(.*?)"', "src/ptx/instructions.def")
    fields = {
        "runtime_refused": listing(refused),
        "runtime_removed": listing(
            set(find(r"cudaError_t (cuda[^\W_]+)\(", "toolkit/include/cuda_runtime_api.h"))
            - cuda["runtime"]
        ),
        "device_runtime_present": listing(ours["device runtime"]),
        "instructions": listing(instructions),
        "instructions_refused": refused_instructions(),
        "headers": listing(public_headers(refusing=False)),
        "headers_refusing": listing(public_headers(refusing=True)),
    }
    for kind, names in cuda.items():
        key = kind.replace(" ", "_")
        fields[f"{key}_count"] = f"{len(names & ours[kind])} of {len(names)}"
        fields[f"{key}_missing"] = listing(names - ours[kind] - refused)
    return Template((ROOT / "scripts/compatibility.md.in").read_text()).substitute(fields)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--clang", default="clang-22")
    options = parser.parse_args()
    text = page(options.clang)
    if not options.check:
        PAGE.write_text(text)
    elif PAGE.read_text() != text:
        print(f"{PAGE} is out of date; run scripts/compatibility.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
