#!/usr/bin/env python3
"""Measures how the CPU time and memory of parsing, linking and translating grow with the PTX.

Each shape of PTX is made in two sizes, ten times apart. The cost of an empty module is subtracted.
"""

import argparse
import ctypes
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"


def kernel(body: str, name: str = "kernel") -> str:
    """The body has %p, the thread's own address, and %r0, which is stored there at the end."""
    return f""".visible .entry {name}(.param .u64 data) {{
.reg .b32 %r<4>; .reg .b64 %p, %offset; .reg .pred %q; .shared .b32 tile[257]; .reg .b32 %s;
ld.param.u64 %p, [data]; mov.u32 %r1, %tid.x; mul.wide.u32 %offset, %r1, 4;
add.u64 %p, %p, %offset; ld.global.u32 %r0, [%p]; mov.u32 %s, tile; mad.lo.u32 %s, %r1, 4, %s;
{body}st.global.u32 [%p], %r0; ret;
}}
"""


def repeat(count: int, text: str, backwards: bool = False) -> str:
    """In each copy, # stands for its number."""
    numbers = range(count, 0, -1) if backwards else range(1, count + 1)
    return "".join(text.replace("#", str(i)) + "\n" for i in numbers)


STEP = "mad.lo.u32 %r0, %r0, %r0, #;"
STORE = "st.global.u32 [%p+#*1024], %r0;"
SCATTER = "mad.wide.u32 %offset, %r0, 4, %p; st.global.u32 [%offset], #;"
FUNCTION = ".func (.reg .b32 %r0) f#(.reg .b32 %x) { mad.lo.u32 %r0, %x, %x, #; ret; }"
MATRIX = (
    "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r0, %r1}, {%r0, %r1}, {%s}, {%r0, %r1};"
)


def switch(count: int) -> str:
    """An interpreter's loop."""
    targets = ", ".join(f"L{i + 1}" for i in range(count))
    return kernel(
        f"T: .branchtargets {targets};\nTOP: rem.u32 %r2, %r0, {count}; brx.idx %r2, T;\n"
        + repeat(count, f"L#: {STEP} {STORE} bra END;")
        + "END: setp.ne.u32 %q, %r0, 0; @%q bra TOP;"
    )


def call_tree(depth: int) -> str:
    """Each function calls the one before it twice."""
    functions = [FUNCTION.replace("#", "0")]
    for i in range(depth):
        calls = f"call (%r0), f{i}, (%x); call (%r0), f{i}, (%r0);"
        functions.append(f".func (.reg .b32 %r0) f{i + 1}(.reg .b32 %x) {{ {calls} ret; }}")
    return "\n".join(functions) + kernel(f"call (%r0), f{depth}, (%r0);")


