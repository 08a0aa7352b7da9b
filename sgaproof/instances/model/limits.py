"""Exact limits of formulas in the index, from the growth of their parts."""

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from sgaproof.instances.deciding import shown
from sgaproof.instances.model.valuation import ANY
from sgaproof.kernel.syntax import all_of, implies
from sgaproof.kernel.terms import Term, subterms
from sgaproof.search.refute.local_search import as_ratio
from sgaproof.semantics import algebraic as real
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Real, Undecided, fraction
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.operations import DISCONTINUOUS, PIECEWISE, apply, cases_of
from sgaproof.semantics.scalars import ONE, STATE, ZERO, Scalar, symbols_in


class Growth(NamedTuple):
    """A sequence is asymptotic to factor * rate**k * k**order * log(k)**logs, or is 0 for good."""

    factor: Real
    rate: Fraction = ONE
    order: Fraction = ZERO
    logs: Fraction = ZERO

    @property
    def speed(self) -> tuple[Fraction, ...]:
        return self[1:] if real.sign(self.factor) else (ZERO,)


STEADY, HARMONIC = Growth(ONE).speed, Growth(ONE, order=-ONE, logs=-ONE).speed


class Unbounded(Exception):
    def __init__(self, upward: bool) -> None:
        self.upward = upward


def is_summable(term: Term) -> bool:
    if needs(term) and not shown(implies(ANY >= 0, all_of(needs(term)))):
        raise Undecided("a term of a series is not shown to be defined")
    return _growth(term).speed < HARMONIC


def along(frame: Frame, x: Scalar, limits: dict[Value, Value]) -> Scalar:
    """The limit of a formula in the index, and in some symbols that have limits."""
    if not isinstance(x, Term):
        return x
    if x.variables <= limits.keys() and not any(t.op in DISCONTINUOUS for t in subterms(x)):
        return frame.binding(limits)(x)  # type: ignore[no-any-return]
    try:
        parts = {m: at_infinity(c) for m, c in scalars.coefficients(x, limits).items()}
    except Unbounded:
        raise Undecided("a mean stands beside a term that grows") from None
    return scalars.add(reduce(scalars.times, [limits[z] for z in m], c) for m, c in parts.items())


def at_infinity(x: Scalar) -> Scalar:
    if not isinstance(x, Term) or not (ANY in x.variables or symbols_in(x, STATE)):
        return x
    growth = _growth(x)
    if growth.speed > STEADY:
        raise Unbounded(real.sign(growth.factor) > 0)
    return growth.factor if growth.speed == STEADY else ZERO


def _growth(x: Scalar) -> Growth:
    if not isinstance(x, Term) or not x.variables:
        return Growth(Evaluation({}).scalar(x) if isinstance(x, Term) else x)
    if x.variables != {ANY}:
        raise Undecided("a sequence is not a formula in its index")
    if all(part.op in ("var", "number", "add", "neg", "mul", "div", "pow") for part in subterms(x)):
        top, bottom = _ratio(x)
        leading = fraction(top.leading_coefficient() / bottom.leading_coefficient())
        return Growth(leading, order=Fraction(top.degree() - bottom.degree()))
    if x.op in PIECEWISE:
        condition, if_so, if_not = cases_of(x)
        return _growth(if_so if _in_the_end(condition) else if_not)
    first, *others = map(_growth, x.args)
    match x.op:
        case "add":
            speed = max(part.speed for part in (first, *others))
            fastest = [part for part in (first, *others) if part.speed == speed]
            factor = reduce(real.add, (part.factor for part in fastest))
            if speed == (ZERO,) or real.sign(factor):
                return fastest[0]._replace(factor=factor)
        case "neg":
            return first._replace(factor=real.negate(first.factor))
        case "mul":
            return _times(first, others[0])
        case "div":
            return _times(first, _raised(others[0], -ONE))
        case "pow" | "root":
            return _raised(first, Fraction(x.data) if x.op == "pow" else Fraction(1, x.data))
        case "log" if first.rate == 1 and first.order and real.sign(first.factor) > 0:
            return Growth(first.order, logs=ONE)
        case "power" if isinstance(first.factor, Fraction) and not x.args[0].variables:
            line = scalars.coefficients(x.args[1], [ANY])
            slope, offset = line.pop((ANY,), ZERO), line.pop((), ZERO)
            rate, factor = (apply("power", first.factor, n) for n in (slope, offset))
            if first.factor > 0 and not line and isinstance(rate, Fraction):
                return Growth(factor, rate)
        case "power" if not x.args[1].variables and isinstance(others[0].factor, Fraction):
            return _raised(first, others[0].factor)
    raise Undecided("the growth of a sequence is not known")


def _in_the_end(condition: Term) -> bool:
    if condition.op not in ("lt", "le", "eq", "ne"):
        raise Undecided("a sequence goes by cases")
    lead = _growth(condition.args[1] - condition.args[0]).factor
    return scalars.compare(condition.op, ZERO, lead) is True


def _times(a: Growth, b: Growth) -> Growth:
    factor = real.multiply(a.factor, b.factor)
    return Growth(factor, a.rate * b.rate, a.order + b.order, a.logs + b.logs)


def _raised(a: Growth, exponent: Fraction) -> Growth:
    sign = real.sign(a.factor)
    if (sign == 0 and exponent <= 0) or (sign < 0 and exponent.denominator > 1):
        raise Undecided("a sequence is undefined at large indices")
    if sign == 0:
        return a
    size = apply("power", apply("abs", a.factor), exponent)
    rate = apply("power", a.rate, exponent)
    if not isinstance(rate, Fraction):
        raise Undecided("a geometric rate is not rational")
    factor = real.negate(size) if sign < 0 and exponent.numerator % 2 else size
    return Growth(factor, rate, a.order * exponent, a.logs * exponent)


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
