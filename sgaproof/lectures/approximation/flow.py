"""The limit differential equation, which the iterates follow as their gains vanish.

The lecture ends at the heading, so all of this is our own.
"""

from sgaproof import COST, REAL, VECTOR, Setting, dot, exp, grad, norm
from sgaproof.lectures.approximation import algorithm
from sgaproof.lectures.catalogue import section
from sgaproof.theories.functions import exp_of_sum
from sgaproof.theories.sequences import along_curve, gronwall


@section("""
    110  Our own results on the limit differential equation, which the second lecture only names
    sa-ode           the mean direction, as a velocity
    sa-ode-descent   V does not rise along a solution, if the velocity points downhill
    sa-ode-exponent  the rate of decay, for a Euclidean contraction
    sa-ode-rate      the quadratic V decays exponentially
""")
def flow() -> Setting:
    S = Setting(notation=algorithm.NOTATION | {"theta": r"\boldsymbol{\theta}(#1)"})
    target, theta, t = S.vector("theta_star"), S.symbol("theta", (REAL, VECTOR)), S.symbol("t")
    fixed = algorithm.mean_operator(S)
    equation = S.stipulate(
        "for all r: r >= 0 implies theta'(r) == F_bar(theta(r)) - theta(r)", "sa-ode"
    )

    # Any V that meets the first bound of Lemma 4.
    T = S.branch()
    V = T.symbol("V", COST)
    T.assume("(V is differentiable or V is twice differentiable) and c1 > 0")
    downhill = "for all x: dot(grad(V)(x), F_bar(x) - x) <= -c1*norm(grad(V)(x))**2"
    bound, U = T.assume(downhill, automatic=False)("theta(t)"), T.assuming("t >= 0")
    at_rate, W = along_curve(U, V, U.instance(equation, t)), T.assuming("0 <= t_0 <= t")
    lower = gronwall(W, at_rate, bound, rate=0, start="t_0")
    lower = W.prove("V(theta(t)) <= V(theta(t_0))", [lower, exp_of_sum(W, 0, 0)])
    W.together(at_rate, bound, lower, label="sa-ode-descent")

    # The quadratic V, for a contraction.
    T = S.branch()
    derivatives = algorithm.quadratic(T)(theta(t))
    e, d = theta(t) - target, S.F_bar(theta(t)) - target
    towards, *_ = algorithm.contracting(T, fixed, theta(t))
    U = T.assuming("t >= 0")
    at_rate = along_curve(U, T.V, U.instance(equation, t), derivatives)
    change = T.chain(dot(grad(T.V)(theta(t)), S.F_bar(theta(t)) - theta(t)), keep=[e, d])
    bound = change.equals(dot(e, -e + d), derivatives).expand().using(towards)
    [descent] = bound.coefficients(norm(e) ** 2)
    rate = T.define("rate", T.tidy(-2 * descent), "sa-ode-exponent", source=bound)
    gronwall(U, at_rate, bound, rate).equals(exp(-rate * t) * T.V(theta(0)), label="sa-ode-rate")
    return S
