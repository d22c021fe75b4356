"""Makes the cases that test each form."""

import random
from pathlib import Path

import matrices
from forms import bits
from kernel import Case, register_type, vector
from operands import FLOATS, column

PROGRAMS = Path(__file__).parent / "programs"

# These have no answer of their own, so programs/ uses them. The driver's tests cover textures.
IN_PROGRAMS = (
    "cvta isspacep membar fence cp prefetch prefetchu applypriority discard createpolicy alloca "
    "stacksave stackrestore bra brx call ret exit nanosleep pmevent griddepcontrol bar barrier "
    "mbarrier activemask"
).split()
ELSEWHERE = "trap brkpt tex tld4 txq suld sust sured suq istypep".split()

# Constants reduce these to other operations, so they are tested with constants too.
WITH_CONSTANTS = {"prmt": 12, "bfe": 6, "bfi": 6, "shf": 3, "lop3": 12, "div": 6, "rem": 6}
WITH_CONSTANTS |= dict.fromkeys("mul shl shr and min max szext bmsk".split(), 2)


def pool_of(type_name):
    """Signed and unsigned types draw on the same bits."""
    is_integer = type_name[0] in "bsu" and not type_name.startswith("bf")
    return "b" + type_name[1:] if is_integer else type_name


def constant(type_name, rng):
    if type_name == "u32" and rng.getrandbits(2):
        return rng.getrandbits(8) % 40
    return column(pool_of(type_name), 2)[rng.getrandbits(10)]


