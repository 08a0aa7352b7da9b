"""The recursion of an even moment of the error, its step range and its limit, in one call."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from sgaproof.automation import drift
from sgaproof.automation.orders import positive_terms
from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import add_up, dot, eq, finite, minimum, norm
from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.combinations import combine
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import at, both_sides
from sgaproof.proof.errors import ProofError
from sgaproof.theories.sequences.recursions import average
from sgaproof.theories.sequences.recursions import limit as recursions_limit

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text, Using
    from sgaproof.proof.result import Result

MAX_ORDER = 12
_U, _V = variable("u", VECTOR, random=True), variable("v", VECTOR, random=True)
_WEIGHT = variable("weight")


@dataclass(frozen=True)
class Moments:
    """`limit` holds for step-sizes under `step_range.term`; `recursion` holds for all."""

    recursion: Result
    step_range: Result
    limit: Result


def moments(S: Context, error: Text, order: int = 2, using: Using = (), label: str = "") -> Moments:
    """Derive and prove the behaviour of E norm(error)**order, from the updates and hypotheses.

    `error` is the iterate less a fixed point, such as "x(k) - x_star". Gives the `recursion`, the
    `step_range` and the `limit`, labelled `label`-recursion, `label`-range and `label`-limit.
    """
    step_size = _step(S)
    names = [label and f"{label}-{part}" for part in ("recursion", "range", "limit")]
    given = list(using) if isinstance(using, Sequence) else [using]
    shrinks = drift.contraction(S, drift.split(S, S[error]).mean, S[error], using)
    steps = [moment_step(S, error, n, [shrinks, *given]) for n in _even_orders(order)]
    recursions = [average(S, step, label=names[0] if step is steps[-1] else "") for step in steps]
    rates = [
        step.coefficients(norm(S[error]) ** n)[0]
        for n, step in zip(_even_orders(order), steps, strict=True)
    ]
    ranges = [_step_range(S, rate) for rate in rates]
    ceiling = _least(found.term for found in ranges)
    T = S.assuming(step_size < ceiling)
    stable = [T.apply(found) for found in ranges]
    limits: list[Result] = []
    for recursion, below_one in zip(recursions, stable, strict=True):
        limit = recursions_limit(T, recursion, [below_one, *limits])
        limits.append(limit if limits else limit.equals(_fraction(S, limit.rhs)))
    step_range = S._record(
        S.close(stable[-1]).proof, "the rate is below 1", names[1], value=ceiling
    )
    return Moments(recursions[-1], step_range, limits[-1].named(names[2]))


def moment_step(S: Context, error: Text, order: int, using: Using = (), weight: Text = 1) -> Result:
    """E[norm(next error)**order | past], bounded by a polynomial in norm(error)**2.

    Odd powers of the noise are split by Young's inequality with the given weight.
    """
    error, orders = S[error], _even_orders(order)
    parts = drift.split(S, error)
    a, n, T = parts.mean, parts.noise, S.branch()
    noisy = orders[::-1] if normal(n).coefficients else []
    noise_bounds = [drift.noise_moment(T, parts, j, error, using) for j in noisy]
    T._scope.keep(T._scope.show(finite(norm(n) ** order, T.past), T._adopt(using)))

    following, total = at(error, S.index, S.index + 1), add_up([a, parts.gain * n])
    size = both_sides(lambda x: norm(x) ** order, T._scope.show(eq(following, total)))
    law = T._scope.reuse(power_of_sum(order // 2), {_U: a, _V: parts.gain * n, _WEIGHT: S[weight]})
    pathwise = combine(
        norm(following) ** order <= law.statement.args[1], [(None, size), (None, law)]
    )
    line = T._record(pathwise, "Cauchy-Schwarz and Young", keep=(a, error, *[n][: len(noisy)]))
    line = line.expand().expect()
    line = line.using(*noise_bounds).using(drift.contraction(S, a, error, using))
    for fact in T._scope.facts[len(S._scope.facts) :]:
        S._scope.keep(fact)
    return S._record(line.proof, "collected", keep=(error,))


@cache
def power_of_sum(p: int) -> Theorem:
    """A bound on |u + v|**(2p) in |u|**2 and |v|**2, but for the one term linear in v."""
    A, B, cross = norm(_U) ** 2, norm(_V) ** 2, dot(_U, _V)
    [inner], view = normal(cross).atoms(), Expansion()
    schwarz = by_certificate(cross**2 <= A * B, [])
    young = by_certificate(cross <= (_WEIGHT * A + B / _WEIGHT) / 2, [rules.assume(_WEIGHT > 0)])
    total, uses = normal(norm(_U + _V) ** (2 * p)), []
    linear = normal(2 * p * A ** (p - 1) * cross)
    for j in range(p, 0, -1):
        # Each pass lowers the highest power of the inner product: by one if odd, else by two.
        rest = (total - linear).split({inner}.__contains__).get((inner,) * j, Polynomial())
        if rest.coefficients:
            fact, lowered = (young, j - 1) if j % 2 else (schwarz, j - 2)
            factor = rest * Polynomial.of(*[inner] * lowered)
            total += factor * normal(fact.statement.args[1] - fact.statement.args[0])
            uses.append((by_certificate(0 <= to_term(factor), [rules.assume(_WEIGHT > 0)]), fact))
    return combine(norm(add_up([_U, _V])) ** (2 * p) <= view.term(total), uses)


def _even_orders(order: int) -> range:
    if not isinstance(order, int) or order % 2 or not 2 <= order <= MAX_ORDER:
        raise InputError(f"the order must be even, from 2 to {MAX_ORDER}; got {order!r}")
    return range(2, order + 1, 2)


def _step_range(S: Context, rate: Term) -> Result:
    """A ceiling under which each loss of higher order takes at most its share of the gain."""
    orders, step = S.by_order(rate - 1), _step(S)
    if min(orders, default=0) != 1:
        raise ProofError(rate < 1, hint="the rate is not 1 less a multiple of the step-size")
    gain = S.tidy(-orders.pop(1))
    losses = {n: loss for n, c in orders.items() if normal(loss := positive_terms(c)).coefficients}
    if not losses:
        return S.ceiling(rate < 1)
    shares = []
    for n, loss in losses.items():
        share = S.tidy(gain / len(losses), cancel=True)
        root = cancel(share / loss) ** Fraction(1, n - 1)
        shares.append(S.below(root, loss * step ** (n - 1) < share))
    T = S.assuming(step < _least(share.term for share in shares))
    theorem = S.close(T.prove(rate < 1, [T.apply(share) for share in shares])).proof
    return S._record(theorem, "a range for the step-size", value=theorem.statement.args[0].args[1])


def _fraction(S: Context, term: Term) -> Term:
    """In lowest terms, with each side of the fraction grouped by powers of the step-size."""
    lowest = cancel(term)
    return lowest.with_args(map(S.tidy, lowest.args)) if lowest.op == "div" else lowest


def _least(ceilings: Iterable[Term]) -> Term:
    first, *others = dict.fromkeys(x for c in ceilings for x in (c.args if c.op == "min" else [c]))
    return minimum(first, *others) if others else first


def _step(S: Context) -> Term:
    if S.step is None:
        raise InputError('name the step-size, as in Setting(..., step="gamma")')
    return S.step
