"""The dimension is at least 1. So `mu*norm(a)**2 <= L*norm(a)**2`, for any a, gives `mu <= L`."""

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import IDENTITY, exists, norm
from sgaproof.kernel.terms import Term, as_term, fresh, open_binder
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.scope import Facts, Scope

SOME_VECTOR = exists(VECTOR, lambda x: 0 < norm(x) ** 2)


def by_a_nonzero_vector(S: Scope, goal: Term, using: Facts) -> Theorem | None:
    """A goal from results on a constant vector that is arbitrary, and so may be taken nonzero."""
    fixed = goal.variables.union(*(h.variables for h in S.declared))
    spoken_of = frozenset().union(*(fact.statement.variables for fact in using)) - fixed
    for vector in sorted((x for x in spoken_of if x.sort == VECTOR and not x.random), key=by_order):
        nonzero = rules.assume(open_binder(SOME_VECTOR, vector))
        found = S.attempt(goal, [*using, nonzero], 1)
        if found and not any(vector in h.variables for h in found.hypotheses - {nonzero.statement}):
            return rules.obtain(_some_vector(), vector, found)
    return None


@once
def _some_vector() -> Theorem:
    """Were every vector 0, the identity would have a negative norm."""
    x, any_x, none = fresh(VECTOR), fresh(VECTOR, True), rules.assume(~SOME_VECTOR)
    shrinks = norm(IDENTITY @ x) ** 2 <= -1 * norm(x) ** 2
    at_x = by_certificate(shrinks, [axioms.witness(SOME_VECTOR, x), none])
    always = rules.generalize(rules.pathwise(at_x, x, any_x), any_x)
    absurd = rules.modus_ponens(axioms.norm_is_least(IDENTITY, as_term(-1)), always)
    return by_certificate(SOME_VECTOR, [rules.discharge(absurd, none.statement)])
