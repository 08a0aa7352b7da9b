"""A comparison that is a polynomial in one variable, once the others have rational values.

Most conditions on a case are such. Their roots and signs then cost little.
"""

from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly

from sgaproof.kernel.facts import SIGNS
from sgaproof.kernel.normal import gap, normal
from sgaproof.kernel.polynomials import Monomial
from sgaproof.kernel.signature import COMPARISONS, SCALARS
from sgaproof.kernel.terms import Term
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import BITS, Real, real_roots
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.exact import Evaluation

MAX_DEGREE = 40

Summands = list[tuple[int, fmpq, Monomial]]  # the power of the variable, a number and the rest


class Slice(NamedTuple):
    """The comparison of 0 with a polynomial."""

    op: str
    polynomial: fmpq_poly

    def holds(self, value: Real) -> bool:
        """Whether it is known for certain to hold."""
        p = self.polynomial
        there: Any
        if isinstance(value, Fraction):
            there = p(_flint(value))
        elif value.polynomial and (p % fmpq_poly(list(value.polynomial))).is_zero():
            there = fmpq(0)
        else:
            with ctx.workprec(BITS):
                there = arb_poly(p)(arb(_flint(value.low)).union(arb(_flint(value.high))))
            if there.contains(0):
                return False
        return (there > 0) - (there < 0) in SIGNS[self.op]

    def roots(self) -> list[Real]:
        coefficients = list(map(int, self.polynomial.numer().coeffs()))
        if len(coefficients) == 2:
            return [Fraction(-coefficients[0], coefficients[1])]
        return real_roots(coefficients) if coefficients[1:] else []


class Slicer:
    """Cuts conditions along a variable `x`, with the others at the values that `here` has."""

    def __init__(self, x: Term, here: Evaluation) -> None:
        self.x, self.here, self.atoms = x, here, dict[Term, fmpq]()

    def __call__(self, condition: Term) -> Slice | None:
        if (found := _summands(condition, self.x)) is None:
            return None
        summands, atoms = found
        for atom in atoms:
            if atom not in self.atoms:
                try:
                    value = self.here(atom)
                except scalars.OPEN:
                    return None
                if not isinstance(value, Fraction):
                    return None
                self.atoms[atom] = _flint(value)
        coefficients = [fmpq(0)] * (1 + max(power for power, *_ in summands))
        for power, c, rest in summands:
            coefficients[power] += prod(map(self.atoms.__getitem__, rest), start=c)
        return Slice(condition.op, fmpq_poly(coefficients))


def _flint(x: Fraction) -> fmpq:
    return fmpq(x.numerator, x.denominator)


@lru_cache(maxsize=1 << 14)
def _summands(condition: Term, x: Term) -> tuple[Summands, set[Term]] | None:
    """Those of its gap, and the other atoms in them, if nothing undefined can have cancelled."""
    if condition.op not in COMPARISONS or condition.args[0].sort not in SCALARS:
        return None
    try:
        polynomial = normal(gap(condition))
    except scalars.OPEN:
        return None
    atoms = polynomial.atoms() - {x}
    kept = {need for atom in atoms for need in needs(atom)}
    lost = (need for need in needs(condition) if need.variables and need not in kept)
    if any(x in atom.variables for atom in atoms) or next(lost, None) is not None:
        return None
    products = polynomial.coefficients.items()
    summands = [(m.count(x), c, tuple(a for a in m if a is not x)) for m, c in products]
    return (summands, atoms) if summands and max(s[0] for s in summands) <= MAX_DEGREE else None
