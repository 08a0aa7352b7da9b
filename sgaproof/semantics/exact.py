"""The exact value of a term, or the truth of a formula, at a point."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from math import ceil
from typing import TypeAlias

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.semantics import algebraic as real
from sgaproof.semantics.algebraic import Real, Undecided

Value: TypeAlias = Real | tuple[Real, ...]
Point: TypeAlias = dict[Term, Value]

MAX_BITS = 200_000


class Undefined(Exception):
    """A denominator vanishes, or a root, a logarithm or a power is outside its domain."""

    def __init__(self, term: Term) -> None:
        self.term = term


class Evaluation:
    """Values at one point. Each method may raise `Undefined` or `Undecided`."""

    def __init__(self, point: Mapping[Term, Value]) -> None:
        self.values = dict(point)
        self.dimension = max((len(v) for v in point.values() if isinstance(v, tuple)), default=1)

    def value(self, term: Term) -> Value:
        if term not in self.values:
            self.values[term] = self._vector(term) if term.sort == VECTOR else self._scalar(term)
        return self.values[term]

    def scalar(self, term: Term) -> Real:
        value = self.value(term)
        assert not isinstance(value, tuple)
        return value

    def vector(self, term: Term) -> tuple[Real, ...]:
        value = self.value(term)
        assert isinstance(value, tuple)
        return value

    def holds(self, formula: Term) -> bool:
        """One true case settles a disjunction and one false part a conjunction, come what may."""
        args = formula.args
        match formula.op:
            case "not":
                return not self.holds(args[0])
            case "implies":
                return self.holds(~args[0] | args[1])
            case "and" | "or":
                decisive, failure = formula.op == "or", None
                for part in args:
                    try:
                        if self.holds(part) == decisive:
                            return decisive
                    except (Undefined, Undecided) as error:
                        failure = error
                if failure:
                    raise failure
                return not decisive
            case "lt" | "le" | "eq" | "ne":
                gap = self.value(args[1] - args[0])
                sign = any(map(real.sign, gap)) if isinstance(gap, tuple) else real.sign(gap)
                return {"lt": sign > 0, "le": sign >= 0, "eq": not sign, "ne": sign != 0}[
                    formula.op
                ]
        raise Undecided

    def _vector(self, term: Term) -> tuple[Real, ...]:
        match term.op, term.args:
            case "null", _:
                return (Fraction(0),) * self.dimension
            case "add", parts:
                return tuple(map(_sum, zip(*map(self.vector, parts), strict=True)))
            case "neg", [v]:
                return tuple(map(real.negate, self.vector(v)))
            case "mul", [c, v]:
                return tuple(real.multiply(self.scalar(c), x) for x in self.vector(v))
            case "div", [v, _]:
                return tuple(real.multiply(self._reciprocal(term), x) for x in self.vector(v))
            case "if", [condition, u, v]:
                return self.vector(u if self.holds(condition) else v)
        raise Undecided

    def _scalar(self, term: Term) -> Real:
        match term.op, term.args:
            case "number", _:
                return Fraction(term.data)
            case "add", parts:
                return _sum(map(self.scalar, parts))
            case "neg", [x]:
                return real.negate(self.scalar(x))
            case "mul", [x, y]:
                return real.multiply(self.scalar(x), self.scalar(y))
            case "div", [x, _]:
                return real.multiply(self.scalar(x), self._reciprocal(term))
            case "pow", [x] if x.op == "norm" and term.data % 2 == 0:
                return _raise_to(self._dot(x.args[0], x.args[0]), term.data // 2)
            case "pow", [x]:
                return _raise_to(self.scalar(x), term.data)
            case "root", _:
                return real.root(self._argument(term, least_sign=0), term.data)
            case "abs", [x]:
                return self.scalar(x if self.holds(0 <= x) else -x)
            case "min", parts:
                return self.scalar(reduce(lambda x, y: x if self.holds(x <= y) else y, parts))
            case "max", parts:
                return self.scalar(reduce(lambda x, y: y if self.holds(x <= y) else x, parts))
            case "if", [condition, x, y]:
                return self.scalar(x if self.holds(condition) else y)
            case "dot", [u, v]:
                return self._dot(u, v)
            case "norm", [v]:
                return real.root(self._dot(v, v), 2)
            case "ceil", [x]:
                return _ceil(self.scalar(x))
            case "exp", [x]:
                return real.exp(self.scalar(x))
            case "log", _:
                return real.log(self._argument(term, least_sign=1))
            case "power", [_, y]:
                return _power(self._argument(term, least_sign=1), self.scalar(y))
        raise Undecided

    def _dot(self, u: Term, v: Term) -> Real:
        return _sum(map(real.multiply, self.vector(u), self.vector(v)))

    def _reciprocal(self, quotient: Term) -> Real:
        denominator = self.scalar(quotient.args[1])
        if not real.sign(denominator):
            raise Undefined(quotient)
        return real.invert(denominator)

    def _argument(self, term: Term, least_sign: int) -> Real:
        argument = self.scalar(term.args[0])
        if real.sign(argument) < least_sign:
            raise Undefined(term)
        return argument


def satisfies(point: Mapping[Term, Value], formulas: Iterable[Term]) -> bool:
    """Whether each formula is known for certain to hold at the point."""
    try:
        return all(map(Evaluation(point).holds, formulas))
    except (Undefined, Undecided):
        return False


def _sum(values: Iterable[Real]) -> Real:
    return reduce(real.add, values)


def _ceil(x: Real) -> Fraction:
    low, high = (x, x) if isinstance(x, Fraction) else (x.low, x.high)
    if ceil(low) != ceil(high):
        raise Undecided
    return Fraction(ceil(low))


def _raise_to(x: Real, n: int) -> Real:
    if isinstance(x, Fraction) and n * (x.numerator * x.denominator).bit_length() > MAX_BITS:
        raise Undecided
    return real.raise_to(x, n)


def _power(base: Real, exponent: Real) -> Real:
    if isinstance(exponent, Fraction) and abs(exponent.numerator) * exponent.denominator <= 256:
        value = _raise_to(real.root(base, exponent.denominator), abs(exponent.numerator))
        return value if exponent >= 0 else real.invert(value)
    return real.exp(real.multiply(exponent, real.log(base)))
