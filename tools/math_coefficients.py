"""Writes the constants and polynomials of the device math library.

Usage: python3 tools/math_coefficients.py   (needs mpmath and clang-format-22; takes a few minutes)
"""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from minimax import Function, Number, Problem, round_to
from mpmath import mp

FOLDER = Path(__file__).resolve().parent.parent / "toolkit/include/heddle/math"


@dataclass(frozen=True)
class Format:
    name: str
    bits: int
    suffix: str

    def literal(self, value: Number) -> str:
        significand, exponent = float(round_to(value, self.bits)).hex().split("p")
        return f"{significand.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"

    def split(self, value: Number) -> tuple[Number, Number]:
        head = round_to(value, self.bits)
        return head, value - head

    def split_down(self, value: Number, spare_bits: int = 0) -> tuple[Number, Number]:
        """Both parts are positive, so their products with a zero or an infinity agree in sign."""
        head = mp.fadd(value, 0, prec=self.bits - spare_bits, rounding="d")
        return head, value - head


FLOAT = Format("float", 24, "f")
DOUBLE = Format("double", 53, "")


@dataclass(frozen=True)
class Piece:
    """A function on an interval.

    An error in it matters as much as error/scale does in the result; by default the error is
    relative. The tolerance is in units of 2^-bits. A centred polynomial is in powers of the
    distance from the middle, and a known root is factored out.
    """

    function: Function
    low: Number
    high: Number
    scale: Function | None = None
    tolerance: float = 0.25
    centred: bool = False
    root: Number = None

    def expression(self, real: Format) -> str:
        centre = round_to((self.low + self.high) / 2, 5) if self.centred else 0

        @cache
        def target(offset: Number) -> Number:
            x = offset + centre
            return self.function(x) / (1 if self.root is None else x - self.root)

        def weight(offset: Number) -> Number:
            return 1 / (self.scale(offset + centre) if self.scale else target(offset))

        problem = Problem(target, weight, self.low - centre, self.high - centre)
        fit = problem.shortest(self.tolerance * mp.mpf(2) ** -real.bits, real.bits)
        variable = f"x - {real.literal(centre)}" if centre else "x"
        text = f"horner({variable}, {', '.join(map(real.literal, fit.coefficients))})"
        if self.root is not None:
            text = "(x - {} - {}) * ".format(*map(real.literal, real.split(self.root))) + text
        return f"{text}; // error 2^{float(mp.log(fit.error, 2)):.1f}"


# A name, what it computes, and its pieces in rising order.
Polynomial = tuple[str, str, list[Piece]]


def odd_series(function: Function, high: Number, tolerance: float = 0.25) -> list[Piece]:
    """P such that function(r) = r + r^3 P(r^2), for |r| up to `high`."""

    def ratio(square: Number) -> Number:
        return function(mp.sqrt(square)) / mp.sqrt(square)

    return [Piece(lambda x: (ratio(x) - 1) / x, 0, high**2, lambda x: ratio(x) / x, tolerance)]


def after_terms(
    function: Function, terms: list[Number], low: Number, high: Number, tolerance: float = 0.25
) -> list[Piece]:
    """P such that function(x) = terms[0] + terms[1] x + ... + x^len(terms) P(x)."""
    power = len(terms)
    return [
        Piece(
            lambda x: (function(x) - mp.polyval(terms[::-1], x)) / x**power,
            low,
            high,
            lambda x: function(x) / x**power,
            tolerance,
        )
    ]


def of_square(function: Function) -> Function:
    return lambda x: function(mp.sqrt(x))


def over_argument(function: Function) -> Function:
    return lambda x: function(x) / x


