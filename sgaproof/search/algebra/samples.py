"""Floating-point samples of a semialgebraic set, many of them near its boundary.

As in cylindrical algebraic decomposition, the variables are projected away one by one, and each
sample is lifted back through an interval between roots. Samples only steer the search.
"""

from collections.abc import Iterable

import numpy as np
from numpy.polynomial.polynomial import polyval

from sgaproof.search import budget
from sgaproof.search.algebra.context import Context
from sgaproof.search.algebra.projection import outermost_first, without
from sgaproof.search.algebra.ring import Poly, Ring, members
from sgaproof.semantics.floating import Array

COUNT = 384
TOLERANCE = 1e-8  # relative to the sizes of a polynomial's terms


def evaluate(ring: Ring, p: Poly, points: Array) -> tuple[Array, Array]:
    """The values of p, and the sums of the sizes of its terms. A row holds one variable."""
    monomials = ring.monomials(p)
    budget.charge(10 + 5 * len(monomials))
    terms = np.empty((len(monomials), points.shape[1]))
    powers: dict[tuple[int, int], Array] = {}
    with np.errstate(all="ignore"):
        for row, m in zip(terms, monomials, strict=True):
            row[:] = float(m.coefficient) if m.coefficient.height_bits() < 1000 else np.nan
            for x, e in m.powers:
                if (x, e) not in powers:
                    powers[x, e] = np.multiply.reduce([points[x]] * e) if e > 1 else points[x]
                row *= powers[x, e]
        return terms.sum(axis=0), np.abs(terms).sum(axis=0)


def values_of(ring: Ring, polys: Iterable[Poly], points: Array) -> Array:
    """A row for each polynomial."""
    return np.array([evaluate(ring, p, points)[0] for p in polys])


def signs_taken(context: Context, p: Poly) -> set[int]:
    """The signs that p clearly takes at the context's points."""
    values, sizes = evaluate(context.ring, p, points(context))
    return {sign for sign in (1, -1) if (sign * values > TOLERANCE * sizes).any()}


def points(context: Context, central: bool = False) -> Array:
    """No column, if no point was found. Central points are of moderate size, and avoid edges."""
    wider = context
    while wider.wider and central not in wider.points:
        wider = wider.wider
    if central in wider.points and (wider is context or wider.points[central].size):
        return np.asarray(wider.points[central])
    if not context.variables:
        context.points[central] = _unconstrained(context, central)
    else:
        x = outermost_first(context, context.variables)[0]
        base = points(without(context, x)[0], central)
        context.points[central] = _lifted(context, x, base, central) if base.shape[1] else base
    return np.asarray(context.points[central])


def _unconstrained(context: Context, central: bool) -> Array:
    random = np.random.default_rng(0)
    shape = len(context.ring.gens), COUNT
    sizes = 10 ** (random.uniform(-2, 2, shape) / (4 if central else 1))
    found = sizes * random.choice([-1.0, 1.0], shape)
    for x in members(context.signed):
        found[x] = -sizes[x] if context.negative >> x & 1 else sizes[x]
    return np.asarray(found[:, : 0 if context.contradiction else COUNT])


def _lifted(context: Context, x: int, base: Array, central: bool) -> Array:
    """Choose x at each point, in one of the intervals between the roots of the facts."""
    ring, count = context.ring, base.shape[1]
    random = np.random.default_rng(x + 1)
    facts = [f for f in context.facts if ring.variables(f.poly) >> x & 1]
    tables = [values_of(ring, ring.coefficients(fact.poly, x), base) for fact in facts]
    equations = [i for i, fact in enumerate(facts) if fact.relation == "=="]
    if equations:
        candidates = _roots(tables[equations[0]])
    else:
        cuts = np.vstack([np.zeros(count), *map(_roots, tables)])
        cuts = np.sort(np.where(np.isfinite(cuts), cuts, 0), axis=0)
        candidates = _between(cuts, random, central)
    budget.charge(200 + 5 * len(candidates) * sum(map(len, tables)))
    allowed = np.isfinite(candidates)
    if context.signed >> x & 1:
        allowed &= (candidates < 0) == bool(context.negative >> x & 1)
    for fact, table in zip(facts, tables, strict=True):
        values = polyval(candidates, table, tensor=False)
        sizes = polyval(np.abs(candidates), np.abs(table), tensor=False)
        if fact.relation == "==":
            allowed &= np.abs(values) <= 1e-11 * sizes
        elif fact.is_inequality:
            allowed &= values > (-1e-11 if equations and not fact.strict else 1e-11) * sizes
    chosen = (allowed * random.uniform(1, 2, allowed.shape)).argmax(axis=0)
    lifted = base.copy()
    lifted[x] = candidates[chosen, np.arange(count)]
    alive = np.flatnonzero(allowed.any(axis=0))
    return lifted[:, np.resize(alive, COUNT) if alive.size else alive]


def _between(cuts: Array, random: np.random.Generator, central: bool) -> Array:
    """A number in each interval that the cuts make: near either end, or anywhere."""
    shape = len(cuts) - 1, cuts.shape[1]
    near = 10 ** random.uniform(-4, -1, shape)
    share = np.choose(random.integers(4, size=shape), [near, 1 - near, *[random.random(shape)] * 2])
    if central:
        share = random.uniform(0.1, 0.9, shape)
    inner = np.where(cuts[1:] > cuts[:-1], cuts[:-1] + share * (cuts[1:] - cuts[:-1]), np.nan)
    ends = cuts[[0, -1]]
    spread = random.normal(0, 1, ends.shape)
    spread = np.where(ends == 0, spread, random.normal(-1, 1.7, ends.shape))
    if central:
        spread = random.uniform(-0.5, 0.5, ends.shape)
    reach = np.where(ends == 0, 1, np.abs(ends)) * 10**spread
    return np.vstack([ends[0] - reach[0], inner, ends[1] + reach[1]])


def _roots(table: Array) -> Array:
    """The real parts of the roots; a row of the table holds the coefficients of one power."""
    degree = len(table) - 1
    if degree == 1:
        return np.array([-table[0] / table[1]])
    if degree == 2:
        c, b, a = table
        q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        return np.array([q / a, c / q])
    if not table[1:-1].any():
        size = np.abs(table[0] / table[-1]) ** (1 / degree)
        return np.array([size, -size])
    budget.charge(degree**2 * table.shape[1] // 2)
    companion = np.tile(np.eye(degree, k=-1), (table.shape[1], 1, 1))
    companion[:, :, -1] = np.nan_to_num(-table[:-1] / table[-1], posinf=0, neginf=0).T
    return np.asarray(np.linalg.eigvals(companion).real.T, dtype=float)
