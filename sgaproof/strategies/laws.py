"""Centred laws on finitely many points, with exact moments that attain given bounds."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import ceil, floor
from typing import Any

import numpy as np
from hypothesis import strategies as st

from sgaproof import numeric
from sgaproof.semantics.algebraic import root
from sgaproof.strategies.numbers import TEN, Vector, decade_of, directions

weights = st.lists(st.sampled_from([1, 1, 1, 2, 3, 9, 99, 9999]), min_size=2, max_size=3)


@dataclass(frozen=True)
class NoiseLaw:
    """Finitely many vectors, the `values`, with their `probabilities`. All are Fractions.

    >>> from hypothesis import find
    >>> law = find(sga.strategies.noise_laws({2: 4}, dimension=1), lambda law: True)
    >>> law.mean(lambda s: abs(s[0])), law.moment(4), law.finite().probabilities
    (Fraction(2, 1), Fraction(16, 1), array([0.5, 0.5]))
    """

    values: tuple[Vector, ...]
    probabilities: tuple[Fraction, ...]

    def mean(self, function: Callable[[Any], Any] | None = None) -> Any:
        """The mean of a `function` of s, which is a NumPy array of Fractions; by default of s."""
        atoms = zip(self.values, self.probabilities, strict=True)
        return sum(p * (function or np.asarray)(np.array(s, dtype=object)) for s, p in atoms)

    def moment(self, order: int) -> Fraction:
        """`E|s|^order`, for an even `order`."""
        return Fraction(self.mean(lambda s: (s @ s) ** (order // 2)))

    def finite(self) -> numeric.Finite:
        """The same law in floating point, for `simulate` and `confirm`."""
        return numeric.Finite(np.array(self.values, float), np.array(self.probabilities, float))

    def _scaled(self, c: Fraction) -> NoiseLaw:
        return NoiseLaw(tuple(tuple(c * x for x in s) for s in self.values), self.probabilities)

    def __repr__(self) -> str:
        atoms = zip(self.values, self.probabilities, strict=True)
        listed = ", ".join(f"[{', '.join(map(str, s))}]: {p}" for s, p in atoms)
        return f"NoiseLaw({listed})"


def centred(values: Sequence[Vector], chances: Sequence[int | Fraction]) -> NoiseLaw:
    """The points less their mean. If they are all one, the last is first reversed."""
    if len(set(values)) == 1:
        values = [*values[:-1], tuple(-x for x in values[-1])]
    law = NoiseLaw(tuple(values), tuple(Fraction(c) / sum(chances) for c in chances))
    return NoiseLaw(tuple(tuple(s - law.mean()) for s in values), law.probabilities)


@st.composite
def shapes(draw: st.DrawFn, dimension: int) -> NoiseLaw:
    """Centred laws that are not zero: symmetric ones, and ones with a rare large value."""
    chances = draw(weights)
    return centred([draw(directions(dimension)) for _ in chances], chances)


def attaining(shape: NoiseLaw, bounds: Mapping[int, Fraction]) -> NoiseLaw:
    """Copies of a shape, scaled and mixed with zero, so that the moments reach their bounds.

    Scaling alone would need irrational numbers. At least one bound is attained, and two where the
    shape or a fair sign allows it.
    """
    if not all(bounds.values()):
        return _mixed([(Fraction(0), shape)])
    first = max(shape.values, key=any)
    for law in shape, centred([first, first], [1, 1]):
        for pair in combinations(sorted(bounds), 2):
            mixture = _attaining_two(law, {order: bounds[order] for order in pair})
            if mixture and all(mixture.moment(p) <= bound for p, bound in bounds.items()):
                return mixture
    large = shape._scaled(min(_roots(b / shape.moment(p), p)[1] for p, b in bounds.items()))
    return _mixed([(min(b / large.moment(p) for p, b in bounds.items()), large)])


def _attaining_two(shape: NoiseLaw, bounds: Mapping[int, Fraction]) -> NoiseLaw | None:
    """One copy has too small a ratio of the two moments, and one too large."""
    (p, low), (q, high) = bounds.items()
    ratio = high / low * shape.moment(p) / shape.moment(q)
    small, large = map(shape._scaled, _roots(ratio, q - p))
    if small == large:
        parts = [(low / small.moment(p), small)]
    else:
        (a, b), (c, d) = ([law.moment(order) for law in (small, large)] for order in (p, q))
        determinant = a * d - b * c
        parts = [((low * d - b * high) / determinant, small)]
        parts += [((a * high - low * c) / determinant, large)]
    return _mixed(parts) if sum(share for share, _ in parts) <= 1 else None


def _roots(x: Fraction, n: int) -> list[Fraction]:
    """The n-th root of a positive number from below and from above: exact, or to four digits."""
    if isinstance(value := root(x, n), Fraction):
        return [value, value]
    unit = TEN ** (decade_of(value.low) - 3)
    return [unit * floor(value.low / unit), unit * ceil(value.high / unit)]


def _mixed(parts: Sequence[tuple[Fraction, NoiseLaw]]) -> NoiseLaw:
    """Each law with its share of the probability, and zero with the rest."""
    origin = tuple(0 * x for x in parts[0][1].values[0])
    chances = {origin: Fraction(1) - sum(share for share, _ in parts)}
    for share, law in parts:
        for s, p in zip(law.values, law.probabilities, strict=True):
            chances[s] = chances.get(s, 0) + share * p
    kept = {s: p for s, p in chances.items() if p}
    return NoiseLaw(tuple(kept), tuple(kept.values()))