def elementary(real: Format) -> Iterator[Polynomial]:
    half_ln2, quarter_pi = mp.ln2 / 2 * 1.002, mp.pi / 4 * (1.01 if real is FLOAT else 1.000001)
    yield "exp", "(exp(x) - 1 - x) / x^2", after_terms(mp.exp, [1, 1], -half_ln2, half_ln2)
    yield "expm1", "(exp(x) - 1 - x) / x^2", after_terms(mp.expm1, [0, 1], -0.42, 0.42)
    if real is DOUBLE:
        for base in (2, 10):
            edge = half_ln2 / mp.log(base)
            power = lambda x, base=base: mp.power(base, x)  # noqa: E731
            yield f"exp{base}", f"({base}^x - 1) / x", after_terms(power, [1], -edge, edge)
    else:
        yield "log1p", "(log(1 + x) - x) / x^2", after_terms(mp.log1p, [0, 1], -0.293, 0.4143)

    # log((2 + u) / (2 - u)) / u, as a function of u^2.
    log_ratio = of_square(lambda u: 2 * mp.atanh(u / 2) / u)
    widest = 0.3432**2
    if real is DOUBLE:
        yield "log", "(2 atanh(u/2) - u) / u^3, x = u^2", after_terms(log_ratio, [1], 0, widest)
    fine = after_terms(log_ratio, [1, mp.one / 12], 0, widest, 2**-8 if real is FLOAT else 2**-12)
    yield "fine_log", "(2 atanh(u/2) - u - u^3/12) / u^5, x = u^2", fine

    cosine = after_terms(of_square(mp.cos), [1], 0, quarter_pi**2)
    yield "cos", "(cos(r) - 1) / r^2, x = r^2", cosine
    for name, function, high, tolerance in [
        ("sin", mp.sin, quarter_pi, 0.25),
        ("tan", mp.tan, quarter_pi, 0.4),
        ("asin", mp.asin, 0.5, 0.25),
        ("atan", mp.atan, 1, 0.4),
        ("sinh", mp.sinh, 1, 0.25),
        ("tanh", mp.tanh, 0.6 if real is FLOAT else 0.75, 0.9 if real is FLOAT else 0.25),
    ]:
        yield name, f"({name}(r) - r) / r^3, x = r^2", odd_series(function, high, tolerance)
    sinpi = after_terms(of_square(over_argument(mp.sinpi)), [mp.pi], 0, 1 / 16)
    yield "sinpi", "(sin(pi r) - pi r) / r^3, x = r^2", sinpi
    yield (
        "cospi",
        "(cos(pi r) - 1) / r^2, x = r^2",
        after_terms(of_square(mp.cospi), [1], 0, 1 / 16),
    )


def inverse_erf_ratio(w: Number) -> Number:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    complement = mp.exp(-w) / (1 + x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / complement), mp.sqrt(w)) / x


def error_functions(real: Format) -> Iterator[Polynomial]:
    erf_ratio = of_square(over_argument(mp.erf))
    erf = Piece(lambda x: erf_ratio(x) - 1, 0, 1, erf_ratio)
    yield "erf", "erf(r) / r - 1, x = r^2", [erf]
    end = 3 if real is FLOAT else 5
    tail = Piece(lambda x: mp.log(mp.erfc(x + 1), 2), 0, end, lambda x: 1 / mp.erfc(x + 1))
    yield "log2_erfc", "log2(erfc(1 + x))", [tail]

    def flattened(q: Number) -> Number:
        a = 3 * (1 + q) / (1 - q)
        return (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a)

    erfcx = Piece(lambda q: flattened(q) - 1, -1, 1, flattened, 0.5)
    yield "erfcx", "(1 + 2a) erfcx(a) - 1, x = (a - 3) / (a + 3)", [erfcx]

    ratio = cache(inverse_erf_ratio)
    central = Piece(lambda w: ratio(w) - 1, 0, 5, ratio, centred=real is DOUBLE)
    yield "erfinv", "erfinv(r) / r - 1, x = -log(1 - r^2)", [central]
    edges = [0.098, 0.448] if real is FLOAT else [0.0366, 0.15, 0.448]
    tails = [
        Piece(lambda t: ratio(t**-2) * t - 1, low, high, lambda _: 1, centred=True)
        for low, high in zip(edges, edges[1:], strict=False)
    ]
    yield "erfinv_tail", "x erfinv(r) / r - 1, x = 1 / sqrt(-log(1 - r^2))", tails


