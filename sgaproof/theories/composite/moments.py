"""The means of proximal points, norms and the like are shown finite when a step misses them."""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import finite, norm
from sgaproof.kernel.terms import Term, as_term, make
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knowledge
from sgaproof.proof.errors import holding, trying

# The calls whose moments are being sought, since a bound may lead back to one.
_ASKED: ContextVar[tuple[tuple[Term, Term], ...]] = ContextVar("moments", default=())


class WithMoments(Assumption):
    """An assumption that bounds the size of some calls."""

    def moments(self, S: Context, call: Term, field: Term) -> Iterable[Theorem]:
        """Yield the finite moments of a `call`, given a sigma-field."""
        return ()


def finite_moments(S: Context, call: Term, field: Term) -> list[Theorem]:
    """The finite moments that the assumptions in force give a call."""
    found: list[Theorem] = []
    if call.sort not in (REAL, VECTOR) or (call, field) in _ASKED.get():
        return found
    with holding(_ASKED, (*_ASKED.get(), (call, field))):
        for assumption in S._assumptions:
            if isinstance(assumption, WithMoments) and not found:
                with trying("show that {} has a mean", call):
                    found += assumption.moments(S, call, field)
    for fact in found:
        S._scope.keep(fact)
    return found


def has_second_moment(S: Context, vector: Term, field: Term) -> bool:
    """Whether that is plain. The engine seeks the moments of an argument before those of a call."""
    return 2 * knowledge(S._scope, vector, field).weight(vector) <= 1


def squeezed(S: Context, below: Theorem | None, above: Theorem, field: Term) -> Theorem:
    """A term has a mean if two bounds on it have. With none `below`, it is a square."""
    value, high = above.statement.args
    below = below or by_certificate(as_term(0) <= value, [])
    low = below.statement.args[0]
    means = (S._scope.show(finite(bound, field), effort=0) for bound in (low, high))
    return rules.modus_ponens(axioms.dominated(low, value, high, field), below, above, *means)


def near(S: Context, point: Term, centre: Term, bound: Theorem, field: Term) -> Theorem:
    """The second moment of a point, from a `bound` on `norm(point - centre)**2`."""
    return shifted(S, squeezed(S, None, bound, field), centre, point)


def shifted(S: Context, moment: Theorem, centre: Term, point: Term) -> Theorem:
    """The second moment of a point, from that of its difference from a centre."""
    square, field = moment.statement.args
    whole = norm(make("add", [square.args[0].args[0], centre])) ** 2
    other = S._scope.show(finite(norm(centre) ** 2, field), effort=0)
    found = expectation.integrable(whole, field, moment, other)
    return rules.restate(finite(norm(point) ** 2, field), found)
