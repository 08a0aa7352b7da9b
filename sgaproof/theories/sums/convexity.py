"""Jensen's inequality for a convex cost at an average, which may have weights."""

from collections.abc import Iterator, Sequence

from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.signature import COST, SCALARS
from sgaproof.kernel.syntax import eq, finite
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.context import Context
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import occurrences
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.gathering import folded
from sgaproof.proof.engine.sums.squares import common_factor
from sgaproof.proof.engine.termwise import Member, scaled_by
from sgaproof.proof.errors import trying
from sgaproof.theories.declaring import ORIGIN
from sgaproof.theories.functions.convex import Convex, convex_cost
from sgaproof.theories.functions.curvature import Curvature


def at_averages(S: Context, goal: Term, sums: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """For each convex f at an average in a goal, f(y) <= the average of f; and its mean."""
    means = [t for t in subterms(goal) if t.op == "expect" and not t.loose]
    for value in (call for call in calls(goal) if call.args[0].sort == COST):
        f, point = value.args
        if sums_in(point) and (Convex.find(S, f) or Curvature.of(S, f)):
            with trying("use Jensen's inequality on {}", value):
                for bound in jensen(S, value, sums, using):
                    yield bound
                    for mean in (mean for mean in means if occurrences(value, mean)):
                        yield averaged(S, bound, mean.args[1], using)
                        yield expectations.mean(S._scope, mean.args[0], mean.args[1])


def jensen(S: Context, value: Term, sums: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """f(y) <= sum(w*f(x)), if y is sum(w*x) for weights w >= 0 that add up to 1."""
    (f, y), forms = value.args, Forms(S._scope, using, value, *sums)
    for member, term, rest in folded(forms, y):
        inner = S._within(member.scope)
        for weight, x in _readings(member, f, term, to_term(rest, y.sort), sums):
            whole = S._scope.attempt(eq(member.total(weight), 1), using, 2)
            centre = whole and S._scope.attempt(eq(y, member.total(weight * x)), [whole])
            if whole and centre and (sign := member.scope.attempt(0 <= weight, member.using, 2)):
                below = convex_cost(inner, f)._above_tangent(inner, x, y)
                tangents = member.summed(scaled_by(sign, below))
                facts = [forms.fact(fact) for fact in (tangents, whole, centre)]
                aim, back = forms.goal(value <= member.total(weight * f(x)))
                yield back(by_certificate(aim, facts, 1))
                break


def _readings(
    member: Member, f: Term, term: Term, rest: Term, sums: Sequence[Term]
) -> Iterator[tuple[Term, Term]]:
    """Weights and points, of which the sum of a term and a rest may be the average."""
    j = member.index
    stated = [
        s.args[0](j) for s in sums if same(s.args[1], member.start) and same(s.args[2], member.stop)
    ]
    points = [call.args[1] for call in calls(*stated) if call.args[0] is f and j in call.variables]
    parts = _by_vector(term)
    first, weight = next(iter(parts.items()))
    bare = first if len(parts) == 1 else common_factor(term, lambda atom: atom.sort in SCALARS)[1]
    for point in dict.fromkeys([*points, canonical(bare + rest)]):
        if (share := _by_vector(point).get(first)) is not None:
            yield (
                canonical(cancel(weight / share) if j in share.variables else weight / share),
                point,
            )


def _by_vector(term: Term) -> dict[Term, Term]:
    parts = normal(term).split(lambda atom: atom.sort not in SCALARS)
    return {x: to_term(c) for (x,), c in sorted(parts.items(), key=lambda part: part[0][0].order)}


def averaged(S: Context, bound: Theorem, field: Term, using: Facts) -> Theorem:
    """The mean of Jensen's inequality. That of f(y) exists, since f lies above a tangent."""
    value, _ = bound.statement.args
    f, y = value.args
    if not S._scope.attempt(finite(value, field), [bound, *using]):
        using = [*using, convex_cost(S, f).at(S, y, ORIGIN)]
    S._scope.keep(S._scope.show(finite(value, field), [bound, *using], 1))
    return expectations.monotone(S._scope, bound, field, using)
