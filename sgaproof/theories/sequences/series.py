"""Series of real numbers: which converge, and what follows for their terms."""

from __future__ import annotations

from functools import cache

from sgaproof.kernel import cited_limits
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import summable, tends_to
from sgaproof.kernel.terms import open_binder
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.result import Result
from sgaproof.theories.sequences import limits, limsups
from sgaproof.theories.sequences.limits import listed, over_time, parts_of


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


@cache
def _terms_vanish() -> Result:
    S = limsups.sequences("u")
    sums = limits.limit_of(S, S.assume(summable(S.u)), "c")
    U = sums.setting
    T = U.assuming("eps > 0")
    margin = T["eps/(1 + eps)"]
    close = [limits.near(T, limit, margin / 2) for limit in (sums, limits.shift(U, sums))]
    small = T.eventually(abs(S.u(S.n)) <= margin, close)
    return S.close(limits.by_epsilon(U, tends_to(S.u, 0), "eps", small))
