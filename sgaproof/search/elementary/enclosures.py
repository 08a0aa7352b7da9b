"""Rational bounds on exp(c), log(c) and powers of numbers, by halving c and squaring again."""

from fractions import Fraction
from math import ceil, floor, isfinite

from sgaproof.kernel.syntax import exp, implies
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.elementary import lemmas
from sgaproof.search.elementary.deduction import Deduction, lemma, shown
from sgaproof.search.elementary.graph import Point, has
from sgaproof.semantics import floating

LARGEST = 256  # exponent


def _between(a: Term | Fraction, x: Term, b: Term | Fraction) -> Term:
    return (as_term(a) <= x) & (x <= b)


@lemma
def _near_zero(x: Term, a: Term, b: Term) -> Theorem:
    claim = implies(a <= 1 + x, x < 1, 1 <= b * (1 - x), _between(a, exp(x), b))
    return shown(claim, lemmas.above_one_plus(x), lemmas.above_tangent(x, 0), lemmas.origin())


@lemma
def _doubled(x: Term, a: Term, b: Term, c: Term, d: Term) -> Theorem:
    conditions = 0 <= a, a <= exp(x), exp(x) <= b, c <= a**2, b**2 <= d
    return shown(implies(*conditions, _between(c, exp(2 * x), d)), lemmas.addition(x, x))


def _rounded(low: Fraction, high: Fraction, digits: int) -> tuple[Fraction, Fraction]:
    """A wider interval, whose ends have about so many significant digits."""
    unit = Fraction(10) ** (len(str(low.numerator)) - len(str(low.denominator)) - digits)
    return floor(low / unit) * unit, ceil(high / unit) * unit


def _of_exp(found: Deduction, c: Fraction, digits: int) -> tuple[Fraction, Fraction]:
    """Find `low <= exp(c) <= high`."""
    halvings = (ceil(c**2 + 1) * 10 ** (digits + 1)).bit_length()
    x, exact = c / 2**halvings, 2 * digits + 8
    low, high = _rounded(1 + x, 1 / (1 - x), exact)
    found.apply(_near_zero(x, low, high))
    for left in reversed(range(halvings)):
        wider = _rounded(low**2, high**2, exact if left else digits)
        found.apply(_doubled(x, low, high, *wider))
        x, (low, high) = 2 * x, wider
    return low, high


def enclose(found: Deduction, point: Point, digits: int) -> None:
    """Bound a point that has no variable. The constants within it must have been bounded."""
    size = float(floating.value(point.log, {}))
    if not isfinite(size) or abs(size) > LARGEST:
        return
    by_value = not has(point.value, "exp", "power") or point.log.op == "log"
    step = Fraction(1, 10**digits)
    ends = [floor(Fraction(size) / step - 1) * step, ceil(Fraction(size) / step + 1) * step]
    for c, above in zip(
        [point.log.data] * 2 if point.log.op == "number" else ends, (0, 1), strict=True
    ):
        bounds, anchor = _of_exp(found, c, digits + by_value), exp(c)
        pair = [point, Point(as_term(c), anchor)]
        (x, u), (y, v) = pair if above else pair[::-1]
        order = found.apply(lemmas.ordered(x, u, y, v))
        premises = [*order, as_term(bounds[0]) <= anchor, anchor <= bounds[1]]
        if by_value:
            near = u <= bounds[0] if above else bounds[1] <= v
            condition, claim = near, x <= y
        else:
            condition, claim = x <= y, u <= bounds[1] if above else bounds[0] <= v
        if found.holds(condition) and found.conclude(claim, condition, *premises):
            found.learn(claim)
