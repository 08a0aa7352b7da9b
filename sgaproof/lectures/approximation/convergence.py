"""Theorems 6 and 7: supermartingales converge, and so does stochastic approximation."""

import sgaproof as sga
from sgaproof import Result, Setting, Term, exp_monotone, finite, log, norm, substitute
from sgaproof.lectures.approximation import lyapunov
from sgaproof.lectures.approximation.algorithm import NOTATION, iterates
from sgaproof.lectures.approximation.directions import directions
from sgaproof.lectures.catalogue import section
from sgaproof.theories import sequences as seq
from sgaproof.theories.functions import descent_lemma, exp_of_log, log_tangent


@section("""
    103  Stochastic approximation, Theorem 6: supermartingales
    sa-theorem-6-1  a nonnegative supermartingale converges
    sa-theorem-6-2  so it does with summable gains, and then its losses are summable
    sa-theorem-6    both parts
""")
def supermartingales() -> Setting:
    S = Setting(index="t", notation={"past": NOTATION["past"]})
    for name in "xyz":
        S.process(name, sga.REAL, start=1)
    S.assume("x(t) >= 0")
    S.assume("y(t) >= 0 and z(t) >= 0")
    S.assume("E[abs(x(t + 1)) | past] < oo")

    T = S.assuming("E(x(t + 1) | past) <= x(t)")
    no_gain = seq.comparison_test(T, 0, 0, seq.p_series(T, 2))
    settles, _ = T.split(seq.robbins_siegmund(T, "x(t)", 0, 0, no_gain))
    first = T.together(settles, label="sa-theorem-6-1", kind="cited")

    U = S.assuming("E(x(t + 1) | past) <= x(t) + y(t) - z(t)")
    both = seq.robbins_siegmund(U, "x(t)", "y(t)", "z(t)", U.assume("sum_t y(t) converges"))
    losses_vanish = seq.terms_vanish(U, U.split(both)[1])
    second = U.together(both, losses_vanish, label="sa-theorem-6-2", kind="cited")
    S.together(S.close(first), S.close(second), label="sa-theorem-6", kind="cited")
    return S


def descent_suffices(general: Setting) -> Result:
    """Going downhill on average, but for summable gains y, leads to the target."""
    S = general.branch()
    S.symbol("y", (sga.INT, sga.REAL), random=True)
    S.assume("y(t) is known given past")
    S.assume("y(t) >= 0 and c > 0")
    S.assume("E[abs(V(theta(t + 1))) | past] < oo")
    loss = "c*alpha(t)*norm(grad(V)(theta(t)))**2"
    descends = S.assume(f"E[V(theta(t + 1)) | past] <= V(theta(t)) + y(t) - {loss}")
    gains = S.assume("sum_t y(t) converges")
    settled = seq.robbins_siegmund(S, "V(theta(t))", "y(t)", loss, [descends, gains])
    arrives = seq.at_each_outcome(S, lyapunov.arrives(), settled, x=S.theta, a=S.alpha, scale=S.c)
    return arrives.named("sa-lyapunov-informal")


@section("""
    105  Stochastic approximation, Theorem 7: convergence
    sa-lyapunov-definition  what a Lyapunov function must satisfy
    sa-lyapunov-informal    descent on such a function gives convergence
    sa-theorem-7-1          the mean direction points downhill
    sa-theorem-7-2          the direction has affine power
    sa-theorem-7-3          gains that add up to infinity, while their squares do not
    sa-drift                one step of the Lyapunov function, given the past  our own
    sa-theorem-7            convergence almost surely, for gains that may depend on the past
""")
def convergence() -> Setting:
    """Any direction s, and any V that meets the corrected definition of a Lyapunov function."""
    S = iterates()
    S.symbol("s", (sga.INT, sga.VECTOR), random=True)
    update = S.assume("theta(t + 1) == theta(t) + alpha(t)*s(t)", automatic=False)
    S.assume("E[norm(s(t))**2 | past] < oo")
    conditions = lyapunov.assume(S)
    S.together(*conditions.values(), label="sa-lyapunov-definition", kind="definition")
    S.remember(nonnegative := conditions["nonnegative"])
    V, theta, t, alpha, slope = S.V, S.theta, S.t, S["alpha(t)"], S["grad(V)(theta(t))"]
    steps = S.assume("sum_t alpha(t) diverges")
    informal = descent_suffices(S)

    downhill = S.assume(f"dot({slope}, E[s(t) | past]) <= -c1*norm({slope})**2", automatic=False)
    S.together(downhill, S.assume("c1 > 0"), label="sa-theorem-7-1", kind="assumption")
    power = S.assume(f"E[norm(s(t))**2 | past] <= c2*(1 + norm({slope})**2)", automatic=False)
    S.together(power, S.assume("c2 > 0"), label="sa-theorem-7-2", kind="assumption")
    squares = S.assume("sum_t alpha(t)**2 converges")
    S.together(S.prove(alpha > 0), steps, squares, label="sa-theorem-7-3", kind="assumption")

    parabola = descent_lemma(S, V, "L", "theta(t)", "theta(t + 1)").unfold(update)
    S.remember(S.prove(finite(parabola.lhs, S.past), parabola))
    step = parabola.expect().using(downhill, power, label="sa-drift")

    # Random gains are small only from a random time on, so no step is taken to be short. Instead
    # all the terms in alpha**2 count as gains, which add up since the gradient is small where V is.
    descent, rise = step.coefficients(alpha * norm(slope) ** 2, alpha**2)
    level, gain = V(theta(t)), rise * alpha**2 * (1 + norm(slope) ** 2)
    flat, c = lyapunov.flat_where_low(S, nonnegative, theta(t)), rise * (1 + 2 * S.L)
    signs = [nonnegative(theta(t)), nonnegative(theta(t + 1))]
    rises = S.prove(step.lhs <= level + gain, step)
    small = S.prove((0 <= gain) & (gain <= c * alpha**2 * (1 + level)), [flat, *signs])
    gains = gains_add_up(S, level, gain, c, alpha**2, [*signs, rises, small, squares])
    values = {"y": seq.over_time(S, gain), "c": S.tidy(-descent)}
    S.use(informal, values, [step, small, gains], "sa-theorem-7")
    return S


