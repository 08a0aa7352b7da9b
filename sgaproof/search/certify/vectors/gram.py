"""Tactics that use the semidefiniteness of the Gram matrix of the vectors.

They take a step of its LDL factorisation, solve for a null vector, or keep only its small minors.
"""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import combinations

from sgaproof.kernel.syntax import gram, norm
from sgaproof.kernel.terms import Term
from sgaproof.search.algebra.context import Context, meets
from sgaproof.search.algebra.facts import Fact, opposite, product, square, squared_norm, total
from sgaproof.search.algebra.projection import subset
from sgaproof.search.algebra.prover import Prover
from sgaproof.search.algebra.rewriting import assuming, in_solved_form, rule_for, solve
from sgaproof.search.algebra.ring import Poly, Ring, Vector, inner_atom, mask, members


def cauchy_schwarz(ring: Ring, u: Vector, v: Vector) -> Fact:
    p = ring.inner(u, u) * ring.inner(v, v) - ring.inner(u, v) ** 2
    return Fact(p, ">=", square=lambda _: gram(ring.vector_term(u), ring.vector_term(v)))


def _volume(ring: Ring, vectors: Sequence[Term]) -> Fact:
    """The Gram determinant of three vectors of the basis."""
    (a, b, c), (_, d, e), (_, _, f) = ([ring.dot(u, v) for v in vectors] for u in vectors)
    p = a * d * f + 2 * b * c * e - a * e**2 - d * c**2 - f * b**2
    return Fact(p, ">=", square=lambda _: gram(*vectors))


def vectors_in(ring: Ring, variables: int) -> list[Term]:
    found = {v for x in members(variables & ring.inner_products) for v in ring.atoms[x].args}
    return [v for v in ring.vectors if v in found]


def _rows(ring: Ring, p: Poly) -> list[tuple[Term, Vector]]:
    """For each vector in which p is quadratic, its row of the Gram form; the simplest first."""
    vectors, rows = vectors_in(ring, ring.variables(p)), []
    for v in vectors:
        columns = {u: ring.index[inner_atom(u, v)] for u in vectors}
        row = {u: p.derivative(x) / (1 if u is v else 2) for u, x in columns.items()}
        if not any(c.degrees()[x] > 0 for c in row.values() for x in columns.values()):
            rows.append((v, {u: c for u, c in row.items() if c}))
    return sorted(rows, key=lambda r: (list(r[1]) == [r[0]], len(r[1].get(r[0], ())), len(r[1])))


