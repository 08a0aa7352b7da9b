"""The real and imaginary parts of an expression, in real symbols."""

import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from itertools import islice
from typing import Any, TypeAlias

import sympy
from sympy import Rational, S, cos, exp, log, pi, sin
from sympy.core.assumptions import assumptions, check_assumptions
from sympy.core.evalf import PrecisionExhausted
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.functions.elementary.trigonometric import TrigonometricFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from sgaproof.errors import InputError, LimitError
from sgaproof.theories.complex.symbolic.zero_test import ZeroTest

Pair: TypeAlias = tuple[Any, Any]
Variable = sympy.Symbol | sympy.Indexed | MatrixElement

_REAL = sympy.Dummy(real=True)

MAX_EXPONENT = 100
POINTS = 60  # at which a sign is tried
SECONDS = 2  # for a proof that the argument of a log or a root is not negative


def value_at(x: Any, point: Mapping[Any, Any]) -> Any:
    """A real number that more digits do not change; None if it is undefined or may be 0."""
    with suppress(PrecisionExhausted, OverflowError, TypeError, ValueError):
        exact = S(x.xreplace(point))
        rough, fine = (exact.evalf(digits, strict=True) for digits in (20, 200))
        if exact == 0 or (fine.is_Float and abs(rough - fine) < abs(fine) / 10**15):
            return rough
    return None


