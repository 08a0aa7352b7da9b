"""The means of proximal points, norms and the like are shown finite when a step misses them."""

from __future__ import annotations

from collections.abc import Iterable

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import finite, norm
from sgaproof.kernel.terms import Term, as_term, fresh
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.errors import trying


class WithMoments(Assumption):
    """An assumption that bounds the size of some calls."""

    def moments(self, S: Context, call: Term, field: Term) -> Iterable[Theorem]:
        """Yield the finite moments of a `call`, given a sigma-field."""
        return ()


def finite_moments(S: Context, call: Term, field: Term) -> list[Theorem]:
    """The finite moments that the assumptions in force give a call."""
    found: list[Theorem] = []
    asked = finite(norm(call) ** 2 if call.sort == VECTOR else call, field)
    for assumption in S._assumptions:
        if isinstance(assumption, WithMoments) and not found and (asked, assumption) not in _ASKED:
            _ASKED.add((asked, assumption))
            try:
                with trying("show that {} has a mean", call):
                    found += assumption.moments(S, call, field)
            finally:
                _ASKED.remove((asked, assumption))
    for fact in found:
        S._scope.keep(fact)
    return found


_ASKED: set[tuple[Term, Assumption]] = set()  # a bound may lead back to the call


def squeezed(S: Context, below: Theorem | None, above: Theorem, field: Term) -> Theorem:
    """A term has a mean if two bounds on it have. With none `below`, it is a square."""
    value, high = above.statement.args
    below = below or by_certificate(as_term(0) <= value, [])
    low = below.statement.args[0]
    means = (S._scope.show(finite(bound, field), effort=1) for bound in (low, high))
    return rules.modus_ponens(axioms.dominated(low, value, high, field), below, above, *means)


def near(S: Context, point: Term, centre: Term, bound: Theorem, field: Term) -> Theorem:
    """The second moment of a point, from a `bound` on its squared distance from a centre."""
    p, c, r = fresh(VECTOR, True), fresh(VECTOR, True), fresh(REAL, True)
    close = rules.assume(norm(p - c) ** 2 <= r)
    general = by_certificate(norm(p) ** 2 <= 2 * norm(c) ** 2 + 2 * r, [close])
    size = S._scope.reuse(general, {p: point, c: centre, r: bound.statement.args[1]}, [bound])
    return squeezed(S, None, size, field)
