"""The recursion of an even moment of the error, its step range and its limit, and big-O bounds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from sgaproof.automation import drift
from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import gap, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import add_up, dot, eq, finite, minimum, norm
from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine.certificates import by_certificate, combine, nonnegative
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import at, both_sides
from sgaproof.proof.errors import ProofError
from sgaproof.theories.declaring import listed
from sgaproof.theories.sequences.averaging import average
from sgaproof.theories.sequences.recursions import limit

MAX_ORDER = 12
_U, _V = variable("u", VECTOR, random=True), variable("v", VECTOR, random=True)
_WEIGHT = variable("weight")


@dataclass(frozen=True)
class Moments:
    """What `Setting.moments` derives of one moment of the error.

    Attributes:
        recursion: The next moment is at most a combination of the present ones, for any step-size.
        step_range: Under the ceiling `step_range.term`, the rate of that recursion is below 1.
        limit: The bound on the limit superior of the moment, under that ceiling.
    """

    recursion: Result
    step_range: Result
    limit: Result


def moments(S: Context, error: Text, order: int = 2, using: Using = (), label: str = "") -> Moments:
    """Derive a recursion for `E[norm(error)**order]`, a range for the step-size, and the limit.

    The `error` is the iterate less a fixed point, and the `order` is even, up to 12. There is one
    state and a constant step-size. The update may be made of these parts:

    - The mean direction is a weighted sum of gradients, vector fields, operators with a
      `spectrum`, and the iterate. A cost has Hessian bounds, or is smooth and convex.
    - A leak, or another bias, is anything that is left at the target. The limit then has a term
      that does not vanish with the step-size.
    - A preconditioner is an operator with `spectrum(P, a, b)`. The error is measured in the plain
      norm, so `(b - a)*L < (a + b)*mu` must be assumed.
    - The noise is a weighted sum of noises, estimates and batch means, each with the even moments
      up to the order. A bound may grow with the length of the error, the iterate or the gradient.

    The range is sufficient, and comes from curvature and a Lipschitz bound alone. For a sharper
    one, give a bound on `norm(mean of the next error)**2` in `using`. The three results get the
    labels `label`-recursion, `label`-range and `label`-limit.

    >>> S = sga.Setting("0 < mu <= L", "gamma > 0", step="gamma")
    >>> f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    >>> g = S.gradient_estimate("g", of=f, variance="sigma**2")
    >>> update = S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")
    >>> S.moments("x(k) - x_star").limit
    proved: limsup_k E[norm(x(k) - x_star)**2] <= gamma*sigma**2/(2*mu - gamma*L**2),
      if 0 < mu <= L and 0 < gamma < 2*mu/L**2
    """
    if (step_size := S.step) is None:
        raise InputError('name the step-size, as in Setting(..., step="gamma")')
    names = [label and f"{label}-{part}" for part in ("recursion", "range", "limit")]
    orders = _even_orders(order)
    shrinks = drift.contraction(S, drift.split(S, S[error]).mean, S[error], using)
    steps = [moment_step(S, error, n, [shrinks, *listed(using)]) for n in orders]
    recursions = [average(S, step, label=names[0] if step is steps[-1] else "") for step in steps]
    rates = [s.coefficients(norm(S[error]) ** n)[0] for n, s in zip(orders, steps, strict=True)]
    ranges = [_step_range(S, step_size, rate) for rate in rates]
    ceiling = _least(ranges)
    T = S.assuming(step_size < ceiling)
    stable = [T.apply(found) for found in ranges]
    limits: list[Result] = []
    for recursion, below_one in zip(recursions, stable, strict=True):
        bound = limit(T, recursion, [below_one, *limits])
        limits.append(bound if limits else bound.equals(_fraction(S, bound.rhs)))
    in_range = S._record(S.close(stable[-1]).proof, "the rate is below 1", names[1], value=ceiling)
    return Moments(recursions[-1], in_range, limits[-1].named(names[2]))


def moment_step(S: Context, error: Text, order: int, using: Using = (), weight: Text = 1) -> Result:
    """Bound `E[norm(next error)**order | past]` by a polynomial in `norm(error)**2`.

    This is the first step of `moments`, and takes the same `error` and `order`. Odd powers of the
    noise are split by Young's inequality, with the given `weight`.

    >>> S = sga.Setting("mu > 0")
    >>> s = S.noise("s", variance="sigma**2")
    >>> update = S.update(S.process("x"), "x(k) - mu*(x(k) + s(k))")
    >>> S.moment_step("x(k)", 2).rhs
    (1 - 2*mu + mu**2)*norm(x(k))**2 + mu**2*sigma**2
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
    _, polynomial = law.statement.args
    pathwise = combine(norm(following) ** order <= polynomial, [(None, size), (None, law)])
    keep = (a, error, n) if noisy else (a, error)
    line = T._record(pathwise, "Cauchy-Schwarz and Young", keep=keep).expand().expect()
    line = line.using(*noise_bounds).using(drift.contraction(S, a, error, using))
    for fact in T._scope.facts[len(S._scope.facts) :]:
        S._scope.keep(fact)
    return S._record(line.proof, "collected", keep=(error,))


