"""The worst case of a tight claim, guessed as a formula from its values at many parameters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, count

import numpy as np
from flint import fmpq

from sgaproof.search.certify.forms import Family
from sgaproof.search.certify.ring import Poly, Ring, members
from sgaproof.search.certify.samples import Array
from sgaproof.search.certify.semidefinite import Pencils

MAX_UNKNOWNS = 170
SPARE_SAMPLES = 6


def on_its_face(family: Family, pencils: Pencils, spend: Callable[[], None]) -> Family | None:
    """The family, narrowed to the members that vanish on the worst case."""
    worst = _WorstCase(pencils, spend)
    if not worst.gather(1):
        return None
    variables = 0
    for generator in family.generators:
        for p in generator:
            variables |= pencils.ring.variables(p)
    slots = [(block, i) for block in family.blocks for i in range(len(block))]
    narrowed: Family | None = family
    for column, pivot in enumerate(worst.pivots):
        block, start = slots[pivot][0], pivot - slots[pivot][1]
        ratios = [worst.formula(start + i, column, variables) for i in range(len(block))]
        if not (vector := _over_one_denominator(ratios)):
            continue
        for row in block:
            narrowed = narrowed and narrowed.meeting(
                [
                    sum((g[slot] * c for slot, c in zip(row, vector, strict=True)), vector[0] * 0)
                    for g in narrowed.generators
                ]
            )
    return narrowed if narrowed and len(narrowed.generators) < len(family.generators) else None


def _over_one_denominator(ratios: Sequence[tuple[Poly, Poly] | None]) -> list[Poly]:
    known = [ratio for ratio in ratios if ratio]
    if len(known) < len(ratios):
        return []
    common = known[0][1]
    for _, denominator in known:
        common = common * (denominator / denominator.gcd(common))
    return [numerator * (common / denominator) for numerator, denominator in known]


class _WorstCase:
    """A basis of the null space at each point, with an identity matrix in the pivot rows."""

    def __init__(self, pencils: Pencils, spend: Callable[[], None]) -> None:
        self.pencils, self.spend = pencils, spend
        self.bases: dict[int, Array] = {}
        self.pivots: list[int] = []
        self.tried = 0

    def gather(self, wanted: int) -> bool:
        while len(self.bases) < wanted:
            if self.tried >= min(len(self.pencils.matrices), 2 * len(self.bases) + 4):
                return False
            self.spend()
            point, self.tried = self.tried, self.tried + 1
            if (solution := self.pencils.solve(point)) and abs(solution.margin) < 1e-6:
                null = self.pencils.null_space(point, solution)
                scaled = np.linalg.qr(null / self.pencils.row_scales[point][:, None])[0]
                self.pivots = self.pivots or _independent_rows(scaled)
                if (
                    null.shape[1] == len(self.pivots) > 0
                    and np.linalg.cond(scaled[self.pivots]) < 1e4
                ):
                    self.bases[point] = null @ np.linalg.inv(null[self.pivots])
        return True

    def formula(self, row: int, column: int, variables: int) -> tuple[Poly, Poly] | None:
        """A numerator and a denominator, of the least degree that fits."""
        ring = self.pencils.ring
        for degree in count():
            choices = combinations_with_replacement([-1, *members(variables)], degree)
            monomials = [Counter(x for x in choice if x >= 0) for choice in choices]
            unknowns = 2 * len(monomials)
            if unknowns > MAX_UNKNOWNS or degree > 8 or not self.gather(unknowns + SPARE_SAMPLES):
                break
            values = np.array([basis[row, column] for basis in self.bases.values()])
            if np.median(np.abs(values)) < 1e-9:
                return ring.zero, ring.one
            points = self.pencils.points[:, list(self.bases)]
            if ratio := _fitted(ring, monomials, points, values):
                return ratio
        return None


def _independent_rows(matrix: Array) -> list[int]:
    rows: list[int] = []
    for i in range(len(matrix)):
        if matrix.size and np.linalg.matrix_rank(matrix[[*rows, i]], tol=1e-3) > len(rows):
            rows.append(i)
    return rows


def _fitted(
    ring: Ring, monomials: Sequence[Counter[int]], points: Array, values: Array
) -> tuple[Poly, Poly] | None:
    """The first column that depends on those before it gives numerator = value * denominator."""
    powers = [np.prod(points[list(m.elements())], axis=0) for m in monomials]
    table = np.array([column for power in powers for column in (power, -values * power)]).T
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    lengths = np.linalg.norm(table, axis=0)
    kept: list[int] = []
    triangle = np.linalg.qr(table / lengths, mode="r")
    for last in range(table.shape[1]):
        if abs(triangle[last, last]) > 1e-8:
            kept.append(last)
            continue
        weights = np.linalg.lstsq(triangle[:, kept], -triangle[:, last])[0]
        weights *= lengths[last] / lengths[kept]
        sides = [ring.zero, ring.zero]
        for j, weight in [*zip(kept, weights, strict=True), (last, 1.0)]:
            exact = Fraction(weight).limit_denominator(200)
            if abs(exact - weight) > 1e-4:
                break
            number = fmpq(exact.numerator, exact.denominator)
            sides[j % 2] += ring.power_product(monomials[j // 2].items()) * number
        else:
            if sides[1]:
                return sides[0], sides[1]
    return None
