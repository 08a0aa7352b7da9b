"""Short decimals in an interval: of any size, and close to either end."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, log10
from typing import NamedTuple

from hypothesis import strategies as st

from sgaproof.semantics.algebraic import Real, root

DECADES = 9  # sizes and distances from an end reach from 1e-9 to 1e9
TEN = Fraction(10)


class Spot(NamedTuple):
    """Where to pick a number in any set: in which piece, at what size or how near to an end."""

    piece: int
    aim: str
    digit: int
    decade: int
    rational: bool = False  # whether to stop just short of an irrational edge

    @property
    def size(self) -> Fraction:
        return self.digit * TEN**self.decade


# Sizes near 1 come often, so that the terms of an inequality get to compete.
_DECADES = [0, 0, 0, 0, 0, 0, -1, -1, -1, *(s * k for k in range(1, DECADES + 1) for s in (1, -1))]
_AIMS = ["size"] * 4 + ["edge"] * 2 + ["inner end", "outer end"] * 2

spots = st.builds(
    Spot, st.integers(0, 5), st.sampled_from(_AIMS), st.integers(1, 9), st.sampled_from(_DECADES)
)


@dataclass(frozen=True)
class Interval:
    """The numbers sign*x with inner < x < outer; the ends are nonnegative, and None is infinity."""

    sign: int
    inner: Fraction
    outer: Fraction | None

    def number(self, spot: Spot) -> Fraction:
        inner, outer = self.inner, self.outer
        if spot.aim == "size" and inner < spot.size and (outer is None or spot.size < outer):
            return self.sign * spot.size
        if outer is None:
            gap = (inner or 1) * spot.size
            return self.sign * _rounded(inner + gap, gap)
        gap = (outer - inner) * spot.digit / TEN ** (abs(spot.decade) + 1)
        value = outer - gap if spot.aim == "outer end" else inner + gap
        return self.sign * _rounded(value, min(value - inner, outer - value))

    def integer(self, spot: Spot) -> Fraction | None:
        """Up to 81 from an end, since integers are indices and exponents."""
        first = floor(self.inner) + 1
        offset = (spot.digit - 1) + 8 * abs(spot.decade)
        if self.outer is None:
            return Fraction(self.sign * (first + offset))
        count = ceil(self.outer) - first
        if count <= 0:
            return None
        place = (-1 - offset if spot.aim == "outer end" else offset) % count
        return Fraction(self.sign * (first + place))


@dataclass(frozen=True)
class Region:
    """A set of numbers: open intervals, and the ends and lone points that belong to it."""

    intervals: list[Interval]
    edges: list[Real]

    def pick(self, spot: Spot, integer: bool = False) -> Real | None:
        edges = [x for x in self.edges if not integer or is_integer(x)]
        if spot.rational and self.intervals and not all(isinstance(x, Fraction) for x in edges):
            edges = []
            spot = spot._replace(aim="outer end", decade=4) if spot.aim == "edge" else spot
        inside = [i.integer(spot) if integer else i.number(spot) for i in self.intervals]
        numbers: list[Real] = [x for x in inside if x is not None]
        choices = edges or numbers if spot.aim == "edge" else numbers or edges
        return choices[spot.piece % len(choices)] if choices else None


def is_integer(x: Real) -> bool:
    return isinstance(x, Fraction) and x.denominator == 1


def decade_of(x: Fraction) -> int:
    """The exponent of the largest power of ten that is at most x."""
    guess = floor(log10(x.numerator) - log10(x.denominator))
    return next(k for k in (guess + 1, guess, guess - 1) if TEN**k <= x)


def root_below(x: Fraction, n: int) -> Fraction:
    """The n-th root of a positive number if it is rational, or else four digits of it."""
    return _rational_root(x, n, floor)


def root_above(x: Fraction, n: int) -> Fraction:
    return _rational_root(x, n, ceil)


def _rational_root(x: Fraction, n: int, whole: Callable[[Fraction], int]) -> Fraction:
    value = root(x, n)
    if isinstance(value, Fraction):
        return value
    unit = TEN ** (decade_of(value.low) - 3)
    return unit * whole((value.low if whole is floor else value.high) / unit)


def _rounded(value: Fraction, room: Fraction) -> Fraction:
    """A decimal with few digits that is within room/2 of the value."""
    unit = TEN ** decade_of(room)
    return round(value / unit) * unit


Vector = tuple[Fraction, ...]


def directions(dimension: int) -> st.SearchStrategy[Vector]:
    """Small integer vectors, so that parallel and orthogonal ones are common. None is zero."""
    first = tuple(Fraction(k == 0) for k in range(dimension))
    entry = st.sampled_from([Fraction(n) for n in (0, 1, -1, 2, -2, 3, -4)])
    return st.tuples(*[entry] * dimension).map(lambda v: v if any(v) else first)


def scaled(spot: Spot, direction: Vector) -> Vector:
    return tuple(
        0 * x if spot.aim == "edge" and spot.piece < 3 else spot.size * x for x in direction
    )
