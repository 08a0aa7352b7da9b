"""Tactics that know that inner products come from vectors."""

from __future__ import annotations

from sgaproof.search.certify.context import Context
from sgaproof.search.certify.proofs import (
    NONNEGATIVE,
    ZERO,
    Fact,
    cauchy_schwarz,
    clash,
    opposite,
    product,
    refuted,
    squared_norm,
    total,
)
from sgaproof.search.certify.prover import Prover
from sgaproof.search.certify.rewriting import assuming
from sgaproof.search.certify.ring import Poly, Ring, Vector, inner_atom, members

from sgaproof.kernel.syntax import norm
from sgaproof.kernel.terms import Term


def vectors_in(ring: Ring, variables: int) -> list[Term]:
    found = {v for x in members(variables & ring.inner_products) for v in ring.atoms[x].args}
    return [v for v in ring.vectors if v in found]


def as_scalars(context: Context, variables: int) -> Context:
    """With a length for each vector, and Cauchy-Schwarz for each inner product in play."""
    ring = context.ring
    crossed = variables & ring.inner_products & ~ring.squared_norms
    facts, lengths = [], {}
    for v in vectors_in(ring, crossed):
        length = ring.gens[ring.index[norm(v)]]
        denial = opposite(length, False)  # to name a length is to bring its definition
        lengths[v] = refuted(denial, clash(denial, Fact(length, NONNEGATIVE)))
        squared = ring.gens[ring.index[inner_atom(v, v)]]
        facts += [lengths[v], Fact(squared - length**2, ZERO, silent=True)]
    for x in members(crossed):
        u, v = ring.atoms[x].args
        size = product(lengths[u].poly * lengths[v].poly, [lengths[u], lengths[v]])
        gram = cauchy_schwarz(ring, {u: ring.one}, {v: ring.one})
        for side in (ring.gens[x], -ring.gens[x]):
            denial = opposite(size.poly + side, False)
            products = [(1, (denial, denial)), (2, (denial, size)), (1, (gram,))]
            facts.append(refuted(denial, total(ring.zero, products)))
    return assuming(context, *facts, keep=crossed)


def by_vector_square(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Complete the square in one vector: a step of the LDL factorisation of a Gram form."""
    ring = context.ring
    variables = ring.variables(p)
    if (
        prover.scalar
        or not ring.has_gram
        or not variables & ring.inner_products & ~ring.squared_norms
    ):
        return None
    rows = []
    for v in vectors_in(ring, variables):
        columns = {u: ring.index[inner_atom(u, v)] for u in vectors_in(ring, variables)}
        row: Vector = {u: p.derivative(x) / (1 if u is v else 2) for u, x in columns.items()}
        if not any(c.degrees()[x] > 0 for c in row.values() for x in columns.values()):
            if not row[v]:
                return None
            rows.append((v, {u: c for u, c in row.items() if c}))
    if not rows:
        return None
    v, row = min(rows, key=lambda item: (len(item[1]) == 1, len(item[1][item[0]]), len(item[1])))
    common = ring.zero
    for c in row.values():
        common = common.gcd(c)
    if not (weight := prover.either_sign(context, common)):
        return None
    row = {u: c / weight.poly for u, c in row.items()}
    length = squared_norm(ring, row)
    if not (pivot := prover.prove(context, row[v])):
        return None
    if not (rest := prover.prove(context, row[v] * p - weight.poly * length.poly, strict)):
        return None
    products = [(1, (weight, length)), (1, (rest,))]
    return prover.unless_zero(
        context, p, strict, pivot, lambda positive: total(p, products, scale=[positive])
    )
