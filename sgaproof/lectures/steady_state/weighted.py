"""The steady state in a weighted norm, from both sides, under the hypotheses of Lemma 3.2.

The error moves almost as it would on a quadratic cost, with the noise that it has at the minimiser.
Lemmas 3.1 and 3.2 bound the difference.
"""

from collections.abc import Callable

import sgaproof as sga
from sgaproof import OPERATOR, E, Result, Setting, Term, dot, eq, norm, spectrum, trace
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.algorithm import BOUNDED_HESSIAN
from sgaproof.lectures.sayed.fourth_moment import fourth_moment
from sgaproof.lectures.steady_state import weights
from sgaproof.lectures.steady_state.weights import I, is_weight
from sgaproof.theories.functions import LipschitzHessian, taylor
from sgaproof.theories.sequences import over_time

NOTATION = {"H_o": "H_{o}", "s_o": r"\boldsymbol{s}^{o}"}
MOMENTS = "limsup_i E[norm(e(i))**2] <= b_2*mu", "limsup_i E[norm(e(i))**4] <= b_4*mu**2"


def hypotheses() -> Setting:
    """Those of Lemma 3.2, a Hessian that is Lipschitz at w_o, and the noise s_o at that point."""
    S = fourth_moment().assuming("mu < mu_o", "kappa_H >= 0")
    S.add_notation(NOTATION)
    S.assume(LipschitzHessian(S.J, S.w_o, "kappa_H"), "lipschitz-hessian")
    S.symbol("H_o", OPERATOR)
    at_minimum = S.stipulate("hessian(J)(w_o) == H_o", "hessian-at-minimum")
    S.remember(S.rewrite(S.hypothesis(BOUNDED_HESSIAN)(S.w_o), at_minimum))
    S.symbol("R_s", OPERATOR)
    S.vector("s_o", random=True)
    covariance = [S.assume("E[norm(s_o)**2] < oo"), S.assume("E[outer(s_o, s_o)] == R_s")]
    S.symbol("W", OPERATOR)
    S.remember(S.prove("2*mu*delta < 1"))
    S.bundle(covariance, "noise-at-minimum")
    return S


def assume_covariance(S: Setting, growth: str, label: str) -> Result:
    """The covariance of the noise tends to R_s with the error, in every weighted trace."""
    s = S["s(i)"]

    def close(W: Term) -> Term:
        change = S.E(dot(s, W @ s)) - trace(W @ S.R_s)
        return sga.implies(spectrum(W, 0, 1), abs(change) <= S[growth])

    return S.assume(sga.forall(OPERATOR, close), label, automatic=False)


def remainders(S: Setting, index: str) -> list[Result]:
    """Taylor's theorem at an iterate, for the cost and for its gradient."""
    both = S.rewrite(taylor(S, S.J, f"w({index})"), S.results["hessian-at-minimum"])
    back = S.prove(f"w({index}) - w_o == -e({index})", S.definition(S.e)(index))
    length = S.prove(eq(norm(back.rhs), norm(S.e(S[index]))))
    return S.split(S.rewrite(both, back, length, S.prove("grad(J)(w_o) == 0")))


def drift(S: Setting) -> Result:
    """Without the noise, a step moves the weighted norm almost as it does on a quadratic cost."""
    e, mu, results = S["e(i - 1)"], S.mu, S.results
    actual, model = S["A @ e(i - 1)"], (I - mu * S.H_o) @ e
    _, slope = remainders(S, "i - 1")
    [miss] = slope.lhs.args
    apart = S.prove(eq(actual - model, mu * miss), results["3.41"])
    short = [
        S.use(weights.shrinks(), H=H, x=e, using=results["3.41-spectrum"])
        for H in (S["H(i - 1)"], S.H_o)
    ]
    values = {"a": actual, "b": model, "x": e, "miss": miss, "c": S["11*kappa_H/8"]}
    return S.use(weights.nearby(), values, [apart, slope, *short])


