"""A process that gains in proportion to its size, at summable rates, gains a finite amount."""

from functools import cache

from sgaproof import Result, Setting, Term, exp_monotone, log, log_bounds, substitute
from sgaproof.lectures.sayed.recursion_lemmas import with_sequences
from sgaproof.theories.functions import exp_of_log, log_tangent
from sgaproof.theories.sequences import (
    at_each_outcome,
    comparison_test,
    limit_of,
    near,
    over_time,
    robbins_siegmund,
)


def gains_add_up(S: Setting, x: Term, gain: Term, c: Term, a: Term, using: list[Result]) -> Result:
    """The gains are summable, if E[next x | past] <= x + gain and 0 <= gain <= c a (1 + x).

    Here x >= 0, a >= 0 is summable, and all may be random. The proof takes log(1 + x), which gains
    at most c a and so converges by Theorem 6. Then each path of x is bounded.
    """
    following = substitute(x, {S.index: S.index + 1})
    size, next_size = log(1 + x), log(1 + following)
    sign, next_sign = (
        S.prove(0 <= log(1 + level), [log_bounds(S, 1 + level, using), *using])
        for level in (x, following)
    )
    tangent = log_tangent(S, 1 + x, 1 + following, using)
    S.remember(defined := S.dominated(next_size, 0, tangent.rhs, S.past, [next_sign, tangent]))
    step = S.prove(S.E(next_size) <= size + c * a, [tangent.expect(), *using])
    rates = at_each_outcome(S, _multiple(), using, u=over_time(S, a), c=c)
    settled, _ = S.split(robbins_siegmund(S, size, c * a, 0, [sign, defined, step, rates, *using]))
    paths = {name: over_time(S, term) for name, term in {"x": x, "y": gain, "a": c * a}.items()}
    return at_each_outcome(S, _on_a_bounded_path(), [settled, rates, *using], **paths)


@cache
def _multiple() -> Result:
    """c u is summable, if u >= 0 is and c >= 0."""
    S = with_sequences("u", "u(n) >= 0", "c >= 0")
    return comparison_test(S, "c*u(n)", "c", S.assume("sum_n u(n) converges"))


@cache
def _on_a_bounded_path() -> Result:
    """y is summable, if 0 <= y <= a (1 + x), a is summable and log(1 + x) converges."""
    S = with_sequences("x y a", "x(n) >= 0", "a(n) >= 0", "0 <= y(n) <= a(n)*(1 + x(n))")
    rates = S.assume("sum_n a(n) converges")
    limit = limit_of(S, S.assume("log(1 + x(n)) converges as n -> oo"), "c")
    U = limit.setting
    T, claim = U.case("log(1 + x(n)) <= c + 1"), "1 + x(n) <= exp(c + 1)"
    facts = [exp_monotone(T, "log(1 + x(n))", "c + 1"), exp_of_log(T, "1 + x(n)")]
    bounded = U.eventually(claim, [U.close(T.prove(claim, facts)), near(U, limit, 1)])
    return S.close(comparison_test(U, "y(n)", "exp(c + 1)", rates, bounded))
