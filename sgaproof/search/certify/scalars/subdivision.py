"""Bernstein subdivision, for a form in two slacks that has a negative coefficient.

Either the neighbouring terms dominate it by the AM-GM inequality, or the interval is cut in two.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import prod

import numpy as np
from flint import fmpq
from numpy.polynomial.polynomial import polyval

from sgaproof.search.certify.algebra.context import Context
from sgaproof.search.certify.algebra.facts import Fact, opposite, product, square, total
from sgaproof.search.certify.algebra.projection import restricted
from sgaproof.search.certify.algebra.prover import Prover
from sgaproof.search.certify.algebra.rewriting import assuming
from sgaproof.search.certify.algebra.ring import Poly
from sgaproof.search.certify.algebra.samples import TOLERANCE, Array, evaluate, points
from sgaproof.search.certify.scalars.bernstein import Expansion, expansions

# The ratios of the two slacks at which a range may be cut, the simplest first.
CUTS = sorted(
    {fmpq(a, b) for a in range(1, 6) for b in range(1, 6)}
    | {fmpq(2) ** k for k in (-10, -7, -5, -4, -3, 3, 4, 5, 7, 10)},
    key=lambda cut: (cut.p + cut.q, cut),
)
FEW_TERMS = 6
MAX_CUTS = 12  # nested, where the coefficients are numbers


def by_subdivision(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    def attempts() -> Iterator[Callable[[], Fact | None]]:
        for e in expansions(prover, context, p, strict):
            if len(e.form) > 2 and e.doubtful:
                yield partial(_subdivided, e, MAX_CUTS if _has_one_scale(e) else prover.splits)

    return prover.first(attempts())


def _subdivided(e: Expansion, cuts: int) -> Fact | None:
    if not e.doubtful:
        return e.prove()
    if not (cut := _cut(e)):
        return None
    if (fact := e.prover.attempt(_by_am_gm, e, e.doubtful)) or not cuts:
        return fact
    case, denial = Fact(cut, ">="), opposite(e.p, e.strict)
    if not (above := _subdivided(replace(e, lower=case), cuts - 1)):
        return None
    below = _subdivided(replace(e, upper=case.refuted_by(denial.plus(above))), cuts - 1)
    return below and denial.contradicted_by(below)


def _has_one_scale(e: Expansion) -> bool:
    """Whether the coefficients are numbers, up to a common factor and a scale."""
    form, n, analysis = e.form, len(e.form) - 1, e.context.ring.analysis
    return max(map(len, form)) <= FEW_TERMS and all(
        analysis(c**n).monic == analysis(form[0] ** (n - j) * form[n] ** j).monic
        for j, c in enumerate(form)
        if c
    )


def _by_am_gm(e: Expansion, doubtful: Sequence[int]) -> Fact | None:
    """Pair each doubtful term with its two neighbours, as in a + b >= 2 sqrt(a b)."""
    if any(j + 1 in doubtful for j in doubtful):
        return None
    rest, groups = list(e.form), dict[int, Fact]()
    for j in doubtful:
        a, c = (e.form[i] / (2 if 2 * i - j in doubtful else 1) for i in (j - 1, j + 1))
        if not (fact := _copositive(e, a, e.form[j], c)):
            return None
        groups[j] = fact
        rest[j - 1 : j + 2] = rest[j - 1] - a, a * 0, rest[j + 1] - c
    return e.termwise(rest, groups)


def _copositive(e: Expansion, a: Poly, b: Poly, c: Poly) -> Fact | None:
    """a up^2 + b low up + c low^2 >= 0, since b >= 0 or b^2 <= 4 a c."""
    prover, smaller, ring, low, up = e.prover, e.smaller, e.context.ring, e.lower, e.upper
    discriminant = 4 * a * c - b * b
    where = points(restricted(smaller, ring.variables(discriminant) | ring.variables(b)))
    values, sizes = evaluate(ring, discriminant, where)
    if ((values < -TOLERANCE * sizes) & (evaluate(ring, b, where)[0] < 0)).any():
        return None
    if not ((first := prover.prove(smaller, a)) and (last := prover.prove(smaller, c))):
        return None
    cross = product(low.poly * up.poly, [low, up])
    ends = total(a * up.poly**2 + c * low.poly**2, [(1, (first, up, up)), (1, (last, low, low))])
    denial = opposite(ends.poly + b * cross.poly, False)
    if not prover.may_hold(smaller, discriminant):
        negative = total(-b * cross.poly, [(1, (denial,)), (1, (ends,))]).divided_by(cross)
        smaller = assuming(smaller, negative)
    if not (room := prover.prove(smaller, discriminant)):
        return None
    gap = square(a * up.poly**2 - c * low.poly**2)
    products = [(1, (denial, denial)), (2, (denial, ends)), (1, (gap,)), (1, (room, cross, cross))]
    return denial.refuted_by(total(ring.zero, products))


def _cut(e: Expansion) -> Poly | None:
    """A bound through the place where the form is least; None if it is negative anywhere."""
    ring, variables = e.context.ring, 0
    top, bottom = _unit(e)
    for c in [*e.form, top, bottom]:
        variables |= ring.variables(c)
    if not (where := points(restricted(e.smaller, variables))).size:
        return None
    values, sizes = np.array([evaluate(ring, c, where) for c in e.form]).swapaxes(0, 1)

    def least(unit: Array) -> Array:
        ratios = np.outer([float(cut) for cut in CUTS], unit)
        shares = polyval(ratios, values, tensor=False) / polyval(ratios, sizes, tensor=False)
        return np.asarray(np.nan_to_num(shares, nan=1).min(axis=1))

    at_cuts = least(evaluate(ring, top, where)[0] / evaluate(ring, bottom, where)[0])
    near_roots = least(np.abs(values[0] / values[-1]) ** (1 / (len(e.form) - 1)))
    if min(at_cuts.min(), near_roots.min()) < -TOLERANCE:
        return None
    cut = CUTS[int(at_cuts.argmin())]
    if cut in (min(CUTS), max(CUTS)) and not _has_one_scale(e):
        cut = fmpq(1)
    return bottom * e.lower.poly - cut * top * e.upper.poly


def _unit(e: Expansion) -> tuple[Poly, Poly]:
    """Nonnegative polynomials whose ratio is a natural unit for the ratio of the slacks."""
    prover, smaller, ring = e.prover, e.smaller, e.context.ring

    def sizes(polys: Iterable[Poly]) -> list[Poly]:
        return [fact.poly for p in polys if p and (fact := prover.either_sign(smaller, p))]

    for pair in reversed(list(zip(e.line(e.lower), e.line(e.upper), strict=True))):
        if len(found := sizes(pair)) == 2 and all(prover.cheaply(smaller, p) for p in found):
            return found[0], found[1]
    for neighbours in (e.form[-2:], e.form[:2]):
        if len(found := sizes(neighbours)) == 2:
            reduced = (p / found[0].gcd(found[1]) for p in found)
            top, bottom = (p / min(map(abs, p.coeffs())) for p in reduced)
            if prover.may_hold(smaller, top):
                return top, bottom

    def root(c: Poly) -> Poly:
        powers = [(f, round(k / (len(e.form) - 1))) for f, k in ring.factor(c)]
        return prod((size**k for f, k in powers if k for size in sizes([f])), start=ring.one)

    return root(e.form[0]), root(e.form[-1])
