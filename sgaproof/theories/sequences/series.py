"""Cited theorems on series, on recursions whose damping fades with time, and on flows."""

from sgaproof.kernel import cited_limits
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import summable, tends_to
from sgaproof.kernel.terms import bind, open_binder
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.steps import split
from sgaproof.theories.declaring import listed, parts_of
from sgaproof.theories.functions.exponentials import power_monotone
from sgaproof.theories.sequences import limits
from sgaproof.theories.sequences.limits import near, on_sequences, over_time


def apply_eventually(S: Context, law: Theorem, using: Using = (), since: Text = 0) -> Result:
    """Like `S.apply`, for a law with conditions that need hold only for all large indices."""
    condition, _ = law.statement.args
    onsets = []
    for part in condition.args if condition.op == "and" else [condition]:
        if part.op == "exists" and part.data[0] == INT:
            _, claim = open_binder(open_binder(part, S.index), S.index).args
            onsets.append(S.eventually(claim, using, since))
    return S.apply(law, [*onsets, *listed(using)])


@user_step
def p_series(S: Context, p: Text, using: Using = ()) -> Result:
    """Prove that the sum of `1/(k + 1)**p` converges if `p > 1`, and diverges if `p <= 1`.

    >>> S = sga.Setting()
    >>> p_series(S, 2).statement
    sum_k 1/(k + 1)**2 converges
    """
    law, facts = cited_limits.p_series(S[p]), S._adopt(using)
    forwards, _ = law.statement.args
    convergent, above_one = forwards.args
    if side := S._scope.attempt(above_one, facts):
        return S._record(follows(convergent, law, side), "p-series")
    return S._record(follows(~convergent, law, S._scope.show(S[p] <= 1, facts)), "p-series")


@user_step
def comparison_test(S: Context, u: Text, factor: Text, other: Result, using: Using = ()) -> Result:
    """Prove that the sum of `u` converges or diverges, as `other` says that the sum of v does.

    For all large indices, it needs `0 <= u <= factor*v` to converge, or `0 <= v <= factor*u` to
    diverge. Neither sequence is random.

    >>> S = sga.Setting()
    >>> comparison_test(S, "3/(k + 2)**2", 3, p_series(S, 2)).statement
    sum_k 3/(k + 2)**2 converges
    """
    diverges = isinstance(other, Result) and other.statement.op == "not"
    series = other.statement.args[0] if diverges else None
    if series is None or series.op != "summable":
        [v] = parts_of(other, "a convergent or divergent series", "summable")
        law = cited_limits.comparison_test(over_time(S, u), S[factor], v)
        return apply_eventually(S, law, [other, *listed(using)])
    [v], T = series.args, S.branch()
    supposed = T.assume(summable(over_time(S, u)))
    absurd = S.close(comparison_test(T, v(S.index), factor, supposed, using))
    return S._record(follows(~supposed.statement, *S._adopt([absurd, other])), "comparison test")


@user_step
def terms_vanish(S: Context, convergent: Result) -> Result:
    """Prove `u -> 0`, from a `convergent` sum of u, random or not.

    >>> S = sga.Setting()
    >>> terms_vanish(S, S.assume("sum_k mu_k**2 converges")).statement
    mu(k)**2 -> 0 as k -> oo
    """
    [u] = parts_of(convergent, "a convergent series", "summable")
    return limits.at_each_outcome(S, _terms_vanish(), convergent, u=u)


@on_sequences("u")
def _terms_vanish(S: Context) -> Result:
    sums = limits.limit_of(S, S.assume(summable(S.u)), "c")
    U = sums.setting
    T = U.assuming("eps > 0")
    margin = T["eps/(1 + eps)"]
    close = [near(T, limit, margin / 2) for limit in (sums, limits.shift(U, sums))]
    small = T.eventually(abs(S.u(S.n)) <= margin, close)
    return S.close(limits.by_epsilon(U, tends_to(S.u, 0), "eps", small))


@user_step
def robbins_siegmund(S: Context, x: Text, gain: Text, loss: Text, using: Using = ()) -> Result:
    """Prove that `x` converges and that the sum of `loss` does, almost surely.

    For all large indices it needs `E[x(k + 1) | past] <= x + gain - loss`, where the three are not
    negative and are known from the past. The sum of `gain` must converge.

    >>> S = sga.Setting("y_k >= 0", "sum_k y_k converges")
    >>> x = S.process("x", sga.REAL)
    >>> step = S.assume("x(k) >= 0 and x(k + 1) == x(k)/2 + y(k)")
    >>> robbins_siegmund(S, "x(k)", "y(k)", "x(k)/2", step).statement
    x(k) converges as k -> oo and sum_k x(k)/2 converges
    """
    sequences = (over_time(S, term) for term in (x, gain, loss, S.past))
    return apply_eventually(S, cited_limits.robbins_siegmund(*sequences), using)


