"""Makes a random kernel from a seed. Its results do not depend on how threads are scheduled.

Three rules keep it so:
- A barrier stands only where all live threads of the block come, and a warp operation only where a
  variable names the lanes that come.
- Between barriers, each array that a block shares has one role: all threads read it, or each owns
  its slots, or all change it by one atomic operation whose result nobody reads.
- Only a `phase` changes the roles, and it restores them. So any statement can be deleted, with what
  it holds, and leave a valid kernel; reducing a failure relies on that.

Any change here changes the kernels, whose digests must then be recorded again on a GPU.
"""

import math
import random
from dataclasses import dataclass, field, replace

# As in random_harness.h.
INPUT_WORDS = 1 << 16
SLOTS = 4

BLOCKS = [
    *[(x, 1, 1) for x in (1, 7, 32, 33, 48, 64, 64, 96, 100, 128, 128, 256, 256, 1024)],
    *[(x, y, 1) for x, y in ((16, 16), (16, 16), (8, 8), (32, 4), (4, 16), (5, 7), (24, 3))],
    *[(1, 40, 1), (2, 32, 1), (64, 2, 1), (8, 4, 2), (4, 4, 4), (3, 5, 7), (16, 1, 3), (32, 2, 2)],
]
GRIDS = [(1, 1, 1), (3, 1, 1), (2, 2, 1), (1, 2, 2)]
VARIABLES = ["v0", "v1", "v2", "v3"]
TYPES = {"uint8_t": 1, "uint16_t": 2, "unsigned": 4, "uint64_t": 8}
# Arrays of each block: two in shared memory and one in global memory.
COMMON_ARRAYS = ["s0", "s1", "common"]
ATOMICS = ["atomicAdd", "atomicMax", "atomicXor", "atomicMin"]


@dataclass(frozen=True)
class Place:
    """What is known at a point of the kernel."""

    roles: dict
    # Names the lanes of the warp that come here, if that is known.
    mask: str | None = "0xffffffffu"
    whole_block: bool = True
    # Loop counters, with their largest values and whether the whole block agrees on them.
    counters: tuple = ()
    # The statements by which a thread alone may leave its loop, and by which the whole block may.
    jumps: tuple = ()
    block_jumps: tuple = ()
    depth: int = 0

    def inner(self, **changes):
        return replace(self, depth=self.depth + 1, **changes)

    def diverged(self, mask=None, **changes):
        return self.inner(mask=mask, whole_block=False, block_jumps=(), **changes)


@dataclass
class Kernel:
    """A statement is a list of lines and bodies, and a body is a list of statements."""

    seed: int
    grid: tuple
    block: tuple
    prologue: list = field(default_factory=list)
    body: list = field(default_factory=list)

    def source(self, name):
        # A GPU has too few registers for a large block, unless the compiler knows of it.
        bounds = "__launch_bounds__(1024) " * (math.prod(self.block) > 256)
        lines = [f"__global__ void {bounds}{name}(PARAMETERS) {{"]
        lines += ["    " + line for line in self.prologue]
        return "\n".join([*lines, *render(self.body, "    "), "    FINISH();", "}"])


def render(body, indent):
    for statement in body:
        for part in statement:
            yield from [indent + part] if isinstance(part, str) else render(part, indent + "    ")


