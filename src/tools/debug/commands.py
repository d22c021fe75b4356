"""gdb's commands for CUDA kernels on Heddle's CPU device.

`heddle debug` loads this file; in any other gdb, `source` it. It reads the variables that
src/assembler/debug/dwarf.c adds to each unit, and the first words of DebugThread in
src/abi/debug.h."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import gdb

WARP_SIZE = 32
REGISTERS = ("$pc", "$sp", "$rbp")
SIBLINGS_WORD, SERIAL_WORD = 3, 4
STEPPING_COMMANDS = ("next", "step", "nexti", "stepi", "finish", "until", "advance")

Triple = tuple[int, int, int]


def triple(name: str) -> Triple:
    value = gdb.parse_and_eval(name)
    return int(value["x"]), int(value["y"]), int(value["z"])


@dataclass(frozen=True)
class Thread:
    """A CUDA thread. Its record is reused once it has exited, so it is known by its serial."""

    words: gdb.Value
    serial: int

    def is_alive(self) -> bool:
        try:
            return int(self.words[SERIAL_WORD]) == self.serial
        except gdb.MemoryError:
            return False

    def sibling(self, index: int) -> gdb.Value:
        return self.words[SIBLINGS_WORD].cast(self.words.type.pointer())[index]


def current_thread() -> Thread | None:
    """None unless the selected frame is device code."""
    try:
        block = gdb.selected_frame().block()
    except (gdb.error, RuntimeError):
        return None
    # In host code gdb would find some other unit's variable.
    symbol = gdb.lookup_symbol("__heddle_thread", block)[0]
    if symbol is None or symbol.symtab.static_block().start != block.static_block.start:
        return None
    words = symbol.value(gdb.selected_frame())
    words.fetch_lazy()
    serial = int(words[SERIAL_WORD])
    return Thread(words, serial) if serial else None


def require_thread() -> Thread:
    thread = current_thread()
    if thread is None:
        raise gdb.GdbError("The selected frame is not in a kernel that was built with -G.")
    return thread


def linear_index(index: Triple, size: Triple) -> int:
    return index[0] + size[0] * (index[1] + size[1] * index[2])


def coordinates(index: int, size: Triple) -> Triple:
    return index % size[0], index // size[0] % size[1], index // size[0] // size[1]


def describe_thread() -> str:
    index = triple("threadIdx")
    warp, lane = divmod(linear_index(index, triple("blockDim")), WARP_SIZE)
    return f"CUDA block {triple('blockIdx')}, thread {index}, warp {warp}, lane {lane}"


def ptx_function(ptx: str, frame: gdb.Frame) -> list[str]:
    found = gdb.execute(f"with print demangle off -- info symbol {frame.pc()}", to_string=True)
    name = re.escape(found.partition(".device")[0])
    heading = rf"^[^/\n]*\.(entry|func)\s+(\([^)]*\)\s*)?{name}(?![\w$])[^;{{]*\{{"
    function = re.search(heading + r".*?\n\}$", ptx, re.MULTILINE | re.DOTALL)
    if function is None:
        raise gdb.GdbError("The selected frame has no PTX.")
    return function[0].splitlines()


def unescape(quoted: str) -> str:
    """Compilers write the bytes of a path that are not plain as C does."""
    return os.fsdecode(os.fsencode(quoted).decode("unicode_escape").encode("latin-1"))


def file_numbers(ptx: str, path: str) -> list[str]:
    """Those of the path, or if the file has moved, those of its name."""
    found = re.findall(r'^\s*\.file\s+(\d+)\s+"(.*)"', ptx, re.MULTILINE)
    files = {number: unescape(name) for number, name in found}
    for key in os.path.realpath, os.path.basename:
        if numbers := [number for number, name in files.items() if key(name) == key(path)]:
            return numbers
    return []


def ptx_of_line(function: list[str], numbers: list[str], line: int) -> list[str]:
    chosen: list[str] = []
    is_inside = False
    for text in function[:-1]:
        words = text.split()
        if words[:1] == [".loc"]:
            was_inside, is_inside = is_inside, words[1] in numbers and int(words[2]) == line
            if is_inside and not was_inside and chosen:
                chosen.append("\t...")
        elif is_inside and words and not words[0].startswith(("$L__tmp", "$L__func")):
            chosen.append(text)
    return chosen


class Ptx(gdb.Command):
    """List the PTX of the selected frame's source line.
    Usage: ptx [function]
    With `function`, list the whole function."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument.strip() not in ("", "function"):
            raise gdb.GdbError("Usage: ptx [function]")
        require_thread()
        frame = gdb.selected_frame()
        ptx = gdb.parse_and_eval("__heddle_ptx").string(errors="replace")
        lines = ptx_function(ptx, frame)
        place = frame.find_sal()
        print(f"[{describe_thread()}]")
        if not argument.strip() and place.symtab:
            print(f"PTX of {place.symtab.filename}:{place.line}:")
            lines = ptx_of_line(lines, file_numbers(ptx, place.symtab.fullname()), place.line)
        print("\n".join(lines))


def place_of(address: int) -> str:
    place = gdb.find_pc_line(address)
    return f"{place.symtab.filename}:{place.line}" if place.symtab else hex(address)


def state_of(thread: Thread, index: int) -> str:
    words = thread.sibling(index)
    if not int(words):
        return "exited"
    if words == thread.words:
        return f"running at {place_of(gdb.newest_frame().pc())}"
    # The address is that behind a call.
    return f"waiting at {place_of(int(words[0]) - 1)}" if int(words[0]) else "not started"