def variance_relation(S: Setting, covariance: Result) -> Result:
    """Up to an error, the weighted norm moves as on a quadratic cost with the noise s_o."""
    W, mu, e, following = S.W, S.mu, S["e(i - 1)"], S["dot(e(i), W @ e(i))"]
    step = S.chain(following, keep=[S["A @ e(i - 1)"]]).unfold().expect()
    S.stop_unfolding()
    swapped = S.use(weights.moved_across(), H=S.H_o, x=e)
    moved, noise = S.rewrite(drift(S), swapped), S.instance(covariance, W)

    change = step.lhs - swapped.rhs - mu**2 * trace(W @ S.R_s)
    error = S.prove(abs(change) <= moved.rhs + mu**2 * noise.rhs, [step, moved, noise])
    error = even_powers(S, error, e)
    in_the_mean = E(following) - E(swapped.rhs) - mu**2 * trace(W @ S.R_s)
    return averaged(S, error, in_the_mean, S.tower(following), label="variance-relation")


def even_powers(S: Setting, bound: Result, e: Term) -> Result:
    """Split the odd powers of norm(e) in a bound at sqrt(mu), which is the order of the error."""
    first, third = S.split(S.use(weights.odd_powers(), x=e))
    cubic, linear = bound.coefficients(norm(e) ** 3, norm(e))
    raised = bound.rhs + cubic * (third.rhs - third.lhs) + linear * (first.rhs - first.lhs)
    return bound.at_most(S.tidy(raised, cancel=True), [first, third])


def averaged(S: Setting, bound: Result, mean: Term, *using: Result, label: str = "") -> Result:
    """From `abs(x) <= b`, that `abs(E[x]) <= E[b]`. The caller writes E[x] as the term `mean`."""
    [x], b = bound.lhs.args, S.expectation(bound.rhs, sga.TRIVIAL).rhs
    between = S.prove((-bound.rhs <= x) & (x <= bound.rhs), bound)
    return S.prove(abs(mean) <= b, [between, *using], label)


def moments(S: Setting) -> list[Result]:
    """The second and the fourth moment end below b_2 mu and b_4 mu**2."""
    return [S.hypothesis(limit) for limit in MOMENTS]


def by_the_lemmas(S: Setting) -> Callable[[Result, str], Result]:
    """Lemmas 3.1 and 3.2 give b_2 and b_4. This puts them in a result that assumes the two."""
    second = S.use(S.results["3.66"])
    b_2 = S.define("b_2", S.tidy(second.rhs / S.mu, cancel=True))
    fourth = S.use(S.results["3.67"], b=b_2)
    b_4 = S.define("b_4", fourth.rhs.args[1])
    limits = [second.equals(b_2 * S.mu), fourth.equals(b_4 * S.mu**2)]
    return lambda result, label: S.use(result, using=limits, label=label, b_2=b_2, b_4=b_4)


def in_the_limit(S: Setting, relation: Result) -> Result:
    """The covariance of the error ends near `P = mu/2 H^-1 R_s`, in every weighted trace."""
    W, H, mu, i = S.W, S.H_o, S.mu, S.index
    A, P = I - mu * H, mu / 2 * (sga.inverse(H) @ S.R_s)
    T = S.assuming(is_weight(W, H))
    T.stop_unfolding()

    def as_trace(X: Term, index: Term | int) -> Result:
        return T.use(weights.as_trace(), X=X, z=S.e(index))

    def deviation(index: Term | int) -> Term:
        return E(sga.outer(S.e(index), S.e(index))) - P

    small, at_rest = (T.use(fact, H=H, R=S.R_s, z=S.s_o) for fact in weights.at_rest())
    forcing, now = relation.rhs + at_rest.rhs, trace(W @ deviation(i))
    claim = abs(now - trace(A @ W @ A @ deviation(i - 1))) <= forcing
    moved = T.prove(claim, [relation, at_rest, as_trace(W, i), as_trace(A @ W @ A, i - 1)])

    e = S.e(-1)
    start = T.use(weights.covariance(), X=W, z=e, R=E(sga.outer(e, e)), m=1)
    start = T.prove(abs(trace(W @ deviation(-1))) <= start.rhs + small.rhs, [start, small])

    error = S.limsup(S.chain(forcing), moments(S))
    facts = [S.close(moved, for_all=[i, W]), S.close(start, for_all=[W]), error]
    values = {"H": H, "D": over_time(S, deviation(i - 1)), "f": over_time(S, forcing)}
    limit = T.use(weights.contraction(), values, facts, first=start.rhs, c=error.rhs)
    distance = abs(E(dot(S.e(i), W @ S.e(i))) - mu / 2 * trace(W @ sga.inverse(H) @ S.R_s))
    return T.limsup(T.prove(distance <= abs(now), as_trace(W, i)), limit)


