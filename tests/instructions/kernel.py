"""Test cases, and the kernels that run many of them at once."""

import array
from dataclasses import dataclass, field

from forms import bits
from operands import THREADS, column, pool_bits

BLOCK = 256
SCRATCH = 32  # bytes for each thread, in each writable space
ROW = 8 * THREADS
CODES = {8: "B", 16: "H", 32: "I", 64: "Q"}


def register_type(width):
    return "pred" if width == 1 else f"b{max(width, 16)}"


@dataclass
class Case:
    """Some lines of PTX, with the operands that they read and the results that they leave."""

    name: str
    lines: list = field(default_factory=list)
    inputs: list = field(default_factory=list)  # (pool, slot)
    outputs: list = field(default_factory=list)  # type
    tables: list = field(default_factory=list)  # pool
    declarations: str = ""
    form: object = None
    target: str = "sm_90"

    def input(self, pool):
        self.inputs.append((pool, len(self.inputs)))
        return input_name(*self.inputs[-1])

    def output(self, type_name):
        self.outputs.append(type_name)
        return f"%out{len(self.outputs) - 1}"

    def table(self, pool):
        """The address of some kilobytes of a pool; each warp's start 256 bytes further on."""
        self.tables.append(pool)
        return input_name(pool, "table")

    def emit(self, spelling, *operands):
        self.lines.append(f"{spelling} {', '.join(map(str, operands))};")


def input_name(pool, slot):
    return f"%{pool.replace(' ', '_')}_{slot}"


def vector(elements):
    return "{" + ", ".join(elements) + "}"


def stored_bits(type_name):
    return max(bits(type_name), 16) if type_name != "pred" else 32


PROLOGUE = f"""
.visible .entry test(.param .u64 inputs, .param .u64 outputs, .param .u64 scratch) {{
.shared .align 128 .b8 shared_scratch[{BLOCK * SCRATCH}];
.local .align {SCRATCH} .b8 local_scratch[{SCRATCH}];
.reg .b32 %thread, %lane, %word;
.reg .b64 %inputs, %outputs, %global, %shared, %local, %generic, %warp, %from<65>, %to<65>;
ld.param.u64 %inputs, [inputs];
ld.param.u64 %outputs, [outputs];
ld.param.u64 %global, [scratch];
mov.u32 %lane, %laneid;
mov.u32 %thread, %tid.x;
mov.u64 %shared, shared_scratch;
mad.wide.u32 %shared, %thread, {SCRATCH}, %shared;
mov.u64 %local, local_scratch;
cvta.shared.u64 %generic, %shared;
mov.u32 %word, %ctaid.x;
mad.lo.u32 %thread, %word, {BLOCK}, %thread;
mad.wide.u32 %global, %thread, {SCRATCH}, %global;
shr.u32 %word, %thread, 5;
mad.wide.u32 %warp, %word, 256, %inputs;
""" + "".join(
    f"mad.wide.u32 %from{width}, %thread, {width // 8}, %inputs;\n"
    f"mad.wide.u32 %to{width}, %thread, {width // 8}, %outputs;\n"
    for width in CODES
)


def column_bytes(pool, slot):
    return array.array(CODES[pool_bits(pool)], column(pool, slot)).tobytes()


def build(cases):
    """Returns a module's text and its input. Each result gets a row of the output."""
    lines, data = [PROLOGUE], bytearray()
    for pool, slot in dict.fromkeys(key for case in cases for key in case.inputs):
        name, width = input_name(pool, slot), pool_bits(pool)
        load = f"ld.global.nc.b{width} {{}}, [%from{width}+{len(data)}];"
        if pool == "pred":
            lines += [f".reg .pred {name};", load.format("%word"), f"setp.ne.u32 {name}, %word, 0;"]
        else:
            lines += [f".reg .{register_type(width)} {name};", load.format(name)]
        data += column_bytes(pool, slot)
    for pool in dict.fromkeys(pool for case in cases for pool in case.tables):
        name = input_name(pool, "table")
        lines += [f".reg .b64 {name};", f"add.u64 {name}, %warp, {len(data)};"]
        data += b"".join(column_bytes(pool, slot) for slot in range(4))
    row = 0
    for case in cases:
        lines.append(f"{{ // {case.name}")
        lines += [f".reg .{register_type(bits(t))} %out{i};" for i, t in enumerate(case.outputs)]
        lines += case.lines
        for i, type_name in enumerate(case.outputs):
            value, width = f"%out{i}", stored_bits(type_name)
            if type_name == "pred":
                lines.append(f"selp.u32 %word, 1, 0, {value};")
                value = "%word"
            lines.append(f"st.global.b{width} [%to{width}+{row * ROW}], {value};")
            row += 1
        lines.append("}")
    header = f".version 8.7\n.target {cases[0].target}\n.address_size 64\n"
    declarations = "".join(case.declarations for case in cases)
    return header + declarations + "\n".join(lines) + "\nret;\n}\n", bytes(data)


def run(device, cases):
    """Returns, by name, each case's results as one array for each output."""
    text, data = build(cases)
    size = ROW * sum(len(case.outputs) for case in cases)
    buffers = [data, bytes(size), bytes(THREADS * SCRATCH)]
    output = device.run(text, THREADS // BLOCK, BLOCK, buffers)[1]
    starts = iter(range(0, size, ROW))

    def take(width):
        start = next(starts)
        return array.array(CODES[width], output[start : start + THREADS * width // 8])

    return {case.name: [take(stored_bits(t)) for t in case.outputs] for case in cases}