class Cartesian:
    """Gives the parts of expressions, from those of the variables, with principal values."""

    def __init__(self, variables: Mapping[Any, Pair]) -> None:
        self.symbols = dict(variables)  # it gains each parameter that is met
        self.known: dict[Any, Pair] = dict(variables)
        self.signs: dict[Any, bool] = {}
        self.suspects: list[dict[Any, Any]] = []  # where a log or a root may not be real
        self.is_zero = ZeroTest(len(variables))

    def __call__(self, z: Any) -> Pair:
        if z not in self.known:
            self.known[z] = self.parts(z)
        return self.known[z]

    def reduced(self, z: Any) -> Pair:
        """The parts, with 0 for an imaginary part that can be shown to vanish."""
        a, b = self(z)
        if b != 0 and self.is_zero((S.One, b)):
            self.known[z] = a, S.Zero
        return self.known[z]

    def real(self, x: Any, place: Any) -> Any:
        a, b = self.reduced(x)
        if b != 0:
            raise InputError(f"in {place}, {x} must be real, and is not shown to be")
        return a

    def parts(self, z: Any) -> Pair:
        if isinstance(z, Variable):
            return self.parameter(z)
        if z.is_Atom:
            return (S.Zero, S.One) if z is sympy.I else (z, S.Zero)
        match z:
            case sympy.Add():
                real, imaginary = zip(*map(self, z.args), strict=True)
                return sympy.Add(*real), sympy.Add(*imaginary)
            case sympy.Mul():
                return self.product(z.args)
            case sympy.Pow():
                return self.power(z)
            case sympy.Piecewise():
                pieces = [(self.reduced(value), self.condition(case)) for value, case in z.args]
                real, imaginary = (sympy.Piecewise(*((v[k], c) for v, c in pieces)) for k in (0, 1))
                return real, imaginary
            case sympy.atan2():
                return sympy.atan2(*(self.real(x, z) for x in z.args)), S.Zero
            case sympy.Function() if len(z.args) == 1:
                return self.function(z, *self.reduced(z.args[0]))
        raise InputError(f"J holds {z.func.__name__}, which cannot be differentiated here: {z}")

    def product(self, factors: tuple[Any, ...]) -> Pair:
        """A factor times its conjugate is taken first, so that it shows as a sum of squares."""
        powers = [f.args if f.is_Pow and f.exp.is_integer else (f, S.One) for f in factors]
        pairs = []
        while powers:
            base, n = powers.pop()
            if self(base)[1] != 0 and (twin := (sympy.conjugate(base), n)) in powers:
                powers.remove(twin)
                base, n = sympy.Abs(base, evaluate=False), 2 * n
            pairs.append(self(sympy.Pow(base, n, evaluate=False) if n != 1 else base))
        a, b = reduce(_times, (pair for pair in pairs if pair[1] != 0), (S.One, S.Zero))
        real = [a for a, b in pairs if b == 0]
        return sympy.Mul(*real, a), sympy.Mul(*real, b)

    def parameter(self, p: Any) -> Pair:
        if p.is_extended_real:
            facts = assumptions(p) | {"real": True}
            parts = (p if p.is_Symbol and p.is_real else sympy.Dummy(**facts)), S.Zero
        else:
            parts = (S.Zero if p.is_imaginary else sympy.Dummy(real=True)), sympy.Dummy(real=True)
        self.symbols[p] = parts
        return parts

    def with_parameters(self, x: Any) -> Any:
        """An expression in real symbols, with `re(p)` and `im(p)` for those of a parameter p."""
        names = {
            part: which(p)
            for p, parts in self.symbols.items()
            for part, which in zip(parts, (sympy.re, sympy.im), strict=True)
            if part.is_Dummy
        }
        return x.xreplace(names) if names else x

    def condition(self, case: Any) -> Any:
        if isinstance(case, sympy.Eq | sympy.Ne):
            return case.func(self.modulus(*self.reduced(case.lhs - case.rhs)), 0)
        if case.is_Relational:
            return case.func(*(self.real(side, case) for side in case.args))
        if case.is_Symbol:
            raise InputError(f"a condition in J must be a comparison, and {case} is not")
        return case.func(*map(self.condition, case.args)) if case.args else case

    def function(self, z: Any, a: Any, b: Any) -> Pair:
        match z:
            case sympy.conjugate():
                return a, -b
            case sympy.re() | sympy.im():
                return (a if z.func is sympy.re else b), S.Zero
            case sympy.Abs():
                return self.modulus(a, b), S.Zero
            case sympy.arg():
                return self.angle(a, b), S.Zero
            case log():
                return (log(self.modulus(a, b)) if b == 0 else log(a**2 + b**2) / 2), self.angle(
                    a, b
                )
            case exp() | TrigonometricFunction() | HyperbolicFunction():
                if b == 0:
                    return z.func(a), S.Zero
                x, y = (sympy.Dummy(real=True) for _ in "xy")
                real, imaginary = z.func(x + sympy.I * y).as_real_imag()
                return real.xreplace({x: a, y: b}), imaginary.xreplace({x: a, y: b})
        if b == 0 and any(z.func(x).is_extended_real for x in (_REAL, a)):
            return z.func(a), S.Zero
        raise InputError(f"J holds {z}, whose real and imaginary parts are not known")

    def modulus(self, a: Any, b: Any) -> Any:
        if b != 0:
            return sympy.sqrt(a**2 + b**2)
        return a if self.nonnegative(a) else sympy.Abs(a, evaluate=bool(a.is_extended_real))

    def angle(self, a: Any, b: Any) -> Any:
        if b != 0:
            return sympy.atan2(b, a)
        return S.Zero if self.nonnegative(a) else sympy.Piecewise((pi, a < 0), (0, True))

    def power(self, z: Any) -> Pair:
        (a, b), (c, d) = self.reduced(z.base), self.reduced(z.exp)
        if c.is_Rational and abs(c) > MAX_EXPONENT:
            raise LimitError(f"J has the exponent {c}, which is past the limit of {MAX_EXPONENT}")
        if c.is_negative and b == 0 and self.is_zero((S.One, a)):
            raise InputError(f"J divides by {z.base}, which is 0")
        if b == 0 and d == 0:
            if c.is_integer or self.nonnegative(a):
                return a**c, S.Zero
            real = sympy.Piecewise(((-a) ** c * cos(pi * c), a < 0), (a**c, True))
            return real, sympy.Piecewise(((-a) ** c * sin(pi * c), a < 0), (0, True))
        if c.is_Integer and d == 0:
            b, n = b * sympy.sign(c), abs(int(c))
            terms = [
                sympy.binomial(n, k) * (-1) ** (k // 2) * a ** (n - k) * b**k for k in range(n + 1)
            ]
            scale = self.modulus(*self(z.base)) ** (2 * c) if c < 0 else S.One
            return scale * sympy.Add(*terms[::2]), scale * sympy.Add(*terms[1::2])
        size, angle = self(log(z.base, evaluate=False))
        scale, turn = self.modulus(a, b) ** c * exp(-d * angle), c * angle + d * size
        return scale * cos(turn), scale * sin(turn)

    def nonnegative(self, x: Any) -> bool:
        if x not in self.signs:
            values = (value_at(x, point) for point in islice(self.points(), 8))
            self.signs[x] = (
                _is_plainly_nonnegative(x)
                or x.is_extended_nonnegative
                or (not any(value and value < 0 for value in values) and self.proved_nonnegative(x))
            )
        return self.signs[x]

    def proved_nonnegative(self, x: Any) -> bool:
        from sgaproof.search import prove

        bounded = sympy.ordered(x.atoms(sin, cos, sympy.tanh, sympy.erf))
        waves = {f: sympy.Symbol(f"t_{n}") for n, f in enumerate(bounded)}
        symbols = enumerate(sympy.ordered(x.free_symbols))
        names = {s: sympy.Symbol(f"x_{n}", **s.assumptions0) for n, s in symbols}
        with suppress(InputError):  # the prover reads fewer functions than SymPy has
            claim = sympy.Ge(x.xreplace(waves | names), 0, evaluate=False)
            verdict = prove(claim, [t**2 <= 1 for t in waves.values()], timeout=SECONDS)
            if found := verdict.counterexample:
                given = {s: n.name for s, n in names.items() if n.name in found}
                self.suspects.append({s: S(found[name]) for s, name in given.items()})
            return verdict.status == "proved"
        return False

    def points(self) -> Iterator[dict[Any, Any]]:
        """Values for the real symbols, as their assumptions allow: first plain, and then random."""
        symbols = [x for parts in self.symbols.values() for x in parts if x.is_Symbol]
        rng, plain = random.Random(0), [S(1), S(-1), S(2), S(0), Rational(1, 2), S(-2), S(3)]
        for n in range(POINTS):
            scale = Rational(10) ** rng.randint(-2, 2)
            point = {}
            for x in symbols:
                tries = [scale * rng.randint(-9, 9) / 4, *rng.sample(plain, len(plain))]
                tries = [plain[n], *plain] if n < len(plain) else tries[n < POINTS // 4 :]
                point[x] = next((v for v in tries if check_assumptions(v, against=x)), None)
            if None not in point.values():
                yield point
                yield from (point | suspect for suspect in self.suspects if n == 0)


def _times(u: Pair, v: Pair) -> Pair:
    return u[0] * v[0] - u[1] * v[1], u[0] * v[1] + u[1] * v[0]


def _is_plainly_nonnegative(x: Any) -> bool:
    """Each part of x is real where it is defined, which SymPy cannot tell of a quotient."""
    match x:
        case sympy.Add() | sympy.Mul():
            return all(map(_is_plainly_nonnegative, x.args))
        case sympy.Pow():
            return x.exp.is_even or _is_plainly_nonnegative(x.base)
    return isinstance(x, exp | sympy.cosh | sympy.Abs) or bool(x.is_extended_nonnegative)