def by_orders(S: Setting, limit: Result) -> Result:
    """Write the bound of a limit as a multiple of mu**(3/2) and one of mu**2."""
    orders = S.by_order(S.tidy(S.nu * limit.rhs, cancel=True))
    slow, fast = S.tidy(orders[1] / sga.sqrt(S.mu), cancel=True), S.tidy(orders[2], cancel=True)
    return limit.equals(1 / S.nu * (slow * S["mu**(3/2)"] + fast * S.mu**2))


def deviation(S: Setting, limit: Result) -> Result:
    """The weight I gives the mean-square deviation."""
    plain = S.use(limit, W=I)
    distance = S["abs(E[norm(e(i))**2] - mu/2*trace(inverse(H_o) @ R_s))"]
    return S.limsup(S.prove(distance <= plain.lhs(S.index)), plain)


def excess_risk(S: Setting, limit: Result) -> Result:
    """The weight H gives twice the excess risk, up to the remainder in Taylor's theorem."""
    H, e, excess = S.H_o, S["e(i)"], S["J(w(i)) - J(w_o)"]
    weighed = S.use(limit, W=H / S.delta, using=S.prove(is_weight(H / S.delta, H)))
    iterate = S.prove("w(i) == w_o - e(i)", S.definition(S.e)("i"))
    S.remember(S.prove("E[norm(w(i))**2] < oo", iterate))
    value, _ = remainders(S, "i")
    model = averaged(S, even_powers(S, value, e), E(excess) - E(dot(e, H @ e)) / 2)

    undone = S.prove(eq(trace(H @ sga.inverse(H) @ S.R_s), trace(S.R_s)))
    distance = abs(E(excess) - S.mu / 4 * trace(S.R_s))
    linear = S.prove(eq(E(dot(e, H / S.delta @ e)), E(dot(e, H @ e)) / S.delta))
    claim = distance <= S.delta / 2 * weighed.lhs(S.index) + model.rhs
    bound = S.prove(claim, [model, undone, linear])
    return S.limsup(bound, [weighed, *moments(S)])


@section("""
    130  The steady state in a weighted norm
    lipschitz-hessian      the Hessian is Lipschitz at the minimiser  our own
    hessian-at-minimum     the Hessian at the minimiser  our own
    noise-at-minimum       the covariance of the noise at the minimiser  our own
    covariance-growth      the covariance of the noise elsewhere  our own
    variance-relation      one step of the weighted mean square  our own
    weighted-steady-state  its limit, to first order  our own
""")
def weighted() -> Setting:
    S = hypotheses().assuming("kappa_1 >= 0", "kappa_2 >= 0")
    growth = "kappa_1*norm(e(i - 1)) + kappa_2*norm(e(i - 1))**2"
    covariance = assume_covariance(S, growth, "covariance-growth")
    weighed = S.assuming(is_weight(S.W, S.H_o))
    relation = variance_relation(weighed, covariance)
    T = S.assuming(*MOMENTS)
    limit = in_the_limit(T, relation)
    T.stop_unfolding()
    by_the_lemmas(weighed)(by_orders(limit.setting, limit), "weighted-steady-state")
    with_constants = by_the_lemmas(S)
    with_constants(by_orders(T, deviation(T, limit)), "msd-orders")
    with_constants(by_orders(T, excess_risk(T, limit)), "excess-risk-orders")
    return S
