"""Name the fact on randomness that a failed step lacks, in the user's own terms."""

from collections.abc import Iterator
from itertools import chain, combinations

from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import E, finite, norm
from sgaproof.kernel.terms import Term, subterms
from sgaproof.language import tidy
from sgaproof.proof.engine import expectations, iterates
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.integers import in_order
from sgaproof.proof.engine.integrability.moments import lacking
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.errors import ProofError
from sgaproof.proof.state import State

TAKE_IT = "take that `case`, or guard it by `if`"


def missing_fact(S: State, goal: Term, using: Facts) -> Iterator[str]:
    """What is not known of the times, the means and the draws in a goal; the likeliest first."""
    if goal.op == "finite":
        return iter([why_no_mean(S, goal.args[0], goal.args[1], using)])
    checks = _before_the_start, _no_mean, _unordered, _dependent
    return chain.from_iterable(check(S, goal, using) for check in checks)


def why_no_mean(S: State, term: Term, field: Term, using: Facts) -> str:
    """The first moment, or the bound, for want of which a mean may not exist."""
    text, laws = S._scope.text, iterates.recursions(S._scope)
    for part, order in lacking(S._scope, term, field, using):
        x, size = head(part), text(finite(norm(part) ** order))
        bound = f"give a bound on {text(part)} in `using`"
        if part.op == "div" and part.args[1].random and not part.args[0].random:
            return f"assume or prove that {text(part.args[1])} stays away from 0"
        if part.op in ("exp", "log", "power"):
            return bound
        if part.op not in ("call", "var") or not part.random:
            continue
        if x in S._drawn:
            return f"assume more moments of {x}, or a bound on it: nothing gives {size}"
        if x in laws and not indices(part)[0].variables:
            return f"give {x} an `initial` value, or a higher `start`: nothing gives {size}"
        if x in S._states and x not in laws:
            return f"give {x} its `update`, or a bound in `using`: nothing gives {size}"
        if part.op == "call" and part.args[1].sort == VECTOR:
            return f"nothing says how fast {text(part.args[0])} grows; {bound}"
        if x not in laws:
            return f"assume {size}, or {bound}"
    return "give a bound on the term in `using`, or prove the step given the past and `average` it"


def _timed(S: State, goal: Term) -> list[Term]:
    """The states and the draws in a goal, each at an index that is not random."""
    values = (call for call in calls(goal) if not isinstance(call.sort, tuple))
    found = [call for call in values if head(call) in (*S._states, *S._drawn)]
    return [call for call in found if indices(call)[0].sort == INT and not indices(call)[0].random]


def _before_the_start(S: State, goal: Term, using: Facts) -> Iterator[str]:
    scope, laws, timed = S._scope, iterates.recursions(S._scope), _timed(S, goal)
    for call in timed:
        x, index = head(call), indices(call)[0]
        if x in S._drawn and not scope.attempt(0 <= index, using):
            yield f"nothing is assumed of {scope.text(call)} unless {tidy(index) >= 0}; {TAKE_IT}"
        if x in laws and not scope.attempt(laws[x].lead <= index, using):
            earlier = (c for c in timed if head(c) is x and same(indices(c)[0] + 1, index))
            if any(not expectations.knows(scope, c, S.past) for c in earlier):
                late = index >= laws[x].lead
                yield f"the update gives {scope.text(call)} only if {late}; {TAKE_IT}"


def _no_mean(S: State, goal: Term, using: Facts) -> Iterator[str]:
    scope = expectations.knowing(S._scope, using)
    for term, field in (average.args for average in expectations_in(goal)):
        try:
            expectations.mean(scope, term, field, using=using)
        except ProofError as error:
            part = error.goal.args[0] if error.goal.op == "finite" else term
            remedy = why_no_mean(S, part, field, using)
            yield f"{scope.text(E(part, field))} may not exist; {remedy}"


def _unordered(S: State, goal: Term, using: Facts) -> Iterator[str]:
    scope, averages = S._scope, expectations_in(goal)
    drawn = [call for average in averages for call in _timed(S, average) if head(call) in S._drawn]
    fields = [call for call in calls(goal) if call.args[0] is FILTRATION]
    times = dict.fromkeys(canonical(indices(call)[0]) for call in (*drawn, *fields))
    for a, b in combinations(times, 2):
        if not in_order(scope, a, b) and not in_order(scope, b, a):
            yield f"nothing says which of the indices {a} and {b} is the earlier; take each `case`"


def _dependent(S: State, goal: Term, using: Facts) -> Iterator[str]:
    scope = expectations.knowing(S._scope, using)
    for term, _ in (average.args for average in expectations_in(goal)):
        for monomial in normal(term).coefficients:
            drawn = [c for atom in monomial for c in _timed(S, atom) if head(c) in S._drawn]
            for a, b in combinations(dict.fromkeys(drawn), 2):
                time = indices(a)[0]
                if head(a) is head(b) or not same(time, indices(b)[0]):
                    continue
                later = any(head(draw) in (head(a), head(b)) for draw in scope.later)
                stated = (h for h in scope.declared if {head(a), head(b)} <= h.variables)
                if not later and not any(t.op == "independent" for t in subterms(*stated)):
                    yield (
                        f"nothing says that {scope.text(a)} and {scope.text(b)} are independent; "
                        f"if they are, assume it, or declare {head(b)} `after` {head(a)}"
                    )
