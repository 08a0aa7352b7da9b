"""Textbook theorems on a cost with a Lipschitz gradient, as `lipschitz_gradient` states it."""

from __future__ import annotations

from sgaproof.kernel import cited_limits
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.result import Result


@user_step
def descent_lemma(S: Context, V: Text, L: Text, x: Text, y: Text) -> Result:
    """Prove `V(y) <= V(x) + dot(grad(V)(x), y - x) + L*norm(y - x)**2/2` at `x` and `y`.

    The cost `V` is differentiable, and `L` is the Lipschitz constant of its gradient.

    >>> from sgaproof.theories.functions import lipschitz_gradient
    >>> S = sga.Setting()
    >>> _ = S.assume(lipschitz_gradient(S.cost("V"), S["L"]))
    >>> descent_lemma(S, "V", "L", S.vector("a"), S.vector("b")).rhs
    V(a) + dot(grad(V)(a), b - a) + L*norm(b - a)**2/2
    """
    return S.apply(cited_limits.descent_lemma(S[V], S[L], S[x], S[y]))


@user_step
def extreme_value(
    S: Context, V: Text, L: Text, centre: Text, low: Text, high: Text, using: Using = ()
) -> Result:
    """Prove that a gradient with no zero on a shell has a positive least `norm(grad(V)(x))**2`.

    The gradient of `V` is `L`-Lipschitz, and the shell is `low <= norm(x - centre)**2 <= high`.

    >>> from sgaproof.theories.functions import lipschitz_gradient
    >>> S = sga.Setting()
    >>> _ = S.assume(lipschitz_gradient(S.cost("V"), S["L"]))
    >>> steep = S.assume("for all x: norm(grad(V)(x))**2 > 0")
    >>> extreme_value(S, "V", "L", S.vector("c"), 1, 2, steep).statement
    for some t: t > 0 and (for all x: 1 <= ... <= 2 implies t <= norm(grad(V)(x))**2)
    """
    return S.apply(cited_limits.extreme_value(S[V], S[L], S[centre], S[low], S[high]), using)