def by_ldl_step(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Complete the square in one vector: a step of the LDL factorisation of a Gram form."""
    ring = context.ring
    if context.as_scalars or not ring.has_gram or not ring.variables(p) & ring.off_diagonal:
        return None
    rows, plain = _rows(ring, p), subset(context, ~ring.off_diagonal)
    if not rows or not all(v in row and prover.may_hold(plain, row[v]) for v, row in rows):
        return None
    v, row = next((r for r in rows if meets(plain.either_sign(r[1][r[0]]), True)), rows[0])
    if not (weight := prover.either_sign(plain, reduce(Poly.gcd, row.values()))):
        return None
    row = {u: c / weight.poly for u, c in row.items()}
    length = squared_norm(ring, row)
    if not (pivot := prover.prove(plain, row[v])):
        return None
    if not (rest := prover.prove(plain, row[v] * p - weight.poly * length.poly, strict)):
        return None
    pivot = prover.cheaply(plain, row[v]) or pivot
    if not pivot.strict and not strict:
        own = squared_norm(ring, {v: ring.one})
        others = {u: c for u, c in row.items() if u is not v}
        first = weight.poly * row[v] * own.poly
        c = p - first - 2 * weight.poly * ring.inner({v: ring.one}, others)
        if not (last := prover.prove(plain, c)):
            return None
        ends = total(first + c, [(1, (weight, pivot, own)), (1, (last,))])
        angle = cauchy_schwarz(ring, {v: ring.one}, others)
        squares = [(4, (weight, own, rest)), (4, (weight, weight, angle))]
        return ends.dominates(p, [(1, (square(first - c),)), *squares])
    products = [(1, (weight, length)), (1, (rest,))]
    return prover.unless_zero(context, p, strict, pivot, partial(total, p, products, ()))


def by_null_vector(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Where a fact makes a combination of vectors zero, solve for one of them."""
    ring = context.ring
    if not ring.has_gram:
        return None
    plain = subset(context, ~ring.inner_products)
    for fact in context.inequalities:
        if any(not m.variables & ring.inner_products for m in ring.monomials(fact.poly)):
            continue
        rows = _rows(ring, -fact.poly)
        if not all(v in row and prover.may_hold(plain, row[v]) for v, row in rows):
            continue
        for v, row in rows:
            if not (pivot := prover.cheaply(plain, row[v])):
                continue
            length = squared_norm(ring, row)
            if not (others := prover.prove(plain, -fact.poly * pivot.poly - length.poly)):
                break
            short = total(-length.poly, [(1, (fact, pivot)), (1, (others,))])
            equations = {u: _orthogonal(ring, row, {u: ring.one}, short) for u in ring.vectors}
            if smaller := without_vector(prover, context, equations):
                return prover.prove(assuming(smaller), p, strict)
    return None


def _orthogonal(ring: Ring, null: Vector, other: Vector, short: Fact) -> Fact:
    """The inner product is zero, where `short` says that -|null|^2 >= 0."""
    nonzero = Fact(ring.inner(null, other), "!=")
    angle, size = cauchy_schwarz(ring, null, other), squared_norm(ring, other)
    products = [(1, (nonzero.squared(),)), (1, (angle,)), (1, (short, size))]
    return nonzero.refuted_by(total(ring.zero, products))


def without_vector(prover: Prover, context: Context, equations: dict[Term, Fact]) -> Context | None:
    """Solve for one vector, given that its inner products with each vector are those of others."""
    ring = context.ring
    solved = {ring.atoms[rule.variable] for rule in context.solved}
    left = [u for u in ring.vectors if inner_atom(u, u) not in solved]
    slopes = {
        v: in_solved_form(context, equations[v]).poly.derivative(ring.index[inner_atom(v, v)])
        for v in reversed(left)
    }
    for v in sorted(slopes, key=lambda v: slopes[v].total_degree()):
        smaller = context
        if ring.variables(slopes[v]) & ring.inner_products:
            continue
        for u in sorted(left, key=lambda u: u is v):
            x, equation = ring.index[inner_atom(u, v)], in_solved_form(smaller, equations[u])
            slope = equation.poly.derivative(x)
            lead = slope and not slope.degrees()[x] and prover.either_sign(smaller, slope, True)
            if not isinstance(lead, Fact):
                break
            smaller = solve(smaller, rule_for(equation, x, lead, ring), equations[u])
        else:
            return smaller
    return None


def as_scalars(context: Context, goal: Poly, triples: bool) -> Context:
    """With a length for each vector, and Cauchy-Schwarz for each inner product in play."""
    ring = context.ring
    polys = [goal, *(fact.poly for fact in context.facts)]
    off_diagonal = (context.variables | ring.variables(goal)) & ring.off_diagonal
    facts, lengths = [], {}
    for v in vectors_in(ring, off_diagonal):
        length = ring.gens[ring.index[norm(v)]]
        denial = opposite(length, False)  # to name a length is to bring its definition
        lengths[v] = denial.contradicted_by(Fact(length, ">="))
        facts += [lengths[v], Fact(ring.dot(v, v) - length**2, "==", implicit=True)]
    for x in members(off_diagonal):
        u, v = ring.atoms[x].args
        size = product(lengths[u].poly * lengths[v].poly, [lengths[u], lengths[v]])
        minor = cauchy_schwarz(ring, {u: ring.one}, {v: ring.one})
        if triples or any(m.odd >> x & 1 for p in polys for m in ring.monomials(p)):
            slacks = size.poly + ring.gens[x], size.poly - ring.gens[x]
            facts += [size.dominates(slack, [(1, (minor,))]) for slack in slacks]
        else:
            facts.append(minor)
    for triple in combinations(lengths, 3) if triples else []:
        if not mask(ring.index[inner_atom(*uv)] for uv in combinations(triple, 2)) & ~off_diagonal:
            facts.append(_volume(ring, triple))
    scalar = Context(ring, context.facts, context.solved, context)
    scalar.as_scalars = context
    return assuming(scalar, *facts, keep=off_diagonal)


def by_quadratic_form(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Among scalars, a goal that has become a quadratic form goes back to the vector tactics."""
    ring, vectors = context.ring, context.as_scalars
    if not vectors or not ring.variables(p) & ring.off_diagonal:
        return None
    q, multiples = p, []
    for x in members(ring.variables(p) & ring.basis_lengths):
        v = {ring.atoms[x].args[0]: ring.one}
        definition = Fact(ring.gens[x] ** 2 - ring.inner(v, v), "==", implicit=True)
        _, by, q = ring.divide(q, definition.poly, x)
        multiples.append((definition, by))
    degrees = (
        sum(e for x, e in m.powers if ring.inner_products >> x & 1) for m in ring.monomials(q)
    )
    if ring.variables(q) & ring.lengths or max(degrees) > 1:
        return None
    fact = prover.prove(vectors, q, strict)
    return fact and total(p, [(1, (fact,))], multiples)
