"""The tower rule, and means that exist by domination."""

from __future__ import annotations

from sgaproof.kernel import axioms
from sgaproof.kernel.syntax import TRIVIAL, E, finite
from sgaproof.kernel.terms import Term
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.result import Result


def tower(
    S: Context,
    term: Text,
    given: Term = TRIVIAL,
    first: Term | None = None,
    using: Using = (),
    label: str = "",
) -> Result:
    """Prove the tower rule `E[E[x | first] | given] == E[x | given]`, and that these means exist.

    Args:
        term: The quantity x, with a finite mean. If x is not negative, `using` may instead say that
            the iterated mean is finite (Tonelli's theorem); later steps then know that x has one.
        given: The outer sigma-field; by default, none.
        first: A finer sigma-field; by default, the past.

    Examples:
        >>> S = sga.Setting()
        >>> u = S.draw("u", sga.REAL, bound=1)
        >>> S.split(S.tower("u(k)"))[-1].statement
        E[E[u(k) | past(k)]] == E[u(k)]
    """
    x, inner, facts = S[term], S.past if first is None else first, S._adopt(using)
    if any(fact.statement is finite(E(x, inner), given) for fact in facts):
        S._scope.keep(S._scope.detach(axioms.tonelli(x, given, inner), facts))
    return S.apply(axioms.tower(x, given, inner), using, label)


def dominated(
    S: Context,
    term: Text,
    low: Text,
    high: Text,
    given: Term = TRIVIAL,
    using: Using = (),
    label: str = "",
) -> Result:
    """Prove that a mean is finite, since `low <= term <= high` and both bounds have finite means.

    Args:
        term: A random number.
        low: A lower bound on it.
        high: An upper bound on it.
        given: The sigma-field that the means are given; by default, none.

    Examples:
        >>> S = sga.Setting()
        >>> t = S.symbol("t", random=True)
        >>> S.dominated("1/(1 + t**2)", 0, 1)
        proved: E[abs(1/(1 + t**2))] < oo
    """
    return S.apply(axioms.dominated(S[low], S[term], S[high], given), using, label)