@section("""
    107  Stochastic approximation, Theorem 7 for the quadratic Lyapunov function
    sa-quadratic-lyapunov     the quadratic V is a Lyapunov function    our own
    sa-theorem-7-centred      convergence, for a centred w              our own
    sa-theorem-7-contraction  convergence, for a Euclidean contraction  our own
""")
def quadratic_convergence() -> Setting:
    S, theorem = directions(), convergence().results["sa-theorem-7"]
    conditions = S.together(*lyapunov.of_quadratic(S), label="sa-quadratic-lyapunov")
    for label, lemma in [("centred", "sa-lemma-4"), ("contraction", "sa-lemma-4-contraction")]:
        T = S.results[lemma].setting.branch()
        T.assume("sum_t alpha(t) diverges and sum_t alpha(t)**2 converges")
        facts = [conditions, S.results[lemma], S.results["sa-update"]]
        T.use(theorem, using=facts, label=f"sa-theorem-7-{label}", V=T.V, L=1, c1=T.c1, c2=T.c2)
    return S


def gains_add_up(S: Setting, x: Term, gain: Term, c: Term, a: Term, using: list[Result]) -> Result:
    """The gains are summable, if E[next x | past] <= x + gain and 0 <= gain <= c a (1 + x).

    Here x >= 0, a >= 0 is summable, and all may be random. The proof takes log(1 + x), which gains
    at most c a and so converges by Theorem 6. Then each path of x is bounded.
    """
    following = substitute(x, {S.index: S.index + 1})
    size, next_size = log(1 + x), log(1 + following)
    sign, next_sign = (S.prove(0 <= term, using) for term in (size, next_size))
    tangent = log_tangent(S, 1 + x, 1 + following, using)
    S.remember(defined := S.dominated(next_size, 0, tangent.rhs, S.past, [next_sign, tangent]))
    step = S.prove(S.E(next_size) <= size + c * a, [tangent.expect(), *using])
    rates = seq.at_each_outcome(S, _summable_multiple(), using, u=seq.over_time(S, a), c=c)
    settled, _ = S.split(
        seq.robbins_siegmund(S, size, c * a, 0, [sign, defined, step, rates, *using])
    )
    paths = {name: seq.over_time(S, term) for name, term in {"x": x, "y": gain, "a": c * a}.items()}
    return seq.at_each_outcome(S, _on_a_bounded_path(), [settled, rates, *using], **paths)


def _summable_multiple() -> Result:
    """c u is summable, if u >= 0 is and c >= 0."""
    S = Setting("u_n >= 0", "c >= 0", index="n")
    return seq.comparison_test(S, "c*u(n)", "c", S.assume("sum_n u(n) converges"))


def _on_a_bounded_path() -> Result:
    """y is summable, if 0 <= y <= a (1 + x), a is summable and log(1 + x) converges."""
    S = Setting("x_n >= 0", "a_n >= 0", "0 <= y_n <= a_n*(1 + x_n)", index="n")
    rates = S.assume("sum_n a(n) converges")
    limit = seq.limit_of(S, S.assume("log(1 + x(n)) converges as n -> oo"), "c")
    U = limit.setting
    T, claim = U.case("log(1 + x(n)) <= c + 1"), "1 + x(n) <= exp(c + 1)"
    facts = [exp_monotone(T, "log(1 + x(n))", "c + 1"), exp_of_log(T, "1 + x(n)")]
    bounded = U.eventually(claim, [U.close(T.prove(claim, facts)), seq.near(U, limit, 1)])
    return S.close(seq.comparison_test(U, "y(n)", "exp(c + 1)", rates, bounded))
