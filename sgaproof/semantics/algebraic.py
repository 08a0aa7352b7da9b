"""Real numbers whose signs are decided rigorously, or not at all.

An irrational algebraic number carries its minimal polynomial, so a zero is recognised exactly.
A value of exp or log has only a rigorous enclosure, which can show a sign but never an equality.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpq_poly, fmpz, fmpz_mpoly_ctx, fmpz_poly

ONE = Fraction(1)
BITS = 320
MAX_BITS = 400_000  # of a rational; past it one operation takes seconds, and nothing can end it
MAX_DEGREE = 64  # past it, only the enclosure is kept
MAX_ISOLATION = 10**6  # degree**2 * bits; likewise, since clustered roots are slow to tell apart


class Undecided(Exception):
    """A value is fixed, but cannot be computed: an enclosure may be too wide to tell its sign."""


class Undefined(Exception):
    """A denominator vanishes, or a root, a logarithm or a power is outside its domain."""

    def __init__(self, term: object = "a value") -> None:
        self.term = term


@dataclass(frozen=True, repr=False)
class Irrational:
    low: Fraction
    high: Fraction
    polynomial: tuple[int, ...] | None = None  # minimal, from the constant coefficient up

    def __repr__(self) -> str:
        if not (surd := self.surd()):
            return f"{_ball(self).str(12, radius=False)}..."
        centre, radicand, n = surd
        root = f"sqrt({to_digits(radicand)})" if n == 2 else f"({to_digits(radicand)})**(1/{n})"
        side = "+" if self.low > centre else "-"
        return f"{to_digits(centre)} {side} {root}" if centre else (side + root).lstrip("+")

    def surd(self) -> tuple[Fraction, Fraction, int] | None:
        """The c, r and n for which this is c plus or minus the n-th root of r, if there are any."""
        match self.polynomial:
            case (c, *middle, a) if not any(middle):
                return Fraction(0), abs(Fraction(c, a)), len(middle) + 1
            case (c, b, a):
                return (centre := Fraction(-b, 2 * a)), centre**2 - Fraction(c, a), 2
        return None

    def index(self) -> int:
        """How many real roots of the polynomial lie below this one."""
        with ctx.workprec(BITS):
            roots = _real_roots(fmpz_poly(list(self.polynomial or ())))
            return sum(bool(root < _ball(self)) for root in roots)


Real: TypeAlias = Fraction | Irrational


def enclosure(x: Real) -> tuple[Fraction, Fraction]:
    """Rational bounds from below and from above."""
    return (x, x) if isinstance(x, Fraction) else (x.low, x.high)


def to_float(x: Real) -> float:
    """The nearest float that is finite."""
    near, _ = enclosure(x)
    return float(near) if abs(near) < 1e300 else 1e300 * sign(near)


def to_digits(x: Fraction) -> str:
    """Of any length, unlike `str`."""
    return str(fmpq(*x.as_integer_ratio()))


def fraction(x: Any) -> Fraction:
    """A rational number of FLINT's or SymPy's, as Python's."""
    return Fraction(int(x.p), int(x.q))


def sign(x: Real) -> int:
    if isinstance(x, Fraction):
        return (x > 0) - (x < 0)
    if x.low <= 0 <= x.high:
        raise Undecided
    return sign(x.low)


def add(a: Real, b: Real) -> Real:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return bounded(a + b)
    return _sum(a, b)


@lru_cache(maxsize=1 << 12)
def _sum(a: Real, b: Real) -> Real:
    if isinstance(a, Fraction) or isinstance(b, Fraction):
        return _affine(b, ONE, a) if isinstance(a, Fraction) else _affine(a, ONE, b)  # type: ignore[arg-type]
    return _apply(lambda x, y: x + y, lambda z, x, y: z - x - y, a, b)


def multiply(a: Real, b: Real) -> Real:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return bounded(a * b)
    if a == 0 or b == 0:
        return Fraction(0)
    return _product(a, b)


@lru_cache(maxsize=1 << 12)
def _product(a: Real, b: Real) -> Real:
    if isinstance(a, Fraction) or isinstance(b, Fraction):
        return _affine(b, a) if isinstance(a, Fraction) else _affine(a, b)  # type: ignore[arg-type]
    return _apply(lambda x, y: x * y, lambda z, x, y: z - x * y, a, b)


def _affine(x: Irrational, slope: Fraction, shift: Fraction = Fraction(0)) -> Irrational:
    """slope*x + shift. Its minimal polynomial is that of x in another variable."""
    m, c = (fmpq(*number.as_integer_ratio()) for number in (slope, shift))
    polynomial = None
    if x.polynomial:
        moved = fmpq_poly(list(x.polynomial))(fmpq_poly([-c, 1]) / m)
        polynomial = tuple(map(int, (moved / moved.leading_coefficient()).numer().coeffs()))
    with ctx.workprec(BITS):
        return _enclosed(_ball(x) * m + c, polynomial)


def bounded(x: Fraction) -> Fraction:
    if x.numerator.bit_length() + x.denominator.bit_length() > MAX_BITS:
        raise Undecided(f"a number is past the limit of {MAX_BITS:,} bits")
    return x


def negate(a: Real) -> Real:
    return multiply(Fraction(-1), a)


@lru_cache(maxsize=1 << 12)
def invert(a: Real) -> Real:
    if not sign(a):
        raise Undefined
    return 1 / a if isinstance(a, Fraction) else _apply(lambda x: 1 / x, lambda z, x: z * x - 1, a)


@lru_cache(maxsize=1 << 12)
def raise_to(a: Real, n: int) -> Real:
    if isinstance(a, Irrational):
        return _apply(lambda x: x**n, lambda z, x: z - x**n, a) if n else Fraction(1)
    if _power_is_too_long(a, n):
        raise Undecided(f"a power is past the limit of {MAX_BITS // 2:,} bits")
    return a**n