def stirling_series(inverse_square: Number) -> Number:
    x = 1 / mp.sqrt(inverse_square)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def gamma_functions(real: Format) -> Iterator[Polynomial]:
    for root in (1, 2):
        piece = Piece(lambda x, root=root: mp.loggamma(root + x) / x, -0.5, 0.5)  # type: ignore[misc]
        yield f"lgamma{root}", f"lgamma({root} + x) / x", [piece]
    stirling = Piece(stirling_series, 0, 1 / 64, lambda x: x**-0.5)
    yield "stirling", "a (lgamma(a) - Stirling's formula), x = 1 / a^2", [stirling]
    if real is DOUBLE:
        reciprocal = after_terms(lambda x: mp.rgamma(1 + x), [1], -0.5, 0.5)
        yield "rgamma", "(1 / gamma(1 + x) - 1) / x", reciprocal


def around_roots(function: Function, edges: list[float]) -> list[Piece]:
    pieces = []
    for low, high in zip(edges, edges[1:], strict=False):
        crosses = function(low) * function(high) < 0
        root = mp.findroot(function, (low, high), solver="anderson") if crosses else None
        pieces.append(Piece(function, low, high, tolerance=0.5, centred=True, root=root))
    return pieces


def bessel_functions(order: int) -> Iterator[Polynomial]:
    j, y, i = (
        cache(lambda x, kind=kind: kind(order, x)) for kind in (mp.besselj, mp.bessely, mp.besseli)
    )
    power = ["", " / r"][order]

    def near_zero(function: Function, high: float) -> Piece:
        return Piece(of_square(lambda r: function(r) / r**order), 0, high**2)

    def regular(x: Number) -> Number:
        return y(x) - 2 / mp.pi * (mp.log(x) * j(x) - order / x)

    def hankel(inverse_square: Number) -> Number:
        x = 1 / mp.sqrt(inverse_square)
        return mp.mpc(j(x), y(x)) * mp.sqrt(mp.pi * x / 2) * mp.expj(mp.pi * (order / 2 + 0.25) - x)

    yield f"j{order}_small", f"j{order}(r){power}, x = r^2", [near_zero(j, 1.5)]
    yield f"j{order}", f"j{order}(x)", around_roots(j, [[1.5, 4, 6.5, 8], [1.5, 3, 5.5, 8]][order])
    description = f"(y{order}(r) without its singular terms){power}, x = r^2"
    yield f"y{order}_small", description, [near_zero(regular, 0.5)]
    edges = [[0.5, 1.3, 2.8, 5.5, 8], [0.5, 0.9, 1.6, 3.6, 6.6, 8]][order]
    yield f"y{order}", f"y{order}(x)", around_roots(y, edges)
    real_part = Piece(lambda x: hankel(x).real, 0, 1 / 64, tolerance=4)
    yield f"hankel_p{order}", f"Hankel's P{order}(a), x = 1 / a^2", [real_part]
    imaginary = Piece(lambda x: hankel(x).imag / mp.sqrt(x), 0, 1 / 64, lambda x: x**-0.5, 4)
    yield f"hankel_q{order}", f"a times Hankel's Q{order}(a), x = 1 / a^2", [imaginary]
    yield f"i{order}_small", f"i{order}(r){power}, x = r^2", [near_zero(i, 4)]
    scaled = cache(lambda t: i(1 / t) * mp.exp(-1 / t) / mp.sqrt(t))
    pieces = [Piece(scaled, *ends, centred=True) for ends in [(0.0013, 0.1), (0.1, 0.25)]]
    yield f"i{order}_large", f"i{order}(a) sqrt(a) / exp(a), x = 1 / a", pieces


def definition(real: Format, polynomial: Polynomial) -> str:
    name, description, pieces = polynomial
    lines = [
        f"// {description}, for x from {float(pieces[0].low):.4g} to {float(pieces[-1].high):.4g}.",
        f"__HEDDLE_BOTH {real.name} {name}({real.name} x) {{",
    ]
    if any(piece.centred for piece in pieces):
        lines.append("__HEDDLE_UNFUSED")
    for piece in pieces:
        guard = "" if piece is pieces[-1] else f"if (x < {real.literal(piece.high)}) "
        lines.append(f"{guard}return {piece.expression(real)}")
    return "\n".join([*lines, "}\n"])


