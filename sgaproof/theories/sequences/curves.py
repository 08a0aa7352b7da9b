"""The counterpart of a recursion in continuous time. These steps apply cited theorems."""

from __future__ import annotations

from sgaproof.kernel import cited_limits
from sgaproof.kernel.terms import bind
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.result import Result
from sgaproof.theories.sequences.limits import listed, parts_of


@user_step
def along_curve(S: Context, V: Text, velocity: Result, using: Using = ()) -> Result:
    """Prove the chain rule `d/dt V(x(t)) == dot(grad(V)(x(t)), v)`.

    Args:
        S: The setting.
        V: A differentiable cost.
        velocity: That the curve x has the derivative v at the time t.

    Examples:
        >>> S = sga.Setting()
        >>> V, x = S.cost("V"), S.symbol("x", (sga.REAL, sga.VECTOR))
        >>> along_curve(S, V, S.assume("x'(t) == -x(t)")).statement
        (r -> V(x(r)))'(t) == dot(grad(V)(x(t)), -x(t))
    """
    x, t, v = parts_of(velocity, "a derivative", "slope")
    return S.apply(cited_limits.along_curve(S[V], x, t, v), [velocity, *listed(using)])


@user_step
def gronwall(S: Context, change: Result, bound: Result, rate: Text, start: Text = 0) -> Result:
    """Prove `f(t) <= exp(-rate*(t - start))*f(start)` by Gronwall's inequality.

    Args:
        S: The setting, in which `start <= t`.
        change: That f has the derivative g at the time t, which is a symbol.
        bound: That `g <= -rate*f(t)`. Its setting assumes nothing of t.
        rate: A constant.
        start: The first time.

    Examples:
        >>> S = sga.Setting()
        >>> f = S.symbol("f", (sga.REAL, sga.REAL))
        >>> change = S.assume("for all r: f'(r) == -2*f(r)")("t")
        >>> gronwall(S.assuming("t >= 0"), change, S.prove("-2*f(t) <= -2*f(t)"), 2).statement
        f(t) <= exp(-2*(t - 0))*f(0)
    """
    f, t, g = parts_of(change, "a derivative", "slope")
    law = cited_limits.gronwall(f, bind("lambda", t, g), S[rate], S[start], t)
    return S.apply(law, [bound.setting.close(fact, for_all=[t]) for fact in (change, bound)])