@user_step
def dies_out(S: Context, u: Text, a: Text, b: Text, using: Using = ()) -> Result:
    """Prove `u -> 0`, from `0 <= u` and `u(k + 1) <= (1 - a)*u + b` for all large indices.

    The sum of `a` must diverge. If `u` is not random, it needs `0 < a <= 1` and `b/a -> 0`
    (Polyak's lemma). A random `u` needs the recursion given the past, and a finite sum of `b`.

    >>> S = sga.Setting("u_k >= 0", "0 < a_k <= 1", "u_{k+1} <= (1 - a_k)*u_k + b_k")
    >>> rates = S.assume("sum_k a(k) diverges and b(k)/a(k) -> 0 as k -> oo")
    >>> dies_out(S, "u(k)", "a(k)", "b(k)", rates).statement
    u(k) -> 0 as k -> oo
    """
    path, damping, forcing = (over_time(S, term) for term in (u, a, b))
    if not path.random:
        return apply_eventually(S, cited_limits.damped_recursion(path, damping, forcing), using)
    settled = robbins_siegmund(S, u, b, S[a] * S[u], using)
    return limits.at_each_outcome(S, _vanishing(), [settled, *listed(using)], u=path, a=damping)


@user_step
def chung(
    S: Context, u: Text, c: Text, offset: Text, d: Text, p: Text, using: Using = (), since: Text = 1
) -> list[Result]:
    """Prove the rates of Chung's lemma, from `u(k + 1) <= (1 - c/(k + offset))*u + d/k**(p + 1)`.

    This holds from the index `since` on, with `u >= 0` not random, `c > 0`, `d >= 0` and `p > 0`.
    The three results say `limsup k**p*u <= d/(c - p)` if `c > p`, `limsup k**p*u/log(k) <= d` if `c
    == p`, and that `limsup k**c*u` is finite if `c < p`.

    >>> S = sga.Setting("u_k >= 0", "u_{k+1} <= (1 - 3/(k + 3))*u_k + 4/(k + 1)**2")
    >>> fast, critical, slow = chung(S, "u(k)", c=3, offset=3, d=4, p=1)
    >>> S.apply(fast).statement
    limsup_k k*u(k) <= 4/(3 - 1)
    """
    law = cited_limits.chung(over_time(S, u), S[c], S[offset], S[d], S[p])
    k, order, facts = S.index, S[p] + 1, listed(using)
    if S[p].op != "number":  # the search is slow to see that the divisor does not vanish
        facts.append(S.close(power_monotone(S.case(k >= 1), k, order, k, order)))
    return split(S, apply_eventually(S, law, facts, since))


@on_sequences("u a", "u(n) >= 0", "a(n) >= 0")
def _vanishing(S: Context) -> Result:
    """A convergent u >= 0 tends to 0, if the sum of a u converges and that of a >= 0 does not."""
    losses, rates = S.assume("sum_n a(n)*u(n) converges"), S.assume("sum_n a(n) diverges")
    limit = limits.limit_of(S, S.assume("u(n) converges as n -> oo"), "c")
    U = limit.setting
    T = U.assuming("c > 0")
    finite = comparison_test(T, "a(n)", "2/c", losses, near(T, limit, "c/2"))
    zero = U.prove("c <= 0", [U.close(finite), rates])
    close = near(U.assuming("eps > 0"), limit, "min(eps, 1)")
    return S.close(limits.by_epsilon(U, "u(n) -> 0 as n -> oo", "eps", [zero, close]))


@user_step
def along_curve(S: Context, V: Text, velocity: Result, using: Using = ()) -> Result:
    """From the `velocity` `x'(t) == v`, prove `d/dt V(x(t)) == dot(grad(V)(x(t)), v)`.

    >>> S = sga.Setting()
    >>> V, x = S.cost("V"), S.symbol("x", (sga.REAL, sga.VECTOR))
    >>> along_curve(S, V, S.assume("x'(t) == -x(t)")).statement
    (r -> V(x(r)))'(t) == dot(grad(V)(x(t)), -x(t))
    """
    x, t, v = parts_of(velocity, "a derivative", "slope")
    return S.apply(cited_limits.along_curve(S[V], x, t, v), [velocity, *listed(using)])


@user_step
def gronwall(S: Context, change: Result, bound: Result, rate: Text, start: Text = 0) -> Result:
    """Prove Gronwall's inequality `f(t) <= exp(-rate*(t - start))*f(start)`, for `start <= t`.

    `change` says `f'(t) == g`, and `bound` says `g <= -rate*f(t)` with no hypothesis on t.

    >>> S = sga.Setting()
    >>> f = S.symbol("f", (sga.REAL, sga.REAL))
    >>> change = S.assume("for all r: f'(r) == -2*f(r)")("t")
    >>> gronwall(S.assuming("t >= 0"), change, S.prove("-2*f(t) <= -2*f(t)"), 2).statement
    f(t) <= exp(-2*(t - 0))*f(0)
    """
    f, t, g = parts_of(change, "a derivative", "slope")
    law = cited_limits.gronwall(f, bind("lambda", t, g), S[rate], S[start], t)
    return S.apply(law, [bound.setting.close(fact, for_all=[t]) for fact in (change, bound)])