def operands_of(case, form, first_constant=None):
    rng = random.Random(case.name)
    operands = []
    for position, role in enumerate(form.roles):
        type_name = form.type_of(role)
        if role.startswith("="):
            paired = "|" + case.output("pred") if "|" in role else ""
            operands.append(case.output(type_name) + paired)
        elif "#" in role:
            operands.append(rng.getrandbits(8))
        elif first_constant and position >= first_constant and type_name != "pred":
            value = constant(type_name, rng)
            operands.append(
                value % (bits(form.types[0]) // 2) + 1 if form.opcode in ("bfe", "bfi") else value
            )
        elif not role.startswith("?"):
            negation = "!" * (type_name == "pred" and form.has("or") is not None)
            operands.append(negation + case.input(pool_of(type_name)))
    return operands


def plain(form):
    case = Case(form.spelling, form=form)
    case.emit(form.spelling, *operands_of(case, form))
    yield case
    if any(t in (*FLOATS, "pred") or t.endswith("x2") for t in form.types):
        return
    for turn in range(WITH_CONSTANTS.get(form.opcode, 0)):
        case = Case(f"{form.spelling}#{turn}")
        first = {"prmt": 3, "bfi": 3, "shf": 3, "lop3": 4}.get(form.opcode, 2)
        case.emit(form.spelling, *operands_of(case, form, first))
        yield case


def carrying(form):
    case = Case(form.spelling)
    operands = operands_of(case, form)
    kind, type_name = "sub" if form.opcode.startswith("sub") else "add", form.types[0]
    pool = pool_of(type_name)
    case.emit(f"{kind}.cc.{type_name}", case.output(pool), case.input(pool), case.input(pool))
    case.emit(form.spelling, *operands)
    case.emit(f"{kind}c.{type_name}", case.output(pool), 0, 0)
    yield case


def find_nth(form):
    case = Case(form.spelling)
    case.lines.append(".reg .b32 %base, %offset;")
    mask = case.input("b32")
    case.emit("and.b32", "%base", case.input("raw b32"), 31)
    case.emit("rem.s32", "%offset", case.input("b32"), 20)
    case.emit(form.spelling, case.output("b32"), mask, "%base", "%offset")
    yield case


def move(form):
    type_name, pool = form.types[0], pool_of(form.types[0])
    case = Case(form.spelling)
    if form.vector > 1:
        sources = vector(case.input(pool) for _ in range(form.vector))
        case.emit(form.spelling, vector(case.output(pool) for _ in range(form.vector)), sources)
    elif type_name[0] != "b":
        case.emit(form.spelling, case.output(pool), case.input(pool))
    else:
        case.lines.append(f".reg .{type_name} %whole;")
        counts = [n for n in (1, 2, 4) if 16 <= bits(type_name) // n <= 64]
        for count, other in zip(counts, reversed(counts), strict=True):
            parts = [case.input(f"b{bits(type_name) // count}") for _ in range(count)]
            case.emit(form.spelling, "%whole", vector(parts) if count > 1 else parts[0])
            parts = [case.output(f"b{bits(type_name) // other}") for _ in range(other)]
            case.emit(form.spelling, vector(parts) if other > 1 else parts[0], "%whole")
    yield case


def video(form):
    """Each form gets its own selectors and signs."""
    case = Case(form.spelling)
    rng = random.Random(form.spelling)

    def pick(*options):
        return options[rng.getrandbits(16) % len(options)]

    def digits(count):
        return "".join(str(rng.getrandbits(8) % (2 * count)) for _ in range(count))

    operands = [case.output("b32")] + [case.input("b32") for _ in range(3)]
    parts = ("", "", ".b0", ".b1", ".b2", ".b3", ".h0", ".h1")
    if form.opcode[-1] == "2":
        suffixes = [pick("", ".h0", ".h1", ".h10")] + [pick("", ".h" + digits(2)) for _ in "ab"]
    elif form.opcode[-1] == "4":
        suffixes = [pick("", "", ".b0", ".b31", ".b210")]
        suffixes += [pick("", ".b" + digits(4)) for _ in "ab"]
    else:
        merges = form.roles[-1].startswith("?")
        suffixes = [pick("", pick(*parts)) if merges else "", pick(*parts), pick(*parts)]
        if merges and not suffixes[0]:
            operands.pop()
    operands[:3] = map(str.__add__, operands, suffixes)
    negated = pick(0, 1, 2, 3) if form.opcode == "vmad" and not form.has("po") else 0
    if negated:
        operands[negated] = "-" + operands[negated]
    case.emit(form.spelling, *operands)
    yield case
    if form.opcode == "vshl" and form.has("min", "max"):  # whole words reach the top bit more often
        case = Case(form.spelling + "#whole")
        case.emit(form.spelling, case.output("b32"), *(case.input("b32") for _ in range(3)))
        yield case


def place_of(form):
    """The space's name as a modifier, and the thread's scratch address in it."""
    space = next((w for w in form.modifiers if w.startswith(("global", "shared", "local"))), "")
    space = space.split("::")[0]
    return (f".{space}", f"%{space}") if space else ("", "%generic")


def access(form):
    """Fills the thread's scratch memory, runs the form on it, and reads it back."""
    type_name, count = form.types[0], form.vector
    size = count * bits(type_name)
    if size > 128 or form.has("const", "param", "param::entry", "param::func"):
        return
    is_atomic = form.opcode in ("atom", "red")
    case = Case(form.spelling)
    space, address = place_of(form)
    if is_atomic and count > 1:  # these exist only for global memory
        address = "%global"
    element = "b64" if type_name == "b128" else pool_of(type_name)
    width, total = bits(element), size // bits(element)
    if form.has("cas"):
        element = f"few {element}"
    elif not is_atomic:
        element = f"raw b{width}"

    if form.has("nc") or form.opcode == "ldu":
        address = case.table("raw b64")
    elif form.opcode != "st":
        for i in range(total):
            case.emit(f"st{space}.b{width}", f"[{address}+{i * width // 8}]", case.input(element))

    def values(name, make):
        elements = [make() for _ in range(total)]
        if type_name != "b128":
            return vector(elements) if count > 1 else elements[0], []
        case.lines.append(f".reg .b128 {name};")
        return name, elements

    def source(name):
        operand, halves = values(name, lambda: case.input(element))
        if halves:
            case.emit("mov.b128", name, vector(halves))
        return operand

    operands, halves = [f"[{address}]"], []
    if form.roles[0].startswith("="):
        widened = "b32" if width < 32 and not is_atomic else pool_of(type_name)
        result, halves = values("%old", lambda: case.output("b64" if width == 64 else widened))
        operands.insert(0, result)
    if not form.opcode.startswith("ld"):
        operands += [source(f"%new{i}") for i in range(2 if form.has("cas") else 1)]
    if form.has("L2::cache_hint"):
        case.lines += [".reg .b64 %hint;", "createpolicy.fractional.L2::evict_last.b64 %hint;"]
        operands.append("%hint")
    case.emit(form.spelling, *operands)
    if halves:
        case.emit("mov.b128", vector(halves), "%old")
    for i in range(0 if form.opcode.startswith("ld") else total):
        stored = case.output(type_name if type_name == "f64" else register_type(width))
        case.emit(
            f"ld.volatile{space}.b{width}" if is_atomic else f"ld{space}.b{width}",
            stored,
            f"[{address}+{i * width // 8}]",
        )
    yield case


def warp(form):
    """With all lanes, and with two groups of lanes that each name themselves."""
    controls = [None, "groups"] if form.has("sync") and form.opcode != "shfl" else [None]
    if form.opcode == "shfl":
        clamp = 0 if form.has("up") else 31
        controls += [(3, clamp), (16, clamp), (5, 24 << 8 | clamp), (33, 16 << 8 | clamp)]
    for turn, control in enumerate(controls):
        case = Case(f"{form.spelling}#{turn}")
        operands = operands_of(case, form)
        if form.has("sync"):
            operands[-1] = -1
        else:  # later targets do not have these forms
            case.target = "sm_60"
        if form.opcode == "match":
            operands[1] = case.input(f"few {form.types[0]}")
        if control == "groups":
            case.lines += [
                ".reg .pred %is_low; .reg .b32 %members;",
                "setp.lt.u32 %is_low, %lane, 2;",
                "selp.b32 %members, 3, ~3, %is_low;",
            ]
            operands[-1] = "%members"
        elif control:
            operands[2:4] = control
        case.emit(form.spelling, *operands)
        yield case


def program(path):
    case = Case(f"program:{path.stem}", declarations=path.read_text())
    arguments = f"(%thread, {case.input('raw b32')}, {case.input('raw b32')}, %global)"
    case.emit("call", f"({case.output('b32')})", "run", arguments)
    return case


def maker(form):
    family = form.opcode.split(".")[0]
    if family in IN_PROGRAMS + ELSEWHERE:
        return lambda form: ()
    if form.has("cc") or family in ("addc", "subc", "madc"):
        return carrying
    if family in ("shfl", "vote", "match", "redux", "elect"):
        return warp
    if family in ("ld", "ldu", "st", "atom", "red"):
        return access
    if family[0] == "v":
        return video
    return {"fns": find_nth, "mov": move, **matrices.MAKERS}.get(form.opcode, plain)


def all_cases(forms):
    cases = [case for form in forms for case in maker(form)(form)]
    return cases + [program(path) for path in sorted(PROGRAMS.glob("*.ptx"))]
