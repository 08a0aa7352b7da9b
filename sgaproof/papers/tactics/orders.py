"""That a constant of strong convexity is at most one of smoothness, which papers leave unsaid."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import INT, REAL, VECTOR
from sgaproof.kernel.syntax import norm
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.equations import attempt, remembered
from sgaproof.papers.tactics.laws import Law
from sgaproof.papers.tactics.problem import NEAREST, Line
from sgaproof.papers.tactics.rewriting import UNFOLDED
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.engine.dimension import by_a_nonzero_vector
from sgaproof.proof.errors import ProofError
from sgaproof.theories.declaring import ORIGIN

WORK = 300_000  # for each pair of constants
AWAY = variable("_away", VECTOR)


def orders(line: Line) -> Iterator[Theorem]:
    """mu <= L, for each mu in a goal and each L of an assumption that limits a step-size."""
    S, scope = line.S, line.S._scope
    limits = [f.statement for f in scope.facts if on_numbers(f.statement)]
    limiting = {x for formula in limits if len(formula.variables) > 1 for x in formula.variables}
    for below in S._assumptions:
        if (mu := getattr(below, "mu", None)) is None or not S[mu].variables & line.goal.variables:
            continue
        for law in (law for law in line.hypotheses if any(x.sort == VECTOR for x in law.bound)):
            constants = law.theorem.statement.variables & (limiting | line.goal.variables)
            for L in sorted((x for x in constants if x.sort == REAL), key=by_order):
                if L not in S[mu].variables and not scope.attempt(S[mu] <= L, effort=0):
                    prove = partial(_order, line, below, law, S[mu], L)
                    found = attempt(S, WORK, partial(remembered, S, S[mu] <= L, prove))
                    yield from filter(None, [found])


def _order(line: Line, below: Assumption, above: Law, mu: Term, L: Term) -> Theorem:
    """Both assumptions are taken between a solution and a point that is not one."""
    S, scope = line.S, line.S._scope
    anchor = next((a.solution for a in S._assumptions if a.solution is not None), ORIGIN)
    point = anchor + AWAY

    def between(law: Law) -> Theorem:
        points = iter([point, anchor])
        values = [S.index if x.sort == INT else next(points, anchor) for x in law.bound]
        return scope.detach(scope.instantiate(law.theorem, values))

    growth, bound = between(line.law(below.assumed[0].proof, 0)), between(above)
    f, sizes = below.subject, [norm(AWAY) ** 2]
    sizes += [f(point) - f(anchor)] if f is not None and f.sort == (VECTOR, REAL) else []
    for claim in (0 <= c * size for c in (L - mu, L**2 - mu**2) for size in sizes):
        lemma = Line(S, claim, [growth, bound], []).by_combination(UNFOLDED, NEAREST)
        if found := lemma and by_a_nonzero_vector(scope, mu <= L, [lemma, growth]):
            return scope.reuse(found, {S.index: as_term(0)})
    raise ProofError(mu <= L)