@lru_cache(maxsize=1 << 12)
def root(a: Real, n: int) -> Real:
    """The nonnegative n-th root of a nonnegative number."""
    if sign(a) < 0:
        raise Undefined
    if isinstance(a, Fraction):
        guess = Fraction(*(int(fmpz(part).root(n)) for part in a.as_integer_ratio()))
        if guess**n == a:
            return guess
    return _apply(lambda x: x.root(n), (lambda z, x: z**n - x) if n <= MAX_DEGREE else None, a)


def exp(a: Real) -> Real:
    return Fraction(1) if a == 0 else _apply(lambda x: x.exp(), None, a)


def log(a: Real) -> Real:
    if sign(a) <= 0:
        raise Undefined
    return Fraction(0) if a == 1 else _apply(lambda x: x.log(), None, a)


def power(a: Real, b: Real) -> Real:
    """The base is positive, unless the exponent is a natural number."""
    n = b.numerator if isinstance(b, Fraction) and b.denominator == 1 else -1
    if n >= 0 and isinstance(a, Fraction) and not _power_is_too_long(a, n):
        return a**n
    if sign(a) <= 0:
        raise Undecided("a power is too long to compute") if n >= 0 else Undefined
    if isinstance(b, Fraction) and abs(b.numerator) * b.denominator <= 256:
        value = raise_to(root(a, b.denominator), abs(b.numerator))
        return value if b >= 0 else invert(value)
    return exp(multiply(b, log(a)))


def _power_is_too_long(a: Fraction, n: int) -> bool:
    size = abs(a.numerator) * a.denominator
    return size > 1 and n * size.bit_length() > MAX_BITS // 2


def monotone(function: Callable[[Fraction], int], a: Real) -> Fraction:
    """A monotone step function, whose value is known if it is one at both ends of the enclosure."""
    ends = set(map(function, enclosure(a)))
    if len(ends) > 1:
        raise Undecided("a number is too near a jump")
    return Fraction(*ends)


def root_between(coefficients: Sequence[int], low: Fraction, high: Fraction) -> Real:
    """The only root of a polynomial in an interval."""
    with ctx.workprec(BITS):
        found = _only_root(fmpz_poly(list(coefficients)), _ball(Irrational(low, high)))
    if found is None:
        raise Undecided
    return found


def real_roots(coefficients: Sequence[int]) -> list[Real]:
    """The distinct real roots of a polynomial, given from the constant coefficient up."""
    factors = [tuple(map(int, f.coeffs())) for f, _ in fmpz_poly(list(coefficients)).factor()[1]]
    found: list[Real] = [Fraction(-c[0], c[1]) for c in factors if len(c) == 2]
    with ctx.workprec(BITS):
        curved = [c for c in factors if len(c) > 2]
        if any(max(map(abs, c)).bit_length() > 4 * BITS for c in curved):
            raise Undecided  # close roots take minutes to tell apart, and nothing can end that
        return found + [_enclosed(r, c) for c in curved for r in _real_roots(fmpz_poly(list(c)))]


def _apply(function: Callable[..., arb], relation: Callable[..., Any] | None, *xs: Real) -> Real:
    """A function's value z, where relation(z, *xs) = 0: resultants eliminate the arguments."""
    polynomials = [
        (-x.numerator, x.denominator) if isinstance(x, Fraction) else x.polynomial or () for x in xs
    ]
    with ctx.workprec(BITS):
        ball = function(*map(_ball, xs))
        if relation and all(polynomials) and prod(len(p) - 1 for p in polynomials) <= MAX_DEGREE:
            z, *unknowns = fmpz_mpoly_ctx.get(("x", len(xs) + 1), "lex").gens()
            vanishing = relation(z, *unknowns)
            for x, p in zip(unknowns, polynomials, strict=True):
                vanishing = vanishing.resultant(sum(c * x**k for k, c in enumerate(p)), str(x))
            by_power = {int(powers[0]): c for powers, c in vanishing.to_dict().items()}
            dense = fmpz_poly([by_power.get(k, 0) for k in range(max(by_power) + 1)])
            cheap = dense.degree() ** 2 * dense.height_bits() <= MAX_ISOLATION
            if cheap and (found := _only_root(dense, ball)) is not None:
                return found
        return _enclosed(ball, None)


def _only_root(polynomial: fmpz_poly, ball: arb) -> Real | None:
    factors = [factor for factor, _ in polynomial.factor()[1]]
    roots = [(f, r) for f in factors for r in _real_roots(f) if r.overlaps(ball)]
    if len(roots) != 1:
        return None
    [(factor, enclosure)] = roots
    c = tuple(map(int, factor.coeffs()))
    return Fraction(-c[0], c[1]) if len(c) == 2 else _enclosed(enclosure, c)


def _real_roots(polynomial: fmpz_poly) -> list[arb]:
    # Arb isolates the roots, and gives the real ones an imaginary part of exactly zero.
    roots: list[Any] = polynomial.complex_roots()
    return [r.real for r, _ in roots if r.imag.is_zero()]


def _ball(x: Real) -> arb:
    if isinstance(x, Fraction):
        return arb(fmpq(*x.as_integer_ratio()))
    return _ball(x.low).union(_ball(x.high))


def _enclosed(ball: arb, polynomial: tuple[int, ...] | None) -> Irrational:
    if not ball.is_finite():
        raise Undecided
    ends = [end.man_exp() for end in (ball.lower(), ball.upper())]
    if any(abs(exponent) > 100_000 for _, exponent in ends):
        raise Undecided
    low, high = (int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in ends)
    return Irrational(low, high, polynomial)