class Generator:
    def __init__(self, seed):
        # Only random() is promised to stay the same between versions of Python.
        self.random = random.Random(seed).random
        self.kernel = Kernel(seed, self.pick(GRIDS), self.pick(BLOCKS))
        self.threads = math.prod(self.kernel.block)
        self.blocks = math.prod(self.kernel.grid)
        self.names = 0
        self.budget = self.pick([8, 16, 24, 40])
        # Each kernel lacks some features, since one feature may switch off another's fast path.
        self.has = {
            feature: self.chance(odds)
            for feature, odds in dict(barrier=0.6, warp=0.5, exit=0.3, call=0.2, goto=0.2).items()
        }
        self.outputs = {name: self.ownership() for name in TYPES}

    def below(self, limit):
        return int(self.random() * limit)

    def pick(self, choices):
        return choices[self.below(len(choices))]

    def chance(self, odds):
        return self.random() < odds

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    # Addresses.

    def term(self, place, uniform):
        """A small quantity and its largest value."""
        x, y, z = self.kernel.block
        last = self.threads - 1
        terms = [("b", self.blocks - 1), ("blockIdx.x", self.kernel.grid[0] - 1), ("three", 3)]
        terms += [(n, most) for n, most, agreed in place.counters if agreed or not uniform] * 3
        if not uniform:
            terms += [("t", last), ("threadIdx.x", x - 1), ("threadIdx.y", y - 1)] * 3
            terms += [("threadIdx.z", z - 1), ("g", self.threads * self.blocks - 1)]
            divisor = self.pick([2, 3, 4, 8, 16, 32, 32])
            terms += [(f"(t / {divisor})", last // divisor), (f"(t % {divisor})", divisor - 1)]
            terms += [(f"(t ^ {divisor})", last + divisor), (f"({self.pick(VARIABLES)} & 7)", 7)]
            terms += [(f"min(t, {divisor}u)", divisor), ("(walker & 0xff)", 255)]
        return self.pick(terms)

    def index(self, place, size, uniform=False):
        """An index below `size`, mostly linear in the thread's coordinates."""
        cast = self.pick(["", "", "(int)", "(int)", "(size_t)"])
        parts, offset, most = [], self.pick([0, 0, 1, 5]), 0
        for _ in range(1 + self.below(3)):
            term, largest = self.term(place, uniform)
            factor = self.pick([1, 1, 1, 1, 1, -1, 2, 3, 4, 17, self.kernel.block[0]])
            parts.append(f"{'-' if factor < 0 else '+'} {abs(factor)} * {cast}{term}")
            offset += largest if factor < 0 else 0
            most += max(factor, 0) * largest
        linear = f"{offset} {' '.join(parts)}".replace(" 1 * ", " ").removeprefix("0 + ")
        if offset + most >= size:
            return f"({linear}) % {size}"
        # Comes to the same, but only by wrapping at 32 bits.
        return f"(unsigned)({linear}) + minus_three + 3u" if self.chance(0.1) else linear

    def ownership(self):
        """Gives each thread SLOTS places of its own among the block's, as a format for the slot."""
        n, (_, y, z) = self.threads, self.kernel.block
        turned = f"(threadIdx.x * {y * z} + threadIdx.y * {z} + threadIdx.z)"
        orders = ["t", "t", "(int)t", f"({n - 1} - t)", f"((t + {self.below(40)}) % {n})", turned]
        order = self.pick(orders + [f"(t ^ {self.pick([1, 5, 16])})"] * (n % 32 == 0))
        return self.pick([f"{{}} * {n} + {order}"] * 2 + [f"{order} * {SLOTS} + {{}}"])

    def slot(self, place, count=SLOTS):
        if self.chance(0.5):
            return str(self.below(count))
        return f"({self.term(place, self.chance(0.5))[0]} % {count})"

    def own(self, place, words_only=False):
        """A place in memory that this thread alone uses."""
        kind = "unsigned" if words_only else self.pick(list(TYPES))
        places = [f"OUTPUT({kind})[{self.outputs[kind].format(self.slot(place))}]"]
        places.append(f"local[{self.slot(place, 6)}]")
        for array, (role, layout) in place.roles.items():
            if role == "own":
                places += [f"{array}[{layout.format(self.slot(place))}]"] * 2
        return self.pick(places)

    def load(self, place, uniform=False):
        readable = [array for array, (role, _) in place.roles.items() if role == "read"]
        if readable and self.chance(0.5):
            return f"{self.pick(readable)}[{self.index(place, SLOTS * self.threads, uniform)}]"
        if not uniform and self.chance(0.3):
            return f"(unsigned){self.own(place)}"
        kind = self.pick(["unsigned"] * 4 + ["uint8_t", "int8_t", "int16_t", "uint64_t", "uint4"])
        element = f"INPUT({kind})[{self.index(place, INPUT_WORDS // 4, uniform)}]"
        return f"fold({element})" if kind in ("uint64_t", "uint4") else f"(unsigned){element}"

    # Values, all unsigned.

    def value(self, place, uniform=False, depth=2):
        if depth == 0 or self.chance(0.25):
            leaves = ["u0", "u1", f"{self.below(100)}u", self.term(place, uniform)[0]]
            leaves += [self.load(place, uniform)] * 2
            return self.pick(leaves if uniform else leaves + VARIABLES + ["walker"])
        forms = ["({} + {})", "({} - {})", "({} * {})", "({} ^ {})", "({} | {})", "({} & {})"]
        forms += ["({} >> ({} & 31))", "({} << ({} & 7))", "({} / ({} | 1))", "({} % 7 + {})"]
        forms += ["(unsigned)((int){} >> ({} & 15))", "min({}, {})", "wide({}, {})"]
        forms += ["in_floats({}, {})", "in_doubles({}, {})", "({} + {})", "({} ^ {})"]
        a, b = (self.value(place, uniform, depth - 1) for _ in range(2))
        if self.chance(0.1):
            return f"({self.condition(place, uniform, 0)} ? {a} : {b})"
        return self.pick(forms).format(a, b)

    def condition(self, place, uniform=False, depth=1):
        if depth and self.chance(0.2):
            a, b = (self.condition(place, uniform, 0) for _ in range(2))
            return f"({a} {self.pick(['&&', '||'])} {b})"
        if self.chance(0.5):
            term, largest = self.term(place, uniform)
            bound = self.pick([str(self.below(largest + 1)), f"three + {self.below(largest + 1)}"])
            return f"{term} {self.pick(['<', '<', '>=', '>=', '==', '!='])} {bound}"
        a, b = (self.value(place, uniform, depth) for _ in range(2))
        return self.pick([f"({a} & 1) == 0", f"{a} % 3 != 0", f"{a} < {b}", f"(int){a} < (int){b}"])

    # Statements.

    def body(self, place):
        return [self.statement(place) for _ in range(1 + self.below(4))]

    def statement(self, place):
        self.budget -= 1
        kinds = [self.assign] * 3 + [self.store] * 3 + [self.through_pointer, self.atomic]
        kinds += [self.jump] * 2 * bool(place.jumps or place.block_jumps)
        kinds += [self.leave] * (self.has["exit"] and place.depth > 0)
        kinds += [self.call] * self.has["call"]
        kinds += [self.warp_operation] * 4 * (self.has["warp"] and place.mask is not None)
        kinds += [self.barrier] * (self.has["barrier"] and place.whole_block)
        if self.budget > 0 and place.depth < 4:
            kinds += [self.branch] * 3 + [self.loop] * 3 + [self.switch]
            kinds += [self.two_entry_loop] * self.has["goto"]
            kinds += [self.phase] * 4 * (self.has["barrier"] and place.whole_block)
        return self.pick(kinds)(place)

    def assign(self, place):
        if place.whole_block and self.chance(0.2):
            return [f"{self.pick(['u0', 'u1'])} += {self.value(place, uniform=True)};"]
        if self.chance(0.15):
            return [f"walker += {self.term(place, uniform=True)[0]} + 1;"]
        variable = self.pick(VARIABLES)
        if self.chance(0.3):
            plain = self.pick([self.value(place, uniform=True), self.index(place, INPUT_WORDS)])
            return [f"sum = sum * 31 + {variable};", f"{variable} = {plain};"]
        return [f"{variable} {self.pick(['+=', '^=', '-='])} {self.value(place)};"]

    def store(self, place):
        return [f"{self.own(place)} {self.pick(['=', '=', '+='])} {self.value(place)};"]

    def through_pointer(self, place):
        a, b = (self.own(place, words_only=True) for _ in range(2))
        pointer = f"({self.condition(place, self.chance(0.3))} ? &{a} : &{b})"
        if self.has["call"]:
            return [f"sum += exchange({pointer}, {self.value(place)});"]
        return [f"*{pointer} ^= {self.value(place)};"]

    def atomic(self, place):
        targets = [("totals", "atomicAdd", 64)]
        for array, (role, operation) in place.roles.items():
            targets += [(array, operation, SLOTS * self.threads)] * 3 * (role == "atomic")
        array, operation, size = self.pick(targets)
        index = self.index(place, size, self.chance(0.2))
        return [f"{operation}(&{array}[{index}], {self.value(place)});"]

    def call(self, place):
        return [f"{self.pick(VARIABLES)} += descend({self.value(place)}, {self.slot(place)});"]

    def jump(self, place):
        condition = self.condition(place, uniform=not place.jumps)
        return [f"if ({condition}) {{ {self.pick(place.jumps or place.block_jumps)} }}"]

    def leave(self, place):
        return [f"if ({self.condition(place)}) {{ FINISH(); return; }}"]

    def barrier(self, place):
        if self.chance(0.6):
            return ["__syncthreads();"]
        return [
            f"u0 += __syncthreads_{self.pick(['count', 'or', 'and'])}({self.condition(place)});"
        ]

    def warp_operation(self, place):
        mask, value, condition = place.mask, self.value(place, depth=1), self.condition(place)
        distance, width = self.pick([1, 2, 3, 8, 16]), self.pick([32, 32, 32, 16, 8])
        source = self.pick([str(self.below(32)), self.value(place, depth=1)])
        operations = [
            f"__ballot_sync({mask}, {condition})",
            f"__any_sync({mask}, {condition})",
            f"__all_sync({mask}, {condition})",
            f"__match_any_sync({mask}, {value} & 3)",
            f"__reduce_{self.pick(['add', 'min', 'xor'])}_sync({mask}, {value})",
            f"SHUFFLE(__shfl_sync, {mask}, {value}, (int)({source} & 31), {width})",
            *(
                f"SHUFFLE(__shfl_{way}_sync, {mask}, {value}, {distance}, {width})"
                for way in ("up", "down", "xor")
            ),
            f"pass_through(mailboxes, t, {mask}, {value}, {distance})",
        ]
        variable = self.pick(VARIABLES)
        return [f"{variable} = {variable} * 3 + {self.pick(operations)};"]

    def branch(self, place):
        before, after = [], []
        if self.chance(0.25):
            condition = self.condition(place, uniform=True)
            places = [place.inner()] * 2
        elif place.mask and self.has["warp"] and self.chance(0.2):
            condition = f"(t / 32 + b) % {self.pick([2, 3])} == 0"
            places = [place.diverged(place.mask)] * 2
        elif place.mask and self.has["warp"] and self.chance(0.7):
            condition, lanes = self.name("c"), self.name("m")
            before = [
                f"{{ bool {condition} = {self.condition(place)};",
                f"unsigned {lanes} = __ballot_sync({place.mask}, {condition});",
            ]
            after = ["}"]
            places = [place.diverged(lanes), place.diverged(f"({place.mask} & ~{lanes})")]
        else:
            condition = self.condition(place)
            places = [place.diverged()] * 2
        parts = [*before, f"if ({condition}) {{", self.body(places[0])]
        if self.chance(0.5):
            parts += ["} else {", self.body(places[1])]
        return [*parts, "}", *after]

    def switch(self, place):
        parts = [f"switch ({self.value(place, self.chance(0.3), 1)} % 5) {{"]
        for label in ["case 0:", "case 1:", "case 3:", "default:"]:
            parts += [label, [self.statement(place.diverged())]]
            parts += ["    break;"] * (self.chance(0.7) or label == "default:")
        return [*parts, "}"]

    def loop(self, place):
        counter, uniform = self.name("i"), self.chance(0.45)
        most = 2 + self.below(4)
        bound = self.pick(
            [f"{self.value(place, uniform, 1)} % {most + 1}"] * 2 + [f"{most}u"] * uniform
        )
        counters = (*place.counters, (counter, most, uniform and place.whole_block))
        jumps = ("break;", "continue;")
        parts = [
            f"{{ unsigned {counter} = 0, end = {bound};",
            f"for (; {counter} < end; {counter}++) {{",
        ]
        if uniform and place.mask and self.chance(0.8):
            inside = place.inner(counters=counters, block_jumps=jumps * place.whole_block)
        elif place.mask and self.has["warp"] and self.chance(0.7):
            lanes = self.name("m")
            parts[1:] = [
                f"for (unsigned {lanes} = {place.mask};; {counter}++) {{",
                f"    {lanes} = __ballot_sync({lanes}, {counter} < end);",
                f"    if ({counter} >= end) break;",
            ]
            inside = place.diverged(lanes, counters=counters)
        else:
            inside = place.diverged(counters=counters, jumps=jumps)
        # After the loop, the counter differs between threads that left at different turns.
        return [*parts, self.body(inside), "}", f"sum += input[{counter} + t]; }}"]

    def two_entry_loop(self, place):
        turns, top, middle = self.name("n"), self.name("top"), self.name("middle")
        inside = place.diverged()
        return [
            f"{{ unsigned {turns} = {self.value(place, depth=1)} % 3;",
            f"if ({self.condition(place)}) goto {middle};",
            f"{top}:;",
            self.body(inside),
            f"{middle}:;",
            self.body(inside),
            f"if ({turns}-- > 0) goto {top}; }}",
        ]

    def roles(self):
        def role():
            choices = [("read", None), ("own", self.ownership())]
            return self.pick(choices * 2 + [("atomic", self.pick(ATOMICS))])

        return {array: role() for array in COMMON_ARRAYS}

    def phase(self, place):
        jumps = tuple(f"__syncthreads(); {jump}" for jump in place.block_jumps)
        inside = place.inner(roles=self.roles(), block_jumps=jumps)
        return ["__syncthreads();", self.body(inside) + self.body(inside), "__syncthreads();"]

    def generate(self):
        kernel, place = self.kernel, Place({})
        x, y, _ = kernel.block
        sizes = self.pick([("blockDim.x", "blockDim.y"), (x, y)])
        kernel.prologue = [f"BEGIN({self.threads}, {sizes[0]}, {sizes[1]});"]
        if self.has["barrier"]:
            kernel.prologue.append("BEGIN_COMMON();")
            place = Place(self.roles())
        while self.budget > 0:
            kernel.body.append(self.statement(place))
        if self.has["barrier"]:
            kernel.body.append(["FINISH_COMMON();"])
        return kernel


def generate(seed):
    return Generator(seed).generate()


def program(kernels):
    """A program that takes a kernel's position, runs it and prints the digest of what it wrote."""
    lines = ['#include "random_harness.h"']
    for position, kernel in enumerate(kernels):
        lines += ["", f"// Seed {kernel.seed}", kernel.source(f"kernel{position}")]
    lines += ["", "int main(int argc, char **argv) {", "    static const Launch launches[] = {"]
    for position, kernel in enumerate(kernels):
        lines.append(f"        {{kernel{position}, dim3{kernel.grid}, dim3{kernel.block}}},")
    return "\n".join([*lines, "    };", "    return run_chosen(launches, argc, argv);", "}", ""])
