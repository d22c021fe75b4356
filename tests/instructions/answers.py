"""Reduces a case's results to a digest of what PTX defines, and holds estimates to their bounds."""

import array
import hashlib
import math
import platform

from forms import bits
from operands import FLOATS, column, decode


def relative(error):
    return lambda exact, *x: abs(exact) * error


def trigonometric(exact, x):
    return 2**-20.5 if abs(x) <= math.pi else 2**-14.7 if abs(x) <= 100 * math.pi else math.inf


# The exact function, and the error that the ISA allows in binary32.
ESTIMATES = {
    "div": (lambda x, y: x / y, relative(2**-22)),
    "rcp": (lambda x: 1 / x, relative(2**-23)),
    "sqrt": (math.sqrt, relative(2**-23)),
    "rsqrt": (lambda x: 1 / math.sqrt(x), relative(2**-22.9)),
    "sin": (math.sin, trigonometric),
    "cos": (math.cos, trigonometric),
    "lg2": (math.log2, lambda exact, x: 2**-22 * max(abs(exact), 1)),
    "ex2": (lambda x: 2**x, relative(2**-22)),
    "tanh": (math.tanh, relative(2**-11)),
}
OTHER_TYPES = {"f16": relative(2**-9.9), "bf16": relative(2**-7), "f64": relative(2**-19)}


def elements(type_name, values):
    element = type_name.removesuffix("x2")
    width = bits(element)
    shifts = range(0, bits(type_name), width)
    return [
        decode(element, value >> shift & (1 << width) - 1) for value in values for shift in shifts
    ]


def estimate_answer(case, results):
    """Raises if a result is out of bounds. Returns those that have no bound, such as of a NaN."""
    form = case.form
    function, allowed = ESTIMATES[form.opcode]
    element = form.types[0].removesuffix("x2")
    allowed = OTHER_TYPES.get(element, allowed)
    exponent_bits, fraction_bits = FLOATS[element]
    smallest = 2.0 ** (2 - (1 << exponent_bits - 1))
    grain = smallest if form.has("ftz") else smallest * 2**-fraction_bits
    operands = [elements(form.types[0], column(*key)) for key in case.inputs]
    special = []
    for result, *x in zip(elements(form.types[0], results[0]), *operands, strict=True):
        is_ordinary = all(math.isfinite(v) and abs(v) >= grain for v in x)
        if form.opcode == "div" and form.has("approx") and abs(x[1]) > 1 / smallest:
            is_ordinary = False
        try:
            exact = function(*x) if is_ordinary else math.inf
        except (ValueError, OverflowError):
            exact = math.inf
        if abs(exact) > 8 / smallest:
            special.append(result)
        elif abs(exact) < 2 / smallest and not abs(result - exact) <= allowed(exact, *x) + grain:
            raise ValueError(f"gives {result!r} for {x}, where the answer is {exact!r}")
    return repr(special).encode()


def is_double_nan(value):
    return value & 2**63 - 1 > 0x7FF << 52


# What an invalid operation gives on AArch64, and on a GPU and x86-64. PTX does not say.
ARM_NAN, GPU_NAN = 0x7FF8 << 48, 0xFFF8 << 48
IS_ARM = platform.machine() == "aarch64"


def instead_of_arm_nan(case, operands):
    """AArch64 also gives it for a fused zero times infinity plus a quiet NaN; a GPU keeps that."""
    opcode = case.name.split(".")[0]
    if opcode in ("mad", "fma") and is_double_nan(operands[2]):
        is_invalid = {x & 2**63 - 1 for x in operands[:2]} == {0, 0x7FF << 52}
        return operands[2] if is_invalid else ARM_NAN
    is_arithmetic = opcode in ("add", "sub", "mul", "mad", "fma", "div", "sqrt")
    return GPU_NAN if is_arithmetic and not any(map(is_double_nan, operands)) else ARM_NAN


def defined_part(case, type_name, values):
    """PTX leaves open which NaN comes of two, and what abs, neg and an atomic sum make of one."""
    if type_name != "f64":
        return values
    is_open = case.name.split(".")[0] in ("abs", "neg", "atom", "red")
    operands = [column(*key) for key in case.inputs if key[0] == "f64"]
    defined = array.array("Q", values)
    for thread, value in enumerate(values):
        if is_double_nan(value) and (
            is_open or sum(is_double_nan(x[thread]) for x in operands) > 1
        ):
            defined[thread] = 2**64 - 1
        elif IS_ARM and value == ARM_NAN:
            defined[thread] = instead_of_arm_nan(case, [x[thread] for x in operands])
    return defined


def is_estimate(case):
    return bool(case.form and case.form.has("approx", "full"))


def digest(case, results):
    if is_estimate(case):
        try:
            data = estimate_answer(case, results)
        except ValueError as error:
            return str(error)
    else:
        outputs = zip(case.outputs, results, strict=True)
        data = b"".join(bytes(defined_part(case, *output)) for output in outputs)
    return hashlib.sha256(data).hexdigest()[:8]
