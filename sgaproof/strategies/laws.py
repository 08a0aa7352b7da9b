"""Centred laws on finitely many points, with exact moments that attain given bounds."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from hypothesis import strategies as st

from sgaproof.strategies.numbers import Vector, directions, root_above, root_below

if TYPE_CHECKING:
    from sgaproof.numeric import Finite

weights = st.lists(st.sampled_from([1, 1, 1, 2, 3, 9, 99, 9999]), min_size=2, max_size=3)


@dataclass(frozen=True)
class NoiseLaw:
    """Finitely many vectors, each with its probability. All numbers are Fractions."""

    values: tuple[Vector, ...]
    probabilities: tuple[Fraction, ...]

    def mean(self, function: Callable[[Any], Any] = lambda s: s) -> Any:
        """E function(s), where s is a NumPy array of Fractions."""
        atoms = zip(self.values, self.probabilities, strict=True)
        return sum(p * function(np.array(s, dtype=object)) for s, p in atoms)

    def moment(self, order: int) -> Fraction:
        """E |s|^order, for an even order."""
        return Fraction(self.mean(lambda s: (s @ s) ** (order // 2)))

    def finite(self) -> Finite:
        """The same law in floating point, for `simulate` and `confirm`."""
        from sgaproof.numeric import Finite

        return Finite(np.array(self.values, float), np.array(self.probabilities, float))

    def scaled(self, c: Fraction) -> NoiseLaw:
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
    large = shape.scaled(min(root_above(b / shape.moment(p), p) for p, b in bounds.items()))
    return _mixed([(min(b / large.moment(p) for p, b in bounds.items()), large)])


def _attaining_two(shape: NoiseLaw, bounds: Mapping[int, Fraction]) -> NoiseLaw | None:
    """One copy has too small a ratio of the two moments, and one too large."""
    (p, low), (q, high) = bounds.items()
    ratio = high / low * shape.moment(p) / shape.moment(q)
    small, large = (shape.scaled(root(ratio, q - p)) for root in (root_below, root_above))
    if small == large:
        parts = [(low / small.moment(p), small)]
    else:
        (a, b), (c, d) = ([law.moment(order) for law in (small, large)] for order in (p, q))
        determinant = a * d - b * c
        parts = [((low * d - b * high) / determinant, small)]
        parts += [((a * high - low * c) / determinant, large)]
    return _mixed(parts) if sum(share for share, _ in parts) <= 1 else None


def _mixed(parts: Sequence[tuple[Fraction, NoiseLaw]]) -> NoiseLaw:
    """Each law with its share of the probability, and zero with the rest."""
    origin = tuple(0 * x for x in parts[0][1].values[0])
    chances = {origin: Fraction(1) - sum(share for share, _ in parts)}
    for share, law in parts:
        for s, p in zip(law.values, law.probabilities, strict=True):
            chances[s] = chances.get(s, 0) + share * p
    kept = {s: p for s, p in chances.items() if p}
    return NoiseLaw(tuple(kept), tuple(kept.values()))
