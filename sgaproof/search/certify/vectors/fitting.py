"""Guess formulas in the parameters from the solutions of a matrix inequality at many points.

If it is tight, each entry of its null space, which is the worst case of the claim, is interpolated
by a ratio of polynomials of rising degree. Otherwise a multiplier is fitted as a product of powers:
in logarithms, the least powers that keep it feasible at all the points solve an integer program.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, count
from math import ceil
from typing import TypeAlias

import numpy as np
from flint import fmpq

from sgaproof.search import budget
from sgaproof.search.algebra.context import Context
from sgaproof.search.algebra.ring import Poly, Ring, members
from sgaproof.search.algebra.samples import evaluate, values_of
from sgaproof.search.certify.vectors.lmi import Equation, Family
from sgaproof.search.certify.vectors.pencils import Pencils
from sgaproof.search.solvers.highs import small_integers
from sgaproof.semantics.floating import Array

Ratio: TypeAlias = tuple[Poly, Poly]

MAX_DEGREE, MAX_UNKNOWNS = 8, 170
FEW_MONOMIALS, SPARE_SAMPLES = 15, 6
MAX_FACTORS, MAX_FACTOR_TERMS, MAX_POWER = 24, 4, 4
SLACK = 2e-4  # in the logarithm, for the solver's errors


def interpolated_face(family: Family, pencils: Pencils, spend: Callable[[], None]) -> Family | None:
    """The members of the family that vanish on the worst case."""
    worst = _WorstCase(pencils, spend)
    if not worst.gather(1):
        return None
    variables = pencils.ring.variables_of(p for g in family.generators for p in g)
    slots = [(block, i) for block in family.blocks for i in range(len(block))]
    for degree in range(MAX_DEGREE + 1):
        choices = combinations_with_replacement([-1, *members(variables)], degree)
        monomials = [Counter(x for x in choice if x >= 0) for choice in choices]
        unknowns = 2 * len(monomials)
        if unknowns > MAX_UNKNOWNS or not worst.gather(unknowns + SPARE_SAMPLES):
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
                full = null.shape[1] == len(self.pivots) > 0
                if full and np.linalg.cond(scaled[self.pivots]) < 1e4:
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
            top, bottom = values_of(ring, sides, points)
            if sides[1] and np.median(np.abs(top / (values * bottom) - 1)) < error:
                return sides[0], sides[1]
    return None


def simple_factors(parameters: Context, family: Family, points: Array) -> list[Poly]:
    """Short factors of the entries and of the facts that are positive at every point."""
    ring, polys = parameters.ring, [p for g in family.generators for p in g if p]
    variables = ring.variables_of(polys)
    polys += [fact.poly for fact in parameters.facts if not ring.variables(fact.poly) & ~variables]
    factors = [ring.gens[x] for x in members(variables)]
    factors += [f for p in polys if len(p) < 40 for f, _ in ring.factor(p)]
    found: dict[str, Poly] = {}
    for factor in sorted(factors, key=len):
        if len(factor) <= MAX_FACTOR_TERMS and len(found) < MAX_FACTORS:
            signs = np.sign(evaluate(ring, factor, points)[0])
            if abs(signs.sum()) == len(signs):
                factor = factor * int(signs[0]) / abs(factor.leading_coefficient())
                found.setdefault(str(factor), factor)
    return list(found.values())


def as_product(
    family: Family, pencils: Pencils, hypothesis: int, factors: Sequence[Poly], tests: Sequence[int]
) -> Equation | None:
    """An equation that puts one multiplier within its range at each of the test points."""
    ring, entry = pencils.ring, family.entry(hypothesis + 1)
    ranges = {point: found for point in tests if (found := pencils.range_of(entry, point))}
    if len(ranges) < len(tests) / 2:
        return None
    low, high = np.log(np.maximum(np.array(list(ranges.values())).T, 0))
    if np.isneginf(high).any():
        return None
    logs = np.log(values_of(ring, factors, pencils.points[:, list(ranges)]))
    logs = logs.reshape(len(factors), len(ranges))
    bounds = np.array([low - SLACK, high + SLACK])
    if (powers := small_integers(logs, bounds, list(map(len, factors)), MAX_POWER)) is None:
        return None
    shift = np.array(powers) @ logs
    least, most = np.exp([(low - shift).max() - SLACK, (high - shift).min() + SLACK])
    top, bottom = ring.one * _simplest(float(least), float(most)), ring.one
    for factor, power in zip(factors, powers, strict=True):
        top, bottom = top * factor ** max(power, 0), bottom * factor ** max(-power, 0)
    return [a * bottom - b * top for a, b in zip(entry, family.entry(0), strict=True)]


def _simplest(low: float, high: float) -> fmpq:
    """A fraction with a small denominator, in the middle part of an interval if that is wide."""
    if high > 4 * low:
        low, high = min(1.5 * low, 1e9), high / 1.5
        if low <= 1 <= high:
            return fmpq(1)
    low = max(low, high / 2) if high < 1 else low
    above = ((max(ceil(low * q), 1), q) for q in count(1))
    return next(fmpq(p, q) for p, q in above if p <= max(high, low + 1e-5) * q)
