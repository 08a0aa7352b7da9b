"""The S-procedure, with multipliers that are rational functions of the parameters.

The goal and the hypotheses are quadratic forms in the state: the vectors, and some scalars. The
goal holds if it stays semidefinite after nonnegative multiples of the hypotheses are subtracted.
`facial_reduction` suggests such multipliers, and here they are proved for all parameters.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from sgaproof.search.algebra.context import Context
from sgaproof.search.algebra.facts import Fact, Product, opposite, total
from sgaproof.search.algebra.projection import restricted, subset, vector_part
from sgaproof.search.algebra.prover import Prover
from sgaproof.search.algebra.ring import Poly
from sgaproof.search.algebra.samples import points
from sgaproof.search.certify.scalars.elimination import split
from sgaproof.search.certify.vectors.facial_reduction import CENTRAL, FacialReduction
from sgaproof.search.certify.vectors.lmi import Family, state_of
from sgaproof.search.certify.vectors.pencils import Pencils

MAX_ANSWERS = 4
EDGE_TESTS = 8


def by_s_procedure(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    ring = context.ring
    variables = context.variables | ring.variables(p)
    if not ring.has_gram:
        return None
    if strict:  # deny the goal, and prove the opposite of something strict
        denial = opposite(p, strict)
        wider = context.with_facts(denial)
        positive = [*context.facts, *context.sign_facts(variables & ring.squared_norms)]
        tied = vector_part(wider)[0]
        for fact in (f for f in positive if f.strict and ring.variables(f.poly) & tied):
            if reverse := prover.attempt(prover.prove, wider, -fact.poly):
                return denial.refuted_by(fact.plus(reverse))
        absurd = by_s_procedure(prover, wider, -ring.one, False)
        return absurd and denial.refuted_by(total(ring.one, [(1, ())]).plus(absurd))
    for lengths in (True, False) if variables & ring.lengths else (False,):
        if found := prover.attempt(_with_state, prover, context, p, state_of(context, p, lengths)):
            return found
    return None


def _with_state(prover: Prover, context: Context, p: Poly, state: int) -> Fact | None:
    """Where lengths count as parameters, the multipliers may depend on them."""
    whole = Family.of(context, p, state)
    if not whole or not whole.hypotheses or not (family := whole.trimmed()):
        return None
    parameters = subset(context, ~state)
    search = FacialReduction(prover, parameters)
    if not search.points.size or not search.is_promising(family):
        return None
    for answer in islice(search.answers(family), MAX_ANSWERS):
        if fact := prover.attempt(_confirmed, prover, context, parameters, answer, p):
            return fact
    if search.nearest and prover.splits:
        for condition in _conditions(search.nearest[1]):
            if len(prover.signs(parameters, condition)) == 2:
                return split(prover, context, p, False, condition)
    return None


def has_no_multipliers(context: Context, p: Poly) -> bool:
    """Whether samples show p >= 0 to be false: in enough dimensions, the S-procedure is exact."""
    ring = context.ring
    context = restricted(context, ring.variables(p) | context.variables & ~ring.lengths)
    state = state_of(context, p, lengths=False)
    family = ring.has_gram and Family.of(context, p, state)
    if not family or not family.blocks:
        return False
    on_state = (fact for fact in context.facts if ring.variables(fact.poly) & state)
    if any(fact.relation != "!=" and fact not in family.hypotheses for fact in on_state):
        return False
    polys = [p, *(fact.poly for fact in family.hypotheses)]
    scalars = state & ~ring.inner_products
    monomials = (m for q in polys for m in ring.monomials(q))
    parts = {tuple((x, e) for x, e in m.powers if scalars >> x & 1) for m in monomials}
    if sum(map(len, parts)) > scalars.bit_count():  # a scalar occurs in two ways
        return False
    parameters = subset(context, ~state)
    central = points(parameters, central=True)[:, :CENTRAL]
    if not (tests := np.hstack([central, points(parameters)[:, :EDGE_TESTS]])).size:
        return False
    solutions = map(Pencils(ring, family, tests).solve, range(tests.shape[1]))
    return any(s and s.surely_falls_short for s in solutions)


def _conditions(family: Family) -> Iterator[Poly]:
    """The pivots of the one member's blocks, whose signs decide whether it is an answer."""
    for block in family.blocks:
        matrix = [[family.entry(slot)[0] for slot in row] for row in block]
        while matrix:
            (pivot, *top), *rest = matrix
            yield pivot * family.multipliers[0]
            scale = pivot or pivot + 1
            matrix = [[scale * c - a * b for b, c in zip(top, r, strict=True)] for a, *r in rest]


def _confirmed(
    prover: Prover, context: Context, parameters: Context, family: Family, p: Poly
) -> Fact | None:
    if not (scale := prover.either_sign(parameters, family.multipliers[0])):
        return None
    sign = 1 if scale.poly == family.multipliers[0] else -1
    rest = scale.poly * p
    products: list[Product] = []
    multiples = []
    for hypothesis, multiplier in zip(family.hypotheses, family.multipliers[1:], strict=True):
        rest = rest - sign * multiplier * hypothesis.poly
        if hypothesis.relation == "==":
            multiples.append((hypothesis, sign * multiplier))
        elif multiplier:
            if not (weight := prover.prove(parameters, sign * multiplier)):
                return None
            products.append((1, (weight, hypothesis)))
    used = total(scale.poly * p - rest, products, multiples)
    if not (squares := prover.prove(parameters, rest)):
        return None

    def degenerate(zero: Fact) -> Fact | None:
        return prover.where_zero(context, zero, p, False, used)

    argument = partial(total, p, [*products, (1, (squares,))], multiples)
    return prover.unless_zero(context, p, False, scale, argument, degenerate)
