"""Near-minimax polynomials whose coefficients are floating-point numbers."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeAlias

from mpmath import mp

Number: TypeAlias = Any  # mpmath's numbers have no annotations
Function: TypeAlias = Callable[[Number], Number]

mp.dps = 150
NODES = 160
REWEIGHTINGS = 8
LONGEST = 40

# A double this short fits inside a GPU instruction; any other costs two more instructions to load.
IMMEDIATE_BITS = 21


@dataclass(frozen=True)
class Fit:
    """Coefficients from the constant term up, and the largest weighted error at the nodes."""

    coefficients: list[Number]
    error: Number


def round_to(value: Number, bits: int) -> Number:
    """The nearest number with this many significant bits."""
    with mp.workprec(bits):
        return +mp.mpf(value)


class Problem:
    """Minimise |weight(x) * (polynomial(x) - function(x))| on an interval."""

    def __init__(self, function: Function, weight: Function, low: Number, high: Number) -> None:
        angles = [mp.pi * (i + 0.5) / NODES for i in range(NODES)]
        self.nodes = [(mp.mpf(low) + high + (high - low) * mp.cos(a)) / 2 for a in angles]
        self.values = [function(x) for x in self.nodes]
        self.weights = [abs(weight(x)) for x in self.nodes]

    def errors(self, coefficients: Sequence[Number]) -> list[Number]:
        descending = list(reversed(coefficients))
        return [
            abs(weight * (mp.polyval(descending, x) - value))
            for x, value, weight in zip(self.nodes, self.values, self.weights, strict=True)
        ]

    def least_squares(self, emphasis: Sequence[Number], length: int, bits: int) -> list[Number]:
        """Rounds each coefficient during back-substitution, lowest first, so that the later ones
        make up for the rounding of the earlier ones."""
        terms = [e * w * w for e, w in zip(emphasis, self.weights, strict=True)]
        moments, projections = [], []
        for _ in range(2 * length - 1):
            moments.append(mp.fsum(terms))
            projections.append(mp.fdot(terms, self.values))
            terms = [term * x for term, x in zip(terms, self.nodes, strict=True)]
        rows = [moments[i : i + length] + [projections[i]] for i in range(length)]
        for pivot in reversed(range(length)):
            for i in range(pivot):
                factor = rows[i][pivot] / rows[pivot][pivot]
                rows[i] = [a - factor * b for a, b in zip(rows[i], rows[pivot], strict=True)]
        coefficients: list[Number] = []
        for i, row in enumerate(rows):
            coefficients.append(round_to((row[-1] - mp.fdot(row[:i], coefficients)) / row[i], bits))
        return coefficients

    def solve(self, length: int, bits: int, rounds: int) -> Fit:
        """Lawson's algorithm: least squares, with growing emphasis where the error is largest."""
        emphasis = [mp.one] * NODES
        fits = []
        for _ in range(rounds):
            exact = self.errors(self.least_squares(emphasis, length, mp.prec))
            rounded = self.least_squares(emphasis, length, bits)
            fits.append(Fit(rounded, max(self.errors(rounded))))
            emphasis = [e * error for e, error in zip(emphasis, exact, strict=True)]
        return min(fits, key=lambda fit: fit.error)

    def without(self, coefficient: Number, power: int) -> "Problem":
        """What is left to fit once one term is chosen."""
        rest = copy(self)
        rest.values = [
            value - coefficient * x**power for x, value in zip(self.nodes, self.values, strict=True)
        ]
        return rest

    def solve_with_short_terms(self, length: int, bits: int, tolerance: Number) -> Fit:
        """Makes as many of the last coefficients short as the tolerance allows."""
        fit = self.solve(length, bits, REWEIGHTINGS)
        if bits <= 24 or length == 1 or fit.error > tolerance:
            return fit
        last = round_to(fit.coefficients[-1], IMMEDIATE_BITS)
        rest = self.without(last, length - 1).solve_with_short_terms(length - 1, bits, tolerance)
        return Fit([*rest.coefficients, last], rest.error) if rest.error < tolerance else fit

    def shortest(self, tolerance: Number, bits: int) -> Fit:
        """The shortest polynomial that is within the tolerance before it is rounded."""
        for length in range(2, LONGEST):
            rough = max(self.errors(self.least_squares([mp.one] * NODES, length, mp.prec)))
            if rough < 3 * tolerance and self.solve(length, mp.prec, 3).error < tolerance:
                return self.solve_with_short_terms(length, bits, tolerance / 2)
        raise ValueError(f"no polynomial of under {LONGEST} terms is within the tolerance")