@cache
def power_of_sum(p: int) -> Theorem:
    """Bound |u + v|**(2p) by a polynomial in |u|**2 and |v|**2, plus its term linear in v."""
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
            total += factor * normal(gap(fact.statement))
            uses.append((by_certificate(0 <= to_term(factor), [rules.assume(_WEIGHT > 0)]), fact))
    return combine(norm(add_up([_U, _V])) ** (2 * p) <= view.term(total), uses)


def _even_orders(order: int) -> range:
    if not isinstance(order, int) or order % 2 or not 2 <= order <= MAX_ORDER:
        raise InputError(f"the order must be even, from 2 to {MAX_ORDER}; got {order!r}")
    return range(2, order + 1, 2)


def _step_range(S: Context, step: Term, rate: Term) -> Result:
    """Find a ceiling on the step-size under which a rate is below 1.

    The rate is 1 - gain*step, plus losses of higher order. Each gets an equal share of the gain.
    """
    orders = S.by_order(rate - 1)
    if min(orders, default=0) != 1:
        raise ProofError(rate < 1, hint="the rate is not 1 less a multiple of the step-size")
    gain = S.tidy(-orders.pop(1))
    losses = {n: loss for n, c in orders.items() if normal(loss := _positive_terms(c)).coefficients}
    if not losses:
        return S.ceiling(rate < 1)
    shares = []
    for n, loss in losses.items():
        share = S.tidy(gain / len(losses), cancel=True)
        root = cancel(share / loss) ** Fraction(1, n - 1)
        shares.append(S.below(root, loss * step ** (n - 1) < share))
    ceiling = _least(shares)
    T = S.assuming(step < ceiling)
    theorem = S.close(T.prove(rate < 1, [T.apply(share) for share in shares])).proof
    return S._record(theorem, "a range for the step-size", value=ceiling)


def _fraction(S: Context, term: Term) -> Term:
    """In lowest terms, with each side of the fraction grouped by powers of the step-size."""
    lowest = cancel(term)
    return lowest.with_args(map(S.tidy, lowest.args)) if lowest.op == "div" else lowest


def _least(ranges: Sequence[Result]) -> Term:
    parts = (r.term.args if r.term.op == "min" else [r.term] for r in ranges)
    first, *others = dict.fromkeys(ceiling for each in parts for ceiling in each)
    return minimum(first, *others) if others else first


def _positive_terms(term: Term) -> Term:
    """A polynomial without its terms that have a minus sign."""
    view = Expansion()
    return view.term(_positive(view.polynomial(term)))


def _positive(polynomial: Polynomial) -> Polynomial:
    return Polynomial((monomial, c) for monomial, c in polynomial.coefficients.items() if c > 0)


def positive_part(S: Context, term: Text) -> Result:
    """Prove that a `term` is at most its summands with no minus sign, if no symbol is negative.

    >>> sga.Setting("mu > 0").positive_part("(1 - mu)**2").statement
    (1 - mu)**2 <= 1 + mu**2
    """
    term = S[term]
    dropped = nonnegative(S._scope, _positive_terms(-term))
    theorem = combine(term <= _positive_terms(term), [(None, dropped)])
    return S._record(theorem, "negative terms dropped")


def big_o(S: Context, term: Text, unit: Text, small: Sequence[Text], name: str) -> Result:
    """Prove `term <= C*unit`, which makes the constant in "term is O(unit)" explicit.

    The `term` is a polynomial in the `small` quantities, whose products in it are at most `unit`.
    C is a new parameter called `name`, assumed to be at least the sum of the positive coefficients.

    >>> S = sga.Setting("0 < mu <= 1", "L > 0")
    >>> S.big_o("L*mu**2 + 3*mu**3 - mu**4", "mu**2", small=["mu"], name="C")
    proved: L*mu**2 + 3*mu**3 - mu**4 <= C*mu**2, if 0 < mu <= 1 and L > 0 and 3 + L <= C
    """
    term, unit, symbols, view = S[term], S[unit], {S[each] for each in small}, Expansion()
    positive = _positive(view.polynomial(term))
    coefficients = positive.split(lambda atom: bool(view.restore(atom).variables & symbols))
    total = view.term(Polynomial.sum(coefficients.values()))
    C = S.above(name, total)
    large_enough = S._scope.show(total <= C)
    S._scope.keep(combine(0 <= C, [(None, nonnegative(S._scope, total)), (None, large_enough)]))

    ranges = [fact for fact in S._scope.facts if fact.statement.variables <= symbols]
    dropped = nonnegative(S._scope, _positive_terms(-term))
    uses = [(None, dropped), (S._scope.show(0 <= unit), large_enough)]
    for product, c in coefficients.items():
        within_unit = by_certificate(view.term(Polynomial.of(*product)) <= unit, ranges)
        uses.append((nonnegative(S._scope, view.term(c)), within_unit))
    return S._record(combine(term <= C * unit, uses), "each term is of that order")
