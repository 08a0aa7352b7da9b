"""What a Lyapunov function must satisfy, and why a path that settles on it reaches the target."""

from functools import cache
from typing import NamedTuple

from sgaproof import Result, Setting
from sgaproof.kernel import cited_limits, rules
from sgaproof.kernel.cited_derivatives import lipschitz_gradient
from sgaproof.kernel.signature import COST, INT, REAL, VECTOR
from sgaproof.kernel.syntax import (
    converges,
    eq,
    exists,
    forall,
    grad,
    implies,
    norm,
    summable,
)
from sgaproof.kernel.terms import Term, open_binder
from sgaproof.lectures.approximation.algorithm import with_target
from sgaproof.proof.conjunctions import part
from sgaproof.theories.sequences import (
    at_each_outcome,
    by_epsilon,
    comparison_test,
    limit_of,
    near,
    over_time,
)


class Conditions(NamedTuple):
    """The lecture's formal definition has the first two. Theorem 7 needs the others as well."""

    nonnegative: Result
    flat_at_target: Result
    zero_at_target: Result
    smooth: Result
    flat_nowhere_else: Result
    bounded_sublevels: Result


def bounded(V: Term, target: Term, level: Term) -> Term:
    def within(radius: Term) -> Term:
        return forall(VECTOR, lambda x: implies(V(x) <= level, norm(x - target) ** 2 <= radius))

    return exists(REAL, within)


def formulas(V: Term, L: Term, target: Term) -> list[Term]:
    """The conditions, in their order."""
    return [
        forall(VECTOR, lambda x: V(x) >= 0, random=True),
        eq(grad(V)(target), 0),
        eq(V(target), 0),
        cited_limits.smooth(V) & (L > 0) & lipschitz_gradient(V, L),
        forall(VECTOR, lambda x: implies(norm(x - target) ** 2 > 0, norm(grad(V)(x)) ** 2 > 0)),
        forall(REAL, lambda level: bounded(V, target, level)),
    ]


def assume(S: Setting) -> Conditions:
    wanted = formulas(S.symbol("V", COST), S.symbol("L"), S.theta_star)
    return Conditions(*(S.assume(f, automatic=f.op == "and") for f in wanted))


def of_quadratic(general: Setting) -> Conditions:
    """Half the squared distance meets them all, with L = 1."""
    S = general.branch()
    V, target, derivatives = S.V, S.theta_star, S.results["sa-derivatives-V"]
    x, y, level = S.vector("x"), S.vector("y"), S.symbol("level")
    nonnegative, flat, zero, smooth, steep, _ = formulas(V, S[1], target)
    at_x, at_y = derivatives(x), derivatives(y)
    lipschitz = S.prove(norm(grad(V)(x) - grad(V)(y)) <= 1 * norm(x - y), [at_x, at_y])
    return Conditions(
        S.prove(nonnegative),
        S.prove(flat, derivatives(target)),
        S.prove(zero),
        S.prove(smooth, [at_x, S.close(lipschitz, for_all=[x, y])]),
        S.close(S.prove(open_binder(steep, x), at_x), for_all=[x]),
        S.close(S.exhibit(bounded(V, target, level), 2 * level), for_all=[level]),
    )


def flat_where_low(S: Setting, conditions: Conditions, x: Term) -> Result:
    """The squared gradient is at most 2 L V, since a gradient step cannot make V negative."""
    V, L, slope = S.V, S.L, grad(S.V)(x)
    parabola = S.apply(cited_limits.descent_lemma(V, L, x, x - slope / L))
    facts = [parabola, conditions.nonnegative(x - slope / L)]
    return S.prove(norm(slope) ** 2 <= 2 * L * V(x), facts)


def arrives(S: Setting, x: Term, a: Term, c: Term, using: list[Result]) -> Result:
    """x -> theta_star, if V(x) converges and the squared gradients have a finite sum, weighted c a.

    Here c > 0, and a must add up to infinity. The path x and the weights may be random.
    """
    return at_each_outcome(S, _arrives(), using, x=x, a=a, scale=c)


def _at(fact: Result, x: Term) -> Result:
    """A fact for all points at one, with its condition left standing."""
    return fact.setting._record(rules.specialize(fact.proof, x), "instance")


@cache
def _arrives() -> Result:
    S = with_target()
    conditions = assume(S)
    V, L, target, a = S.V, S.L, S.theta_star, S.symbol("a", (INT, REAL))(S.t)
    x = S.symbol("x", (INT, VECTOR))(S.t)
    slope, offset = grad(V)(x), norm(x - target) ** 2

    # By smoothness, V is small near the target, and the gradient is small where V is.
    parabola = S.apply(cited_limits.descent_lemma(V, L, target, x))
    at_target = [conditions.flat_at_target, conditions.zero_at_target]
    low = S.prove(2 * V(x) <= L * offset, [parabola, *at_target])
    flat = flat_where_low(S, conditions, x)

    # V(x) has a limit, so the path is bounded; by compactness it is steep away from the target.
    S.assume(a >= 0)
    S.assume("scale > 0")
    weight = S.scale * a
    diverges = comparison_test(S, weight, 1 / S.scale, S.assume(~summable(S.a)))
    losses = S.assume(summable(over_time(S, weight * norm(slope) ** 2)))
    limit = limit_of(S, S.assume(converges(over_time(S, V(x)))), "c")
    sublevel = limit.setting.obtain(conditions.bounded_sublevels(limit.rhs + 1), "R")
    U, c = sublevel.setting, limit.rhs
    inside = U.eventually(offset <= U.R, [near(U, limit, 1), _at(sublevel, x)])

    def steep(T: Setting, distance: Term) -> Result:
        law = cited_limits.extreme_value(V, L, target, distance, U.R)
        y = T.branch().vector("y")
        on_shell = T.prove(
            open_binder(law.statement.args[0].args[1], y), _at(conditions.flat_nowhere_else, y)
        )
        floor = T.obtain(T.apply(law, T.close(on_shell, for_all=[y])), "m")
        return _at(part(floor, 1), x)

    # So a positive limit would make the weighted sum infinite.
    far = steep(U.assuming(c > 0), c / L)
    T = far.setting
    floor = T.eventually(T.m <= norm(slope) ** 2, [far, inside, low, near(T, limit, c / 2)])
    finite_sum = comparison_test(T, weight, 1 / T.m, losses, floor)
    vanishes = U.prove(c <= 0, [U.close(finite_sum), diverges])

    # Then the gradient vanishes too, which it cannot do away from the target.
    W = U.assuming("eps > 0")
    far = steep(W, W.eps)
    T = far.setting
    small = near(T, limit, T.m / (4 * L))
    close = W.close(T.eventually(offset <= W.eps, [far, inside, flat, vanishes, small]))
    return S.close(by_epsilon(U, "x(t) -> theta_star as t -> oo", "eps", close))
