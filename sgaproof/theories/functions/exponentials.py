"""Inequalities for exp, log and real powers. Each is proved once, and reused by substitution."""

from __future__ import annotations

from functools import cache

from sgaproof.kernel import axioms, cited
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import exp, log, power
from sgaproof.proof import lemmas
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.result import Result


@user_step
def exp_positive(S: Context, x: Text) -> Result:
    """Prove `exp(x) > 0`, for any `x`.

    >>> sga.exp_positive(sga.Setting(), "2*t").statement
    exp(2*t) > 0
    """
    return S.use(positive_exp(), x=x)


@user_step
def exp_monotone(S: Context, x: Text, y: Text, using: Using = ()) -> Result:
    """Prove `exp(x) <= exp(y)`, if `x` is at most `y`.

    >>> sga.exp_monotone(sga.Setting("t >= 0"), "t", "2*t").statement
    exp(t) <= exp(2*t)
    """
    return S.use(_exp_monotone(), using=using, x=x, y=y)


@user_step
def power_below_exp(S: Context, x: Text, m: Text, using: Using = ()) -> Result:
    """Prove `0 <= (1 - x)**m <= exp(-m*x)`, if `x` is at most 1 and the integer `m` at least 0.

    >>> sga.power_below_exp(sga.Setting("t <= 1"), "t", "k").statement
    0 <= (1 - t)**k <= exp(-k*t)
    """
    return S.use(_power_below_exp(), using=using, x=x, n=m)


@user_step
def log_bounds(S: Context, x: Text, using: Using = ()) -> Result:
    """Prove `1 - 1/x <= log(x) <= x - 1`, if `x` is positive.

    >>> sga.log_bounds(sga.Setting("t > 0"), "t").statement
    1 - 1/t <= log(t) <= t - 1
    """
    return S.use(bounded_log(), using=using, x=x)


@user_step
def log_monotone(S: Context, x: Text, y: Text, using: Using = ()) -> Result:
    """Prove `log(x) <= log(y)`, if `x` is positive and at most `y`.

    >>> sga.log_monotone(sga.Setting("t > 0"), "t", "2*t").statement
    log(t) <= log(2*t)
    """
    return S.use(_log_monotone(), using=using, x=x, y=y)


@user_step
def log_tangent(S: Context, x: Text, y: Text, using: Using = ()) -> Result:
    """Prove the tangent bound `log(y) <= log(x) + (y - x)/x`, if `x` and `y` are positive.

    >>> log_tangent(sga.Setting("s > 0", "t > 0"), "s", "t").statement
    log(t) <= log(s) + (t - s)/s
    """
    return S.use(_log_tangent(), using=using, x=x, y=y)


@user_step
def log_above(S: Context, c: Text, x: Text, using: Using = ()) -> Result:
    """Prove `c <= log(x)`, if `x` is at least the exponential of `c`.

    >>> log_above(sga.Setting("exp(2) <= t"), 2, "t").statement
    log(t) >= 2
    """
    return S.use(_log_above(), using=using, c=c, x=x)


@user_step
def power_monotone(S: Context, x: Text, p: Text, y: Text, q: Text, using: Using = ()) -> Result:
    """Prove `0 < x**p <= y**q` for real powers, if `1 <= x <= y`, `p <= q` and `0 <= q`.

    >>> power_monotone(sga.Setting("t >= 1", "r >= 0"), "t", "r", "t + 1", "r").statement
    0 < t**r <= (t + 1)**r
    """
    return S.use(_power_monotone(), using=using, x=x, p=p, y=y, q=q)


@user_step
def power_step(S: Context, x: Text, p: Text, using: Using = ()) -> Result:
    """Prove `0 < x**p` and `(1 + p/(x + 1))*x**p <= (x + 1)**p`, if `x > 0` and `p >= 0`.

    >>> power_step(sga.Setting("t > 0", "r >= 0"), "t", "r").statement
    t**r > 0 and (1 + r/(t + 1))*t**r <= (t + 1)**r
    """
    return S.use(_power_step(), using=using, x=x, p=p)


def exp_of_sum(S: Context, x: Text, y: Text) -> Result:
    """Prove `exp(x + y) == exp(x)*exp(y)`, `1 + x <= exp(x)` and `exp(0) == 1`, for any x and y.

    >>> S = sga.Setting()
    >>> S.prove("exp(t)*exp(-t) == 1", exp_of_sum(S, "t", "-t")).status
    'proved'
    """
    return S.apply(cited.exponential(S[x], S[y]))


