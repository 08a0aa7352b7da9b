"""The limit differential equation, which the iterates follow as their gains vanish.

The lecture ends at the heading, so all of this is our own.
"""

from sgaproof import Result, Setting
from sgaproof.kernel import cited, cited_limits
from sgaproof.kernel.signature import COST, REAL, VECTOR
from sgaproof.kernel.syntax import dot, exp, forall, grad, implies, norm, slope
from sgaproof.kernel.terms import Term, bind
from sgaproof.lectures.approximation.algorithm import (
    NOTATION,
    contracting,
    mean_operator,
    quadratic,
)
from sgaproof.lectures.catalogue import section
from sgaproof.proof.conjunctions import together


def falls(S: Setting, at_rate: Result, bound: Result, rate: Term, start: Term) -> Result:
    """Integrate, from `start` to the present time, a bound on the rate at which V changes."""
    along, t, change = at_rate.statement.args
    general, law = (
        bound.setting,
        cited_limits.gronwall(along, bind("lambda", t, change), rate, start, t),
    )
    always_so = [general.close(result, for_all=[t]) for result in (at_rate, bound)]
    return S.apply(law, always_so)


@section(
    110,
    "Our own results on the limit differential equation, which the second lecture only names",
    {
        "sa-ode": "the mean direction, as a velocity",
        "sa-ode-descent": "V does not rise along a solution, if the velocity points downhill",
        "sa-ode-exponent": "the rate of decay, for a Euclidean contraction",
        "sa-ode-rate": "the quadratic V decays exponentially",
    },
)
def flow() -> Setting:
    S = Setting(notation=NOTATION | {"theta": r"\boldsymbol{\theta}(#1)"})
    target, theta, t = S.vector("theta_star"), S.symbol("theta", (REAL, VECTOR)), S.symbol("t")
    fixed = mean_operator(S)

    def velocity(x: Term) -> Term:
        return S.F_bar(x) - x

    solves = forall(REAL, lambda r: implies(r >= 0, slope(theta, r, velocity(theta(r)))))
    equation = S.stipulate(solves, "sa-ode")

    def changes(T: Setting, using: list[Result]) -> Result:
        law = cited_limits.along_curve(T.V, theta, t, velocity(theta(t)))
        return T.apply(law, [T.instance(equation, t), *using])

    # Any V that meets the first bound of Lemma 4.
    T = S.branch()
    V = T.symbol("V", COST)
    T.assume(cited_limits.smooth(V) & T["c1 > 0"])
    downhill = forall(
        VECTOR, lambda x: dot(grad(V)(x), velocity(x)) <= -T.c1 * norm(grad(V)(x)) ** 2
    )
    bound, U = T.assume(downhill, automatic=False)(theta(t)), T.assuming("t >= 0")
    at_rate, W = changes(U, []), T.assuming("0 <= t_0 <= t")
    lower = falls(W, at_rate, bound, W[0], W.t_0)
    lower = W.prove(V(theta(t)) <= V(theta(W.t_0)), [lower, W.apply(cited.exponential(W[0], W[0]))])
    together(W, at_rate, bound, lower, label="sa-ode-descent")

    # The quadratic V, for a contraction.
    T = S.branch()
    derivatives, e, d = quadratic(T)(theta(t)), theta(t) - target, S.F_bar(theta(t)) - target
    towards, *_ = contracting(T, fixed, theta(t))
    U = T.assuming("t >= 0")
    at_rate = changes(U, [derivatives])
    change = T.chain(at_rate.statement.args[2], keep=[e, d]).equals(dot(e, -e + d), [derivatives])
    bound = change.expand().using(towards)
    [descent] = bound.coefficients(norm(e) ** 2)
    rate = T.define("rate", T.tidy(-2 * descent), "sa-ode-exponent", source=bound)
    decayed = falls(U, at_rate, bound, rate, U[0])
    decayed.equals(exp(-rate * t) * T.V(theta(0)), label="sa-ode-rate")
    return S
