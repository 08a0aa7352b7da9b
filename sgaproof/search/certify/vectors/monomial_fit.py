"""Guess a multiplier that is not tight, as a number times powers of simple factors.

Its feasible interval is found at some values of the parameters. In logarithms, the least powers
that keep it within all these intervals solve an integer program.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from math import ceil

import numpy as np
from flint import fmpq

from sgaproof.search.certify.algebra.context import Context
from sgaproof.search.certify.algebra.ring import Poly, members
from sgaproof.search.certify.algebra.samples import Array, evaluate
from sgaproof.search.certify.vectors.lmi import Equation, Family
from sgaproof.search.certify.vectors.pencils import Pencils
from sgaproof.search.solvers.highs import small_integers

MAX_FACTORS, MAX_FACTOR_TERMS, MAX_POWER = 24, 4, 4
SLACK = 2e-4  # in the logarithm, for the solver's errors


def simple_factors(parameters: Context, family: Family, points: Array) -> list[Poly]:
    """Short factors of the entries and of the facts that are positive at every point."""
    ring, variables = parameters.ring, 0
    polys = [p for generator in family.generators for p in generator if p]
    for p in polys:
        variables |= ring.variables(p)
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
    with np.errstate(all="ignore"):
        low, high = np.log(np.maximum(np.array(list(ranges.values())).T, 0))
    if np.isneginf(high).any():
        return None
    points = pencils.points[:, list(ranges)]
    logs = np.log([evaluate(ring, f, points)[0] for f in factors]).reshape(
        len(factors), len(ranges)
    )
    bounds = np.array([low - SLACK, high + SLACK])
    powers = small_integers(logs, bounds, [len(f) for f in factors], MAX_POWER)
    if powers is None:
        return None
    shift = np.array(powers) @ logs
    number = _simplest(
        float(np.exp((low - shift).max() - SLACK)), float(np.exp((high - shift).min() + SLACK))
    )
    top, bottom = ring.one * fmpq(number.numerator, number.denominator), ring.one
    for factor, power in zip(factors, powers, strict=True):
        top, bottom = top * factor ** max(power, 0), bottom * factor ** max(-power, 0)
    return [a * bottom - b * top for a, b in zip(entry, family.entry(0), strict=True)]


def _simplest(low: float, high: float) -> Fraction:
    """A fraction with a small denominator, in the middle part of an interval if that is wide."""
    if high > 4 * low:
        low, high = min(1.5 * low, 1e9), high / 1.5
        if low <= 1 <= high:
            return Fraction(1)
    low = max(low, high / 2) if high < 1 else low
    for denominator in count(1):
        if (numerator := max(ceil(low * denominator), 1)) <= max(high, low + 1e-5) * denominator:
            return Fraction(numerator, denominator)
    raise AssertionError