@cache
def positive_exp() -> Result:
    S = lemmas.setting(REAL, "x")
    signed = S.prove(exp(S.x) >= 0, exp_of_sum(S, S.x / 2, S.x / 2))
    return S.prove(exp(S.x) > 0, [signed, exp_of_sum(S, S.x, -S.x)])


@cache
def tangent_of_exp() -> Result:
    S = lemmas.setting(REAL, "x")
    return S.prove(1 + S.x <= exp(S.x), exp_of_sum(S, S.x, 0))


@cache
def _exp_monotone() -> Result:
    S = lemmas.setting(REAL, "x y", "x <= y")
    return S.prove(exp(S.x) <= exp(S.y), [exp_of_sum(S, S.y - S.x, S.x), exp_positive(S, S.x)])


@cache
def _power_below_exp() -> Result:
    S = lemmas.setting(REAL, "x", "x <= 1")
    x, n = S.x, S.n
    claim = (0 <= power(1 - x, n)) & (power(1 - x, n) <= exp(-n * x))
    return S.induct(claim, using=[exp_of_sum(S, -x, -n * x), exp_positive(S, -n * x)])


def exp_of_log(S: Context, x: Text, p: Text = 1) -> Result:
    """Prove `x**p == exp(p*log(x))` and `exp(log(x)) == x`, for `x > 0` and any p.

    >>> S = sga.Setting("t > 0")
    >>> S.prove("exp(log(t)) == t", exp_of_log(S, "t")).status
    'proved'
    """
    return S.apply(axioms.real_power_means(S[x], S[p]))


@cache
def bounded_log() -> Result:
    S = lemmas.setting(REAL, "x", "x > 0")
    x = S.x
    facts = [exp_of_log(S, x), exp_of_sum(S, log(x), 0), exp_of_sum(S, -log(x), log(x))]
    return S.prove((1 - 1 / x <= log(x)) & (log(x) <= x - 1), facts)


@cache
def _log_tangent() -> Result:
    S = lemmas.setting(REAL, "x y", "x > 0", "y > 0")
    x, y = S.x, S.y
    facts = [exp_of_log(S, x), exp_of_log(S, y), exp_of_sum(S, log(y) - log(x), log(x))]
    return S.prove(log(y) <= log(x) + (y - x) / x, facts)


@cache
def _log_monotone() -> Result:
    S = lemmas.setting(REAL, "x y", "0 < x <= y")
    return S.prove(log(S.x) <= log(S.y), log_tangent(S, S.y, S.x))


@cache
def _log_above() -> Result:
    S = lemmas.setting(REAL, "c x", "exp(c) <= x")
    c, x = S.c, S.x
    S.remember(S.prove(x > 0, exp_positive(S, c)))
    return S.prove(c <= log(x), [exp_of_log(S, x), exp_of_sum(S, c - log(x), log(x))])


@cache
def _power_monotone() -> Result:
    S = lemmas.setting(REAL, "x y p q", "1 <= x <= y", "p <= q", "0 <= q")
    x, y, p, q = S.x, S.y, S.p, S.q
    signed = S.prove(0 <= log(x), log_bounds(S, x))
    ordered = exp_monotone(S, p * log(x), q * log(y), [signed, log_monotone(S, x, y)])
    facts = [ordered, exp_positive(S, p * log(x)), exp_of_log(S, x, p), exp_of_log(S, y, q)]
    return S.prove((0 < power(x, p)) & (power(x, p) <= power(y, q)), facts)


@cache
def _power_step() -> Result:
    S = lemmas.setting(REAL, "x p", "x > 0", "p >= 0")
    x, p = S.x, S.p
    rise, start = p * log(x + 1) - p * log(x), p * log(x)
    steep = S.prove(p / (x + 1) <= rise, log_tangent(S, x + 1, x))
    facts = [steep, exp_of_sum(S, rise, start), exp_positive(S, start), exp_of_log(S, x, p)]
    claim = (0 < power(x, p)) & ((1 + p / (x + 1)) * power(x, p) <= power(x + 1, p))
    return S.prove(claim, [*facts, exp_of_log(S, x + 1, p)])


@cache
def positive_power() -> Result:
    S = lemmas.setting(REAL, "x p", "x > 0")
    x, p = S.x, S.p
    return S.prove(0 < power(x, p), [exp_positive(S, p * log(x)), exp_of_log(S, x, p)])