def constants(real: Format) -> str:
    """Each constant has a `_tail`, which is what rounding left out."""
    spare_bits = 8 if real is FLOAT else 11  # A short constant times any exponent is exact.
    values = {
        "ln2": real.split(mp.ln2),
        "short_ln2": real.split_down(mp.ln2, spare_bits),
        "log2_e": real.split(1 / mp.ln2),
        "log2_10": real.split(mp.log(10, 2)),
        "log10_2": real.split(mp.log10(2)),
        "short_log10_2": real.split_down(mp.log10(2), spare_bits),
        "log10_e": real.split(mp.log10(mp.e)),
        "half_pi": real.split(mp.pi / 2),
        "rsqrt_pi": real.split(1 / mp.sqrt(mp.pi)),
        "two_over_pi": real.split(2 / mp.pi),
        "sqrt2": real.split(mp.sqrt(2)),
        "twelfth": real.split(mp.one / 12),
        "log_sqrt_two_pi": real.split(mp.log(2 * mp.pi) / 2),
    }
    lines = [f"template <> struct constants<{real.name}> {{"]
    for name, (head, tail) in values.items():
        lines.append(
            f"static constexpr {real.name} {name} = {real.literal(head)}, "
            f"{name}_tail = {real.literal(tail)};"
        )
    rest = mp.pi / 2
    for name in ("first", "second", "third"):
        part, rest = real.split_down(rest)
        lines.append(f"static constexpr {real.name} half_pi_{name} = {real.literal(part)};")
    if real is DOUBLE:
        lines.append(f"static constexpr unsigned long long pi_bits = {int(mp.pi * 2**62):#x};")
    return "\n".join([*lines, "};\n"])


def two_over_pi_bits() -> str:
    count = 20
    with mp.workprec(64 * count + 64):
        bits = int(mp.ldexp(2 / mp.pi, 64 * (count - 1)))
    words = ", ".join(f"{bits >> 64 * i & 2**64 - 1:#018x}" for i in reversed(range(count)))
    return (
        "// The bits of 2/pi, after a word of zeros for its integer part.\n"
        "__HEDDLE_BOTH const unsigned long long *two_over_pi_bits() {\n"
        f"static const unsigned long long words[] = {{{words}}};\nreturn words;\n}}\n"
    )


def write(name: str, parts: list[str], includes: str = "") -> None:
    guard = f"HEDDLE_MATH_{name.upper()}_H"
    path = FOLDER / f"{name}.h"
    path.write_text(
        "// Written by tools/math_coefficients.py; do not edit.\n"
        f"#ifndef {guard}\n#define {guard}\n\n{includes}namespace __heddle {{\n\n"
        + "\n".join(parts)
        + "\n} // namespace __heddle\n\n#endif\n"
    )
    subprocess.run(["clang-format-22", "-i", path], check=True)


def write_polynomials(name: str, polynomials: list[tuple[Format, Polynomial]]) -> None:
    definitions = [definition(*polynomial) for polynomial in polynomials]
    parts = ["namespace polynomial {\n", *definitions, "} // namespace polynomial\n"]
    write(name, parts, "#include <heddle/math/primitives.h>\n\n")


def main() -> None:
    formats = [FLOAT, DOUBLE]
    declaration = "template <class Real> struct constants;\n"
    write("constants", [declaration, *map(constants, formats), two_over_pi_bits()])
    write_polynomials("elementary_polynomials", [(f, p) for f in formats for p in elementary(f)])
    special = [(f, p) for f in formats for p in [*error_functions(f), *gamma_functions(f)]]
    special += [(DOUBLE, p) for order in (0, 1) for p in bessel_functions(order)]
    write_polynomials("special_polynomials", special)


if __name__ == "__main__":
    main()
