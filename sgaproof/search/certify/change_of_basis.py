"""Change the basis of the vectors so that few inner products occur.

Join two basis vectors if their inner product occurs. If this graph is a forest, the Gram matrix has
a semidefinite completion whenever each edge meets Cauchy-Schwarz, so nothing else is needed.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.normal import by_order, canonical, normal, to_term
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import eq, ne
from sgaproof.kernel.terms import subterms
from sgaproof.search.algebra.certificates import write
from sgaproof.search.algebra.facts import Fact, total
from sgaproof.search.algebra.ring import Exchange, members
from sgaproof.search.certify.problem import Problem, atoms_of

MAX_VISITS = 8


def coupling(problem: Problem) -> tuple[int, ...]:
    """A cost to minimise: the cycles, the edges, the edges in the goal, and the terms."""
    ring = problem.ring
    polys = [fact.poly for fact in [*problem.facts, problem.denial] if fact]
    variables = ring.variables_of(polys) & ring.off_diagonal
    component, cycles = {v: v for v in ring.vectors}, 0
    for x in members(variables):
        a, b = (component[v] for v in ring.atoms[x].args)
        cycles += a is b
        component = {v: a if c is b else c for v, c in component.items()}
    in_goal = ring.variables(problem.denial.poly) & ring.off_diagonal if problem.denial else 0
    return cycles, variables.bit_count(), in_goal.bit_count(), sum(map(len, polys))


def decoupled(problem: Problem, spend: Callable[[], None]) -> Problem:
    """Exchange one basis vector at a time for a vector that the claim speaks of."""
    products = [t for t in subterms(*problem.formulas) if t.op in ("dot", "norm") and not t.loose]
    spoken = {canonical(v) for term in products for v in term.args if v.sort == VECTOR}
    for v in list(spoken):
        whole = normal(v)
        for atom in (atom for atom in whole.atoms() if atom.sort == VECTOR):
            spoken.add(to_term(whole.split({atom}.__contains__).get((), whole), VECTOR))
    known = {*problem.ring.index, *problem.ring.vectors}
    sums = [v for v in sorted(spoken, key=by_order) if len(normal(v).coefficients) > 1]
    candidates = [v for v in sums if all(a in known and a.op != "dot" for a in atoms_of(v))]
    nonzero = {problem.ring.atoms[x] for x in members(problem.plain.never_zero)}
    nonzero = {atom for atom in nonzero if atom.op in ("var", "call")}

    def neighbours(current: Problem) -> Iterator[Problem]:
        ring = current.ring
        for v in candidates:
            for old, c in ring.vector(v).items():
                basis = frozenset(ring.vectors) - {old} | {v}
                atoms = [ring.atoms[x] for x in members(ring.variables(c))]
                simple = len(c) == 1 and nonzero.issuperset(atoms)
                if simple and v not in ring.vectors and basis not in seen:
                    seen.add(basis)
                    spend()
                    exchange = Exchange(ring.vectors.index(old), v, ring.term(c))
                    exchanges = [*current.exchanges, exchange]
                    yield Problem(problem.comparisons, problem.denied, exchanges)

    best, queue, seen = problem, [problem], {frozenset(problem.ring.vectors)}
    for _ in range(MAX_VISITS):
        if not queue:
            break
        current = min(queue, key=lambda p: (coupling(p), -len(p.exchanges)))
        queue.remove(current)
        if current is not best and not coupling(best)[0] and coupling(current) >= coupling(best):
            break
        best = min(best, current, key=coupling)
        queue += neighbours(current)
    return best


def with_pivots(original: Problem, changed: Problem, certificate: Certificate) -> Certificate:
    """The certificate, after lemmas that let the kernel divide by the pivots."""
    ring, lemmas = original.ring, []
    for pivot in dict.fromkeys(exchange.pivot for exchange in changed.exchanges):
        p = ring.poly(normal(pivot))
        if not p.is_constant():
            [m] = ring.monomials(p * p)
            zero = Fact(p, "==", formula=eq(0, pivot))
            contradiction = total(ring.zero, original.plain.termwise([m]), [(zero, -p)])
            lemmas.append((ne(0, pivot), write(ring, contradiction)))
    return replace(certificate, lemmas=(*lemmas, *certificate.lemmas))
