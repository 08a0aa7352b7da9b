"""Find the null space of a tight matrix inequality by rational interpolation.

That null space is the worst case of the claim. It is computed at many values of the parameters, and
each of its entries is fitted with a ratio of polynomials of rising degree.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np
from flint import fmpq

from sgaproof.search import budget
from sgaproof.search.certify.algebra.ring import Poly, Ring, members
from sgaproof.search.certify.algebra.samples import Array, evaluate
from sgaproof.search.certify.vectors.lmi import Family
from sgaproof.search.certify.vectors.pencils import Pencils

Ratio: TypeAlias = tuple[Poly, Poly]

MAX_DEGREE, MAX_UNKNOWNS = 8, 170
FEW_MONOMIALS, SPARE_SAMPLES = 15, 6


def interpolated_face(family: Family, pencils: Pencils, spend: Callable[[], None]) -> Family | None:
    """The members of the family that vanish on the worst case."""
    worst = _WorstCase(pencils, spend)
    if not worst.gather(1):
        return None
    variables = 0
    for generator in family.generators:
        for p in generator:
            variables |= pencils.ring.variables(p)
    slots = [(block, i) for block in family.blocks for i in range(len(block))]
    for degree in range(MAX_DEGREE + 1):
        choices = combinations_with_replacement([-1, *members(variables)], degree)
        monomials = [Counter(x for x in choice if x >= 0) for choice in choices]
        if 2 * len(monomials) > MAX_UNKNOWNS or not worst.gather(
            2 * len(monomials) + SPARE_SAMPLES
        ):
            break
        face: Family | None = family
        for column, pivot in enumerate(worst.pivots):
            block, start = slots[pivot][0], pivot - slots[pivot][1]
            ratios = [worst.formula(start + i, column, monomials) for i in range(len(block))]
            if vector := _over_one_denominator(ratios):
                for row in block:
                    face = face and face.subject_to(face.times(row, vector))
        if face and len(face.generators) < len(family.generators):
            return face
    return None


def _over_one_denominator(ratios: Sequence[Ratio | None]) -> list[Poly]:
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
        self.formulas: dict[tuple[int, int], Ratio | None] = {}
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

    def formula(self, row: int, column: int, monomials: Sequence[Counter[int]]) -> Ratio | None:
        """A ratio of two polynomials in the monomials that fits one entry of the bases."""
        if not self.formulas.get((row, column)):
            ring, points = self.pencils.ring, self.pencils.points[:, list(self.bases)]
            values = np.array([basis[row, column] for basis in self.bases.values()])
            scales = self.pencils.row_scales[list(self.bases)]
            found: Ratio | None = ring.zero, ring.one
            if np.median(np.abs(values) * scales[:, self.pivots[column]] / scales[:, row]) > 1e-4:
                found = _fitted(ring, monomials, points, values, 1e-8)
                if not found and len(monomials) <= FEW_MONOMIALS:  # Newton's method may stall
                    found = _fitted(ring, monomials, points, values, 1e-4)
            self.formulas[row, column] = found
        return self.formulas[row, column]


def _independent_rows(matrix: Array) -> list[int]:
    rows: list[int] = []
    for i in range(len(matrix)):
        if matrix.size and np.linalg.matrix_rank(matrix[[*rows, i]], tol=1e-3) > len(rows):
            rows.append(i)
    return rows


def _fitted(
    ring: Ring, monomials: Sequence[Counter[int]], points: Array, values: Array, error: float
) -> Ratio | None:
    """The first column that depends on those before it gives numerator = value * denominator."""
    powers = [np.prod(points[list(m.elements())], axis=0) for m in monomials]
    table = np.array([column for power in powers for column in (power, -values * power)]).T
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    budget.charge(table.size)
    lengths = np.linalg.norm(table, axis=0)
    kept: list[int] = []
    triangle = np.asarray(np.linalg.qr(table / lengths, mode="r"))
    for last in range(table.shape[1]):
        if abs(triangle[last, last]) > error:
            kept.append(last)
            continue
        weights = np.linalg.lstsq(triangle[:, kept], -triangle[:, last])[0]
        weights *= lengths[last] / lengths[kept]
        sides = [ring.zero, ring.zero]
        for j, weight in [*zip(kept, weights, strict=True), (last, 1.0)]:
            exact = Fraction(weight).limit_denominator(100 if error < 1e-6 else 12)
            if abs(exact - weight) > 100 * error + 1e-4:
                break
            number = fmpq(exact.numerator, exact.denominator)
            sides[j % 2] += ring.power_product(monomials[j // 2].items()) * number
        else:
            top, bottom = (evaluate(ring, side, points)[0] for side in sides)
            if sides[1] and np.median(np.abs(top / (values * bottom) - 1)) < error:
                return sides[0], sides[1]
    return None