# The smaller size for the assembler, and the text for a size.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "kernels": (2000, lambda n: repeat(n, kernel(STEP, "other#")) + kernel("")),
    "calls": (1000, lambda n: repeat(n, FUNCTION) + kernel(repeat(n, "call (%r0), f#, (%r0);"))),
    "arithmetic": (1000, lambda n: kernel(repeat(n, STEP))),
    "accesses": (
        200,
        lambda n: kernel(repeat(n, f"ld.global.u32 %r0, [%p+#*4096]; {STEP} {STORE}")),
    ),
    "scatters": (100, lambda n: kernel(repeat(n, f"ld.global.u32 %r0, [%p+#*4096]; {SCATTER}"))),
    "branches": (
        100,
        lambda n: kernel(repeat(n, f"setp.lt.u32 %q, %r0, #; @%q bra L#; {STEP} {STORE} L#:")),
    ),
    "loops": (50, lambda n: kernel(repeat(n, f"L#: {STEP} setp.lt.u32 %q, %r0, #; @%q bra L#;"))),
    "uniform": (
        100,
        lambda n: kernel(
            repeat(
                n, f"mov.u32 %r2, %nctaid.x; setp.lt.u32 %q, %r2, #; @%q bra L#; {STEP} {STORE} L#:"
            )
        ),
    ),
    "exits": (100, lambda n: kernel(repeat(n, f"setp.eq.u32 %q, %r0, #; @%q ret; {STEP} {STORE}"))),
    "ladder": (
        100,
        lambda n: kernel(
            repeat(n, f"setp.ne.u32 %q, %r0, #; @%q bra L#; {STEP} {STORE} bra END; L#:") + "END:"
        ),
    ),
    "switch": (100, switch),
    "if-nest": (
        100,
        lambda n: kernel(
            repeat(n, f"setp.lt.u32 %q, %r0, #; @%q bra L#; {STEP}")
            + repeat(n, f"L#: {STEP} {STORE}", backwards=True)
        ),
    ),
    "loop-nest": (
        25,
        lambda n: kernel(
            repeat(n, f"L#: {STEP}")
            + repeat(n, f"{STEP} setp.lt.u32 %q, %r0, #; @%q bra L#;", backwards=True)
        ),
    ),
    "call-tree": (30, call_tree),
    "live": (
        200,
        lambda n: kernel(
            repeat(n, ".reg .b32 %v#; ld.global.u32 %v#, [%p+#*4096];")
            + repeat(n, f"add.u32 %r0, %r0, %v#; {STORE}", backwards=True)
        ),
    ),
    "shuffles": (200, lambda n: kernel(repeat(n, "shfl.sync.idx.b32 %r0, %r0, %r0, 31, -1;"))),
    "atomics": (100, lambda n: kernel(repeat(n, "atom.global.add.u32 %r0, [%p+#*4], %r0;"))),
    "matrices": (100, lambda n: kernel(repeat(n, MATRIX))),
    "barriers": (
        50,
        lambda n: kernel(
            repeat(n, f"st.shared.u32 [%s], %r0; bar.sync 0; ld.shared.u32 %r0, [%s+4]; {STEP}")
        ),
    ),
}
# The parser and linker are so much faster that they need more text to be measured.
PARSED_BYTES = 3 << 20


def use_driver(root: Path, action: str, path: Path) -> None:
    """Runs in a process of its own, whose costs the parent reads."""
    driver = ctypes.CDLL(str(root / "lib64/libheddle-cpu.so"))
    context, handle, image = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    results = [driver.cuInit(0), driver.cuCtxCreate_v2(ctypes.byref(context), 0, 0)]
    if action == "parse":
        results.append(driver.cuModuleLoad(ctypes.byref(handle), bytes(path)))
    else:
        ptx_input = 1
        results.append(driver.cuLinkCreate_v2(0, None, None, ctypes.byref(handle)))
        results.append(driver.cuLinkAddFile_v2(handle, ptx_input, bytes(path), 0, None, None))
        results.append(driver.cuLinkComplete(handle, ctypes.byref(image), None))
    sys.exit(max(results))


def write_module(path: Path, shape: str, size: int) -> None:
    path.write_text(HEADER + SHAPES[shape][1](size))


def measure(root: Path, action: str, shape: str, size: int) -> tuple[float, float]:
    """Returns CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.ptx")
        # A child's peak starts at its parent's, so this process must never hold the text.
        writer = multiprocessing.Process(target=write_module, args=(path, shape, size))
        writer.start()
        writer.join()
        command = [sys.executable, __file__, f"--root={root}", "--child", action, str(path)]
        if action == "translate":
            command = [f"{root}/libexec/heddle-assembler", "--kernel=kernel", "--block=256,1,1"]
            command += ["-o", f"{folder}/output.so", str(path)]
        _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit(f"cannot {action} the shape '{shape}'")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report(root: Path, action: str, shapes: list[str]) -> None:
    empty = measure(root, action, "kernels", 0)
    for shape in shapes:
        size, make = SHAPES[shape]
        if action != "translate":
            size = PARSED_BYTES // (len(make(2)) - len(make(1)))
        small, large = (measure(root, action, shape, n) for n in (size, 10 * size))
        row = f"{action:10}{shape:11}{size:6}"
        for i, unit in enumerate(["s", "MB"]):
            before, after = small[i] - empty[i], large[i] - empty[i]
            ratio = f"{after / before:5.1f}x" if before > 0 else "     -"
            row += f"  {before:7.2f} -> {after:7.2f} {unit} {ratio}"
        print(row, flush=True)


def main() -> None:
    actions = ["parse", "link", "translate"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path("build/lib/heddle"), help="the toolkit")
    parser.add_argument("--actions", nargs="+", choices=actions, default=actions)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        use_driver(options.root, options.child[0], Path(options.child[1]))
    for action in options.actions:
        report(options.root, action, options.shapes)


if __name__ == "__main__":
    main()
