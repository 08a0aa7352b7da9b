"""How a sequence behaves at large indices: a formula in the index, or a recursion's solution.

Every answer is rigorous. Where leading terms cancel or a constant depends on the start, a `Growth`
says that less is known, and a question that needs more is `Undecided`.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from sgaproof.instances.model.valuation import ANY
from sgaproof.kernel.terms import Term, subterms
from sgaproof.search.refute.local_search import as_ratio
from sgaproof.semantics import algebraic as real
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Real, Undecided, fraction
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.operations import PIECEWISE, apply, cases_of
from sgaproof.semantics.scalars import ONE, STATE, ZERO, Scalar, symbols_in


class Known(IntEnum):
    """How much is known of the factor of a `Growth`."""

    BOUND = 0  # the sequence is at most of this size
    SIGN = 1  # the true factor has the sign of this one
    FACTOR = 2


class Unbounded(Exception):
    def __init__(self, upward: bool) -> None:
        self.upward = upward


class Growth(NamedTuple):
    """A sequence is asymptotic to factor * rate**k * k**order * log(k)**logs, or is 0 for good."""

    factor: Real
    rate: Fraction = ONE
    order: Fraction = ZERO
    logs: Fraction = ZERO
    known: Known = Known.FACTOR

    @property
    def speed(self) -> tuple[Fraction, ...]:
        return (self.rate, self.order, self.logs) if real.sign(self.factor) else (ZERO,)

    @property
    def sign(self) -> int:
        """The sign of the sequence from some index on."""
        if self.known < Known.SIGN:
            raise Undecided("only a bound on the size of a sequence is known")
        return real.sign(self.factor)

    @property
    def limit(self) -> Real:
        """The limit; `Unbounded` if it is infinite."""
        if self.speed > STEADY:
            raise Unbounded(self.sign > 0)
        if self.speed == STEADY and self.known < Known.FACTOR:
            raise Undecided("a sequence is bounded, but its limit is not known")
        return self.factor if self.speed == STEADY else ZERO

    @property
    def is_bounded_above(self) -> bool:
        return self.speed <= STEADY or self.sign < 0

    @property
    def is_summable(self) -> bool:
        return self.speed < HARMONIC or not self.sign


STEADY, HARMONIC = Growth(ONE).speed, Growth(ONE, order=-ONE, logs=-ONE).speed


def at_infinity(x: Scalar) -> Scalar:
    """The limit of a formula in the index."""
    if not isinstance(x, Term) or not (ANY in x.variables or symbols_in(x, STATE)):
        return x
    return growth(x).limit


def growth(x: Scalar, given: Mapping[Term, Growth] = {}) -> Growth:
    """That of a formula in the index, and in symbols whose growth is `given`."""
    if not isinstance(x, Term) or not x.variables:
        return Growth(Evaluation({}).scalar(x) if isinstance(x, Term) else x)
    if x in given:
        return given[x]
    if not x.variables <= {ANY, *given}:
        raise Undecided("a sequence is not a formula in its index")
    if _is_rational(x):
        top, bottom = _ratio(x)
        leading = fraction(top.leading_coefficient() / bottom.leading_coefficient())
        return Growth(leading, order=Fraction(top.degree() - bottom.degree()))
    if x.op in PIECEWISE:
        condition, if_so, if_not = cases_of(x)
        return growth(if_so if in_the_end(condition, given) else if_not, given)
    first, *others = (growth(arg, given) for arg in x.args)
    match x.op:
        case "add":
            return total([first, *others])
        case "neg":
            return first._replace(factor=real.negate(first.factor))
        case "mul" | "div":
            return product(first, others[0] if x.op == "mul" else raised(others[0], -ONE))
        case "pow" | "root":
            return raised(first, Fraction(x.data) if x.op == "pow" else Fraction(1, x.data))
        case "log" if first.rate == 1 and first.order and first.sign > 0:
            return Growth(first.order, logs=ONE)
        case "power" if isinstance(first.factor, Fraction) and not x.args[0].variables:
            line = scalars.coefficients(x.args[1], [ANY])
            slope, offset = line.pop((ANY,), ZERO), line.pop((), ZERO)
            rate, factor = (apply("power", first.factor, n) for n in (slope, offset))
            plain = isinstance(rate, Fraction) and not isinstance(factor, Term)
            if first.factor > 0 and not line and plain:
                return Growth(factor, rate)
        case "power" if not x.args[1].variables and isinstance(others[0].factor, Fraction):
            return raised(first, others[0].factor)
    raise Undecided("the growth of a sequence is not known")


def in_the_end(condition: Term, given: Mapping[Term, Growth] = {}) -> bool:
    """Whether a comparison holds from some index on. If not, it fails from some index on."""
    if condition.op not in ("lt", "le", "eq", "ne"):
        raise Undecided("a sequence goes by cases")
    sign = growth(condition.args[1] - condition.args[0], given).sign
    return scalars.compare(condition.op, ZERO, Fraction(sign)) is True


def total(parts: Sequence[Growth]) -> Growth:
    speed = max((part.speed for part in parts), default=(ZERO,))
    if speed == (ZERO,):
        return Growth(ZERO)
    fastest = [part for part in parts if part.speed == speed]
    factor, known = reduce(real.add, (p.factor for p in fastest)), min(p.known for p in fastest)
    agree = known == Known.SIGN and len({part.sign for part in fastest}) == 1
    if agree or (known == Known.FACTOR and real.sign(factor)):
        return fastest[0]._replace(factor=factor, known=known)
    return fastest[0]._replace(factor=ONE, known=Known.BOUND)


def product(a: Growth, b: Growth) -> Growth:
    if not real.sign(factor := real.multiply(a.factor, b.factor)):
        return Growth(ZERO)
    known = min(a.known, b.known)
    return Growth(factor, a.rate * b.rate, a.order + b.order, a.logs + b.logs, known)


def raised(a: Growth, exponent: Fraction) -> Growth:
    sign = real.sign(a.factor) if exponent > 0 and exponent.denominator == 1 else a.sign
    if (sign == 0 and exponent <= 0) or (sign < 0 and exponent.denominator > 1):
        raise Undecided("a sequence is undefined at large indices")
    if sign == 0:
        return a
    size = apply("power", apply("abs", a.factor), exponent)
    rate = apply("power", a.rate, exponent)
    if not isinstance(rate, Fraction):
        raise Undecided("a geometric rate is not rational")
    factor = real.negate(size) if sign < 0 and exponent.numerator % 2 else size
    return Growth(factor, rate, a.order * exponent, a.logs * exponent, a.known)


def solution(gain: Scalar, forcing: Growth, nonnegative: bool = False) -> Growth:
    """That of every u with u(k + 1) = gain*u(k) + forcing, where the gain is rational in k."""
    if not isinstance(gain, Fraction) and not (isinstance(gain, Term) and _is_rational(gain)):
        raise Undecided("a step is not a rational function of the index")
    late = growth(gain)
    steady = late.limit if late.speed <= STEADY else None
    if not isinstance(steady, Fraction) or not -1 < steady <= 1 or forcing.speed[0] > 1:
        raise Undecided("a mean does not settle")
    if steady < 1 and forcing.speed[0] == 1:
        return product(forcing, Growth(1 / (1 - steady)))
    if steady < 1:
        return Growth(ONE, (1 + max(abs(steady), forcing.speed[0])) / 2, known=Known.BOUND)
    # The gain is 1 - c/k + O(1/k**2), so its products go as k**-c. Divided by them, u is a series.
    c: Fraction = growth(scalars.times(ANY, scalars.minus(ONE, gain))).limit  # type: ignore[assignment]
    terms = product(forcing, Growth(ONE, order=c))
    if terms.speed < HARMONIC:  # the sum of the series depends on the start
        positive = nonnegative and terms.known >= Known.SIGN and terms.sign > 0
        return Growth(ONE, order=-c, known=Known.SIGN if positive else Known.BOUND)
    if terms.order > -1:
        return product(forcing, Growth(1 / (terms.order + 1), order=ONE))
    if terms.logs > -1:
        return product(forcing, Growth(1 / (terms.logs + 1), order=ONE, logs=ONE))
    raise Undecided("the growth of a sequence is not known")


def _is_rational(x: Term) -> bool:
    arithmetic = ("var", "number", "add", "neg", "mul", "div", "pow")
    return x.variables <= {ANY} and all(part.op in arithmetic for part in subterms(x))


def _ratio(x: Term) -> tuple[fmpq_poly, fmpq_poly]:
    """The numerator and the denominator of a rational function of the index."""

    def polynomial(part: Term) -> fmpq_poly:
        if part is ANY:
            return fmpq_poly([0, 1])
        return fmpq_poly([fmpq(*Evaluation({})(part).as_integer_ratio())])

    denominators = (part.args[1] for part in subterms(x) if part.op == "div")
    if any(as_ratio(bottom, ANY, polynomial)[0].is_zero() for bottom in denominators):
        raise Undecided("a denominator vanishes")
    return as_ratio(x, ANY, polynomial)
