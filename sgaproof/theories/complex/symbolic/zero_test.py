"""An exact test that an expression vanishes wherever it is defined. It may fail to tell.

An expression becomes a polynomial with rational coefficients and exponents. Its generators are the
symbols, j, the values of functions, and bases: what is raised to a power, and long sums that are
factors. A base is multiplied out only if the terms that hold it do not cancel without that.
"""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import reduce
from typing import Any

import sympy
from flint import fmpq
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from sgaproof.theories.complex.symbolic.elimination import UNIT, Elimination, Monomial, Polynomial

MAX_PRODUCTS = 3_000_000  # of two terms, in all the tests on a cost of up to 10 variables
_SHORT = 4  # the terms of a sum that is multiplied out at once
_COMPARISONS = 4  # the most that are split into cases
_ONE: Polynomial = {frozenset(): fmpq(1)}


class _TooLarge(Exception):
    pass


def _sum(polynomials: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for polynomial in polynomials:
        for monomial, c in polynomial.items():
            total[monomial] = total[monomial] + c if monomial in total else c
    return {monomial: c for monomial, c in total.items() if c}


def _minus(p: Polynomial, q: Polynomial) -> Polynomial:
    return _sum([p, {monomial: -c for monomial, c in q.items()}])


def _power_of(generator: int, exponent: Any) -> Polynomial:
    whole = fmpq(exponent).q == 1
    return {frozenset({(generator, int(exponent) if whole else exponent)}): fmpq(1)}


class ZeroTest:
    def __init__(self, size: int = 1) -> None:
        self.limit = MAX_PRODUCTS * max(1, size / 10) ** 2  # as the entries of a Hessian grow
        self.numbers: dict[Hashable, int] = {sympy.I: UNIT}
        self.values: dict[int, Polynomial] = {}  # of the bases, each in earlier generators
        self.exponentials: dict[Monomial, int] = {}  # the base that is exp of a log, or of j arg
        self.polynomials: dict[Any, Polynomial] = {}
        self.factors: dict[Any, Polynomial] = {}
        # The long sums in echelon form: a row's number, its terms, and the same in bases.
        self.pivots: dict[Monomial, tuple[int, Polynomial, Polynomial]] = {}
        self.products, self.has_cases = 0.0, False

    def __call__(self, *terms: tuple[Any, Any]) -> bool:
        """Whether the sum of some terms, each a product of two expressions, is shown to be zero."""
        try:
            total = _sum(self.times(*map(self.polynomial, term)) for term in terms)
            return self.vanishes(total) or (self.has_cases and self.by_cases(terms))
        except _TooLarge:
            return False

    def by_cases(self, terms: Iterable[tuple[Any, Any]]) -> bool:
        """The same, where one comparison in the terms holds and where it fails."""
        whole = sympy.Tuple(*terms)
        comparisons = [*sympy.ordered(whole.atoms(sympy.Rel))]
        if not 0 < len(comparisons) <= _COMPARISONS:
            return False
        with suppress(TypeError):  # another comparison is undefined in one of the cases
            return all(
                self(*whole.xreplace({comparisons[0]: v})) for v in (sympy.true, sympy.false)
            )
        return False

    def vanishes(self, p: Polynomial) -> bool:
        values, unread = dict[int, Polynomial](), [p]
        while unread:
            bases = {g for monomial in unread.pop() for g, _ in monomial} & self.values.keys()
            unread += [values.setdefault(g, self.values[g]) for g in bases - values.keys()]
        return Elimination(p, values, self.spend).vanishes() if values else not p

    def spend(self, products: float) -> None:
        self.products += products
        if self.products > self.limit:
            raise _TooLarge

    def times(self, p: Polynomial, q: Polynomial) -> Polynomial:
        self.spend(len(p) * len(q))
        product: Polynomial = {}
        for m, a in p.items():
            left = dict(m)
            for n, b in q.items():
                exponents, c = left.copy(), a * b
                for g, e in n:
                    if total := exponents.pop(g, 0) + e:
                        exponents[g] = total
                if exponents.get(UNIT) == 2:
                    c = -c
                    del exponents[UNIT]
                monomial = frozenset(exponents.items())
                product[monomial] = product[monomial] + c if monomial in product else c
        return {monomial: c for monomial, c in product.items() if c}

    def generator(self, kind: Hashable, *arguments: Polynomial) -> int:
        key = (kind, *(frozenset(p.items()) for p in arguments)) if arguments else kind
        return self.numbers.setdefault(key, len(self.numbers))

    def base(self, value: Polynomial, kind: str = "base") -> int:
        self.values[generator := self.generator(kind, value)] = value
        return generator

    def polynomial(self, x: Any) -> Polynomial:
        if x not in self.polynomials:
            self.polynomials[x] = self.translated(x)
        return self.polynomials[x]

    def factor(self, x: Any) -> Polynomial:
        """A long sum is a short combination of earlier ones if it can be, and else a new base."""
        if len(p := self.polynomial(x)) <= _SHORT:
            return p
        if x not in self.factors:
            rest, earlier = p, Polynomial()
            while pivots := rest.keys() & self.pivots.keys():
                _, row, in_bases = self.pivots[pivot := min(pivots, key=self.pivots.__getitem__)]
                multiple: Polynomial = {frozenset(): rest[pivot] / row[pivot]}
                rest = _minus(rest, self.times(multiple, row))
                earlier = _sum([earlier, self.times(multiple, in_bases)])
            self.factors[x] = own = self.multiple(p) if rest or len(earlier) > _SHORT else earlier
            if rest:
                self.pivots[next(iter(rest))] = len(self.pivots), rest, _minus(own, earlier)
        return self.factors[x]

    def multiple(self, p: Polynomial) -> Polynomial:
        """A number times a base, which is the same for all multiples of a polynomial."""
        c = p[min(p, key=sorted)]
        base = self.base({monomial: a / c for monomial, a in p.items()})
        return dict.fromkeys(_power_of(base, 1), c)

    def translated(self, x: Any) -> Polynomial:
        match x:
            case sympy.Rational():
                return {frozenset(): fmpq(x.p, x.q)} if x else {}
            case sympy.Add():
                return _sum(map(self.polynomial, x.args))
            case sympy.Mul():
                return reduce(self.times, map(self.factor, x.args))
            case sympy.exp():
                return self.exp(self.polynomial(x.exp))
            case sympy.core.numbers.Exp1():
                return self.exp(_ONE)
            case sympy.Pow():
                return self.power(x.base, x.exp)
            case sympy.log():
                return self.log(x.args[0])
            case sympy.atan2():
                return self.angle(*x.args)
            case sympy.Abs():
                return self.power(x.args[0] ** 2, sympy.S.Half)
            case sympy.sign():
                return self.times(
                    self.polynomial(*x.args), self.power(x.args[0] ** 2, -sympy.S.Half)
                )
            case TrigonometricFunction() | HyperbolicFunction():
                return self.polynomial(x.rewrite(x.func, sympy.exp, deep=False))
            case sympy.Piecewise():
                self.has_cases = True
                return reduce(self.either, reversed(x.args), {})
            case sympy.Function():
                return _power_of(self.generator(x.func, *map(self.polynomial, x.args)), 1)
        return _power_of(self.generator(x), 1)

    def power(self, base: Any, exponent: Any) -> Polynomial:
        if not exponent.is_Rational:
            return self.exp(self.times(self.polynomial(exponent), self.log(base)))
        c = fmpq(exponent.p, exponent.q)
        if base.is_Symbol and exponent.is_Integer:
            return _power_of(self.generator(base), c)
        # SymPy writes sqrt(2)*sqrt(3) as sqrt(6).
        factors = sympy.factorint(base, 1000) if base.is_Integer and base > 0 else {base: 1}
        powers = (_power_of(self.base(self.factor(sympy.S(p))), c * n) for p, n in factors.items())
        return reduce(self.times, powers, _ONE)

    def exp(self, exponent: Polynomial) -> Polynomial:
        powers = (
            _power_of(self.exponentials.get(m) or self.generator(("exp", m)), c)
            for m, c in exponent.items()
        )
        return reduce(self.times, powers, _ONE)

    def log(self, x: Any) -> Polynomial:
        if x.is_Pow and x.base.is_nonnegative and x.exp.is_real:
            return self.times(self.polynomial(x.exp), self.log(x.base))
        [monomial] = logarithm = _power_of(self.generator("log", self.polynomial(x)), 1)
        self.exponentials[monomial] = self.base(self.factor(x))
        return logarithm

    def angle(self, y: Any, x: Any) -> Polynomial:
        angle = _power_of(self.generator("angle", self.polynomial(y), self.polynomial(x)), 1)
        [monomial] = self.times(angle, self.polynomial(sympy.I))
        phase = self.polynomial((x + sympy.I * y) / sympy.sqrt(x**2 + y**2))
        self.exponentials[monomial] = self.base(phase, "phase")
        return angle

    def either(self, otherwise: Polynomial, piece: Any) -> Polynomial:
        value, condition = piece
        step = self.times(self.indicator(condition), _minus(self.polynomial(value), otherwise))
        return _sum([otherwise, step])

    def indicator(self, condition: Any) -> Polynomial:
        """1 where a condition holds, and 0 elsewhere."""
        match condition:
            case sympy.logic.boolalg.BooleanTrue():
                return _ONE
            case sympy.And():
                return reduce(self.times, map(self.indicator, condition.args))
            case sympy.Or() | sympy.Le() | sympy.Ge():
                return _minus(_ONE, self.indicator(sympy.Not(condition).to_nnf(simplify=False)))
            case sympy.Lt() | sympy.Gt():
                gap = self.polynomial(condition.gts - condition.lts)
                return _power_of(self.generator("positive", gap), 1)
        return _power_of(self.generator(condition), 1)
