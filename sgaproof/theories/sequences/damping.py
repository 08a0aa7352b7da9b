"""Recursions whose damping fades with time: they still die out, at rates that can be named."""

from __future__ import annotations

from functools import cache

from sgaproof.kernel import cited_limits
from sgaproof.kernel.syntax import converges, summable
from sgaproof.kernel.terms import bind
from sgaproof.proof.conjunctions import part
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.engine.scope import FILTRATION
from sgaproof.proof.result import Result
from sgaproof.theories.functions import exponentials
from sgaproof.theories.sequences import limits, series
from sgaproof.theories.sequences.series import invoke, over_time


def supermartingale(S: Context, x: Text, gain: Text, loss: Text, using: Using = ()) -> Result:
    """x converges and the losses add up, if eventually E[next x | past] <= x + gain - loss.

    The three are given at the present index, and the gains must be summable (Robbins-Siegmund).
    """
    past = bind("lambda", S.index, FILTRATION(S.now))
    sequences = (over_time(S, term) for term in (x, gain, loss))
    return invoke(S, cited_limits.robbins_siegmund(*sequences, past), using)


def dies_out(S: Context, u: Text, a: Text, b: Text, using: Using = ()) -> Result:
    """u -> 0, if eventually (next u) <= (1 - a) u + b, where a is not summable.

    A random u needs that only given the past, and a summable b. Otherwise b/a must tend to 0.
    """
    sequences = [over_time(S, term) for term in (u, a, b)]
    if not S[u].random:
        return invoke(S, cited_limits.damped_recursion(*sequences), using)
    settled = supermartingale(S, u, b, S[a] * S[u], using)
    facts = [settled, *series.listed(using)]
    return series.pathwise(S, _vanishing(), facts, u=sequences[0], a=sequences[1])


def rates(
    S: Context, u: Text, c: Text, offset: Text, d: Text, p: Text, using: Using, since: Text = 1
) -> list[Result]:
    """The rates of u for c > p, c == p and c < p, each under its condition (Chung's lemma).

    Eventually (next u) <= (1 - c/(k + offset)) u + d/k**(p + 1) must hold, where k is the index.
    """
    law = cited_limits.chung(over_time(S, u), S[c], S[offset], S[d], S[p])
    k, order = S.index, S[p] + 1
    facts = series.listed(using)
    if S[p].op != "number":  # the divisor must be shown not to vanish
        facts.append(S.close(exponentials.power_monotone(S.case(k >= 1), k, order, k, order)))
    all_three = invoke(S, law, facts, since)
    return [part(all_three, position) for position in range(3)]


@cache
def _vanishing() -> Result:
    """A convergent u >= 0 tends to 0, if a u is summable and a >= 0 is not."""
    S = limits.sequences("u a", "u(n) >= 0", "a(n) >= 0")
    series_facts = [S.assume(summable(over_time(S, "a(n)*u(n)"))), S.assume(~summable(S.a))]
    limit = series.limit_of(S, S.assume(converges(S.u)), "c")
    U = limit.setting
    T = U.assuming("c > 0")
    absurd = series.no_floor(
        T, "a(n)", "u(n)", "c/2", [series.near(T, limit, "c/2"), *series_facts]
    )
    zero, T = U.prove("c <= 0", U.close(absurd)), U.assuming("eps > 0")
    return S.close(series.by_margins(U, S.u, 0, T.eps, zero, series.near(T, limit, "min(eps, 1)")))
