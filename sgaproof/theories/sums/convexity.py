"""Jensen's inequality for a convex cost at an average, which may have weights."""

from collections.abc import Iterator, Sequence

from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COST, SCALARS
from sgaproof.kernel.syntax import dot, eq, finite, grad
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.logic import occurrences
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.gathering import folded
from sgaproof.proof.engine.sums.squares import common_factor
from sgaproof.proof.engine.termwise import Member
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
                        yield expectations.mean(S._scope, *mean.args)


def jensen(S: Context, value: Term, sums: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """f(y) <= sum(w*f(x))/sum(w), for each way to read y as sum(w*x)/sum(w)."""
    (f, y), forms = value.args, Forms(S._scope, using, value, *sums)
    for member, term, rest in folded(forms, y):
        for weight, x in _readings(member, f, term, to_term(rest, y.sort), sums):
            mass = canonical(member.stop - member.start) if weight is as_term(1) else member.total(weight)
            sign, filled = member.scope.attempt(0 <= weight, member.own, 2), S._scope.attempt(0 < mass, using)
            if sign and filled and (centre := S._scope.attempt(eq(y, member.total(weight * x) / mass), using, 2)):
                inner = S._within(member.scope)
                tangent = weight * (value + dot(grad(f)(y), x - y)) <= weight * f(x)
                tangent = member.scope.show(tangent, [sign, convex_cost(inner, f).at(inner, x, y)], 1)
                claim = value <= member.total(weight * f(x)) / mass
                yield _from_tangents(S, claim, member.summed(tangent), centre, filled)
                break


def _from_tangents(S: Context, claim: Term, tangents: Theorem, *facts: Theorem) -> Theorem:
    return S._scope.show(claim, [tangents, *facts], 1)


def _readings(
    member: Member, f: Term, term: Term, rest: Term, sums: Sequence[Term]
) -> Iterator[tuple[Term, Term]]:
    """Weights and points, of which the sum of a term and a rest may be the average."""
    j = member.index
    weight, _ = common_factor(term, lambda atom: atom.sort in SCALARS and j in atom.variables)
    _, x = common_factor(term, lambda atom: atom.sort in SCALARS)
    stated = [s.args[0](j) for s in sums if same(s.args[1], member.start) and same(s.args[2], member.stop)]
    points = [call.args[1] for call in calls(*stated) if call.args[0] is f and j in call.variables]
    leading = next(iter(normal(x).coefficients.values()))
    unit = to_term(normal(x) * Polynomial.of(times=1 / leading), x.sort)
    for point in dict.fromkeys([*points, canonical(x + rest), canonical(unit + rest)]):
        yield weight, point


def averaged(S: Context, bound: Theorem, field: Term, using: Facts) -> Theorem:
    """The mean of Jensen's inequality. That of f(y) exists, since f lies above a tangent."""
    value, _ = bound.statement.args
    f, y = value.args
    if not S._scope.attempt(finite(value, field), [bound, *using]):
        using = [*using, convex_cost(S, f).at(S, y, ORIGIN)]
    S._scope.keep(S._scope.show(finite(value, field), [bound, *using], 1))
    return expectations.monotone(S._scope, bound, field, using)
