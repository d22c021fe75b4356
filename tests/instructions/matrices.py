"""Cases for the matrix instructions. Narrow products are tested on small integers, which show the
layout, and on other numbers, which show how the GPU rounds."""

import itertools
import re

from forms import bits
from kernel import SCRATCH, Case, vector
from operands import ELEMENT_KINDS, FLOATS


def shape_of(form):
    shape = next(word for word in form.modifiers if re.fullmatch(r"m\d+n\d+k\d+", word))
    return shape, *map(int, re.findall(r"\d+", shape))


def kinds_of(form):
    """Each kind of operand, with its mark in a case's name."""
    is_rounded = form.types[1] in FLOATS and form.types[1] != "f64"
    return [("whole", "")] + [(kind, f"#{kind}") for kind in ELEMENT_KINDS if is_rounded]


def pool_of(type_name, kind, matrix):
    if kind == "tiny" and matrix == "b":  # or every product would vanish
        kind = "general"
    if type_name == "f64":
        return "moderate f64"
    return "raw b32" if type_name[0] in "su" or type_name == "b1" else f"{kind} {type_name}"


def register_count(elements, type_name):
    return max(elements * bits(type_name) // (32 * max(bits(type_name), 32)), 1)


def fragment_size(form, matrix, type_name):
    _, m, n, k = shape_of(form)
    if type_name == "f16" and matrix in "ab" and form.opcode.startswith("wmma"):
        return 8
    copies = 4 if form.has("m8n8k4") and type_name != "f64" else 1
    sparsity = 2 if matrix == "a" and form.has("sp", "sp::ordered_metadata") else 1
    elements = {"a": m * k, "b": k * n}.get(matrix, m * n)
    return register_count(copies * elements // sparsity, type_name)


def results(case, form, matrix, type_name):
    kind = "b64" if type_name == "f64" else "b32"
    return vector(case.output(kind) for _ in range(fragment_size(form, matrix, type_name)))


def sources(case, form, kind, matrix, type_name):
    count = fragment_size(form, matrix, type_name)
    return vector(case.input(pool_of(type_name, kind, matrix)) for _ in range(count))


def mma(form):
    selectors = [None]
    if form.has("sp", "sp::ordered_metadata"):
        # Each lane's word describes 32 elements, or 64 of 4 bits, or 16 of tf32.
        per_word = {4: 64, 32: 16}.get(bits(form.types[1]), 32)
        selectors = range(2 * per_word // shape_of(form)[3])
    for selector, (kind, mark) in itertools.product(selectors, kinds_of(form)):
        if selector and mark:
            continue
        case = Case(form.spelling + (f"#{selector}" if selector else mark))
        operands = [results(case, form, "d", form.types[0])]
        for matrix, type_name in zip("abc", form.types[1:], strict=True):
            operands.append(sources(case, form, kind, matrix, type_name))
        if selector is not None:
            operands += [case.input(f"sparsity {form.types[1]}"), selector]
        case.emit(form.spelling, *operands)
        yield case


def wmma_case(form, kind, mark):
    case = Case(form.spelling + mark)
    types = form.types if len(form.types) == 4 else [form.types[0], "f16", "f16", form.types[1]]
    layouts = [word for word in form.modifiers if word in ("row", "col")] + ["row"]
    operands = [results(case, form, "d", types[0])]
    for index, (matrix, type_name) in enumerate(zip("abc", types[1:], strict=True)):
        count = fragment_size(form, matrix, type_name)
        case.lines.append(f".reg .b{max(bits(type_name), 32)} %{matrix}<{count}>;")
        operands.append(vector(f"%{matrix}{i}" for i in range(count)))
        load = f"wmma.load.{matrix}.sync.aligned.{layouts[index]}.{shape_of(form)[0]}.{type_name}"
        table = case.table(pool_of(type_name, kind, matrix))
        case.emit(load, operands[-1], f"[{table}+{1024 * index}]")
    case.emit(form.spelling, *operands)
    return case


def wmma_product(form):
    if not form.has("aligned"):  # only old versions of PTX may leave it out
        return []
    kinds = kinds_of(form) if ".row.col." in form.spelling else [("whole", "")]
    return [wmma_case(form, *kind) for kind in kinds]


def is_tested(form):
    """The spaces and the optional .aligned do not depend on the shape."""
    if form.has("shared::cta", "shared::cluster") or not form.has("aligned"):
        return False
    return form.has("global") or (form.has("m16n16k16") and form.has("f16"))


def fill_tile(case, space):
    """Fills the warp's scratch memory, and leaves its address in %tile."""
    own = f"%{space}" if space else "%generic"
    modifier = f".{space}" if space else ""
    case.lines.append(".reg .b64 %tile;")
    case.emit("mad.wide.s32", "%tile", "%lane", -SCRATCH, own)
    case.emit("bar.warp.sync", -1)
    for offset in range(0, SCRATCH, 8):
        case.emit(f"st{modifier}.b64", f"[{own}+{offset}]", case.input("raw b64"))
    case.emit("bar.warp.sync", -1)

    def read_back():
        case.emit("bar.warp.sync", -1)
        for offset in range(0, SCRATCH, 8):
            case.emit(f"ld{modifier}.b64", case.output("b64"), f"[{own}+{offset}]")

    return read_back


def wmma_load(form):
    if not is_tested(form):
        return
    matrix, type_name = form.opcode[-1], form.types[0]
    for stride in ([], [256 if bits(type_name) < 8 else 32]) if form.has("global") else ([],):
        case = Case(form.spelling + "#stride" * len(stride))
        if not form.has("global"):
            fill_tile(case, form.has("shared"))
        address = case.table("raw b64") if form.has("global") else "%tile"
        fragment = results(case, form, matrix, type_name)
        case.emit(form.spelling, fragment, f"[{address}]", *stride)
        yield case


def wmma_store(form):
    if not is_tested(form):
        return
    case = Case(form.spelling)
    read_back = fill_tile(case, form.has("global", "shared"))
    pool = "raw b64" if form.types[0] == "f64" else "raw b32"
    count = fragment_size(form, "d", form.types[0])
    case.emit(form.spelling, "[%tile]", vector(case.input(pool) for _ in range(count)))
    read_back()
    yield case


def rows(form):
    """ldmatrix and stmatrix, with rows in a scrambled order."""
    case = Case(form.spelling)
    read_back = fill_tile(case, "shared" if form.has("shared", "shared::cta") else "")
    case.lines += ["mul.lo.u32 %word, %lane, 13;", "and.b32 %word, %word, 63;"]
    case.emit("mad.wide.u32", "%tile", "%word", 16, "%tile")
    count = int(form.has("x1", "x2", "x4")[1])
    if form.opcode == "ldmatrix":
        case.emit(form.spelling, vector(case.output("b32") for _ in range(count)), "[%tile]")
    else:
        case.emit(form.spelling, "[%tile]", vector(case.input("raw b32") for _ in range(count)))
        read_back()
    yield case


MAKERS = {
    "mma": mma,
    "wmma.mma": wmma_product,
    "wmma.store.d": wmma_store,
    "ldmatrix": rows,
    "stmatrix": rows,
    **{f"wmma.load.{matrix}": wmma_load for matrix in "abc"},
}