class InfoCuda(gdb.Command):
    """Say which CUDA thread this is, and where the other threads of its block are.
    Usage: info cuda"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        thread, size = require_thread(), triple("blockDim")
        print(describe_thread())
        print(f"The grid has {triple('gridDim')} blocks of {size} threads. In this block:")
        states = [state_of(thread, index) for index in range(size[0] * size[1] * size[2])]
        first = 0
        for index, state in enumerate(states):
            if states[index + 1 : index + 2] == [state]:
                continue
            last = f" to {coordinates(index, size)}" if index > first else ""
            print(f"  {coordinates(first, size)}{last}: {state}")
            first = index + 1


def assign(name: str, value: int) -> None:
    gdb.execute(f"set var {name} = {value}", to_string=True)


@contextmanager
def viewing(thread: Thread, other: gdb.Value) -> Iterator[None]:
    """Shows gdb the stack of a waiting thread, by lending it the processor's registers."""
    level = gdb.selected_frame().level()
    variable = f"*(unsigned long *){int(gdb.parse_and_eval('&__heddle_thread'))}"

    def become(words: gdb.Value, registers: list[int]) -> None:
        assign(variable, int(words))
        for name, value in zip(REGISTERS, registers, strict=True):
            gdb.newest_frame().select()
            assign(name, value)
        gdb.newest_frame().select()

    own = [int(gdb.newest_frame().read_register(name[1:])) for name in REGISTERS]
    try:
        become(other, [int(other[word]) for word in range(len(REGISTERS))])
        yield
    finally:
        become(thread.words, own)
        gdb.execute(f"select-frame {level}")


class CudaThread(gdb.Command):
    """Look at another thread of the block, where it waits.
    Usage: cuda thread X[,Y[,Z]] COMMAND
    COMMAND begins with backtrace, print, output, info, x or ptx."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        looks = "backtrace|bt|where|print|p|output|info|x|ptx"
        words = re.fullmatch(rf"(\d+)(?:,(\d+))?(?:,(\d+))?\s+((?:{looks})\b.*)", argument.strip())
        if words is None:
            raise gdb.GdbError("Usage: cuda thread X[,Y[,Z]] backtrace|print|output|info|x|ptx ...")
        thread, size = require_thread(), triple("blockDim")
        index = int(words[1]), int(words[2] or 0), int(words[3] or 0)
        if any(position >= extent for position, extent in zip(index, size, strict=True)):
            raise gdb.GdbError(f"The block has only {size} threads.")
        other = thread.sibling(linear_index(index, size))
        if not int(other) or other != thread.words and not int(other[0]):
            raise gdb.GdbError(f"Thread {index} has {'not started' if int(other) else 'exited'}.")
        try:
            if other == thread.words:
                gdb.execute(words[4])
                return
            with viewing(thread, other):
                gdb.execute(f"with may-call-functions off -- {words[4]}")
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None


class Focus(gdb.Function):
    """True unless another CUDA thread is being stepped.
    During a step, this is added to the condition of each breakpoint. A thread that steps over a
    barrier waits for the others, which would otherwise stop at breakpoints on their way."""

    def __init__(self) -> None:
        super().__init__("_cuda_focus")
        self.stepped: Thread | None = None
        self.conditions: list[tuple[gdb.Breakpoint, str | None]] = []
        self.announced = 0

    def invoke(self, *arguments: gdb.Value) -> bool:
        thread = current_thread()
        if self.stepped is None or thread is None or not self.stepped.is_alive():
            return True
        return thread.serial == self.stepped.serial

    def hold(self) -> None:
        self.release()
        self.stepped = current_thread()
        for point in gdb.breakpoints() if self.stepped else ():
            if point.type == gdb.BP_BREAKPOINT and point.enabled and not hasattr(point, "stop"):
                self.conditions.append((point, point.condition))
                point.condition = f"$_cuda_focus() && ({point.condition or 1})"

    def release(self, *event: object) -> None:
        for point, condition in self.conditions:
            if point.is_valid():
                point.condition = condition
        self.stepped, self.conditions = None, []

    def announce(self, event: object) -> None:
        self.release()
        thread = current_thread()
        if thread and thread.serial != self.announced:
            print(f"[{describe_thread()}]")
        self.announced = thread.serial if thread else 0


def add_hook(command: str, action: str) -> None:
    """A hook that the user has defined stays."""
    try:
        gdb.execute(f"show user hook-{command}", to_string=True)
    except gdb.error:
        gdb.execute(f"define hook-{command}\npython heddle_focus.{action}()\nend")


def install() -> Focus:
    Ptx("ptx", gdb.COMMAND_FILES)
    InfoCuda("info cuda", gdb.COMMAND_STATUS)
    gdb.Command("cuda", gdb.COMMAND_STACK, gdb.COMPLETE_NONE, True)
    CudaThread("cuda thread", gdb.COMMAND_STACK)
    focus = Focus()
    gdb.events.stop.connect(focus.announce)
    gdb.events.exited.connect(focus.release)
    # The step may fail before the program moves.
    gdb.events.before_prompt.connect(focus.release)
    add_hook("continue", "release")
    for command in STEPPING_COMMANDS:
        add_hook(command, "hold")
    return focus


if "heddle_focus" not in globals():
    heddle_focus = install()
