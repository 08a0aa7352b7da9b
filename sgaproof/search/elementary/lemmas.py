"""The laws of exp, log and real powers, from `exp(x + y) == exp(x)*exp(y)` and `1 + x <= exp(x)`.

Most speak of points (x, u) and (y, v) on the graph of exp, so that one law serves exp, log and
powers alike: (t, exp(t)), (log(r), r) and (p*log(r), r**p) are all such points.
"""

from collections.abc import Callable

from sgaproof.kernel import axioms, cited
from sgaproof.kernel.syntax import eq, exp, implies, log, power
from sgaproof.kernel.terms import Like, Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.elementary.deduction import lemma, shown

Order = Callable[[Term, Term], Term]


def on(x: Like, u: Like) -> Term:
    """The point (x, u) is on the graph of exp."""
    return eq(exp(x), u)


@lemma
def addition(x: Term, y: Term) -> Theorem:
    return shown(on(x + y, exp(x) * exp(y)), cited.exponential(x, y))


@lemma
def origin() -> Theorem:
    return shown(on(0, 1), cited.exponential(as_term(0), as_term(0)))


@lemma
def above_one_plus(x: Term) -> Theorem:
    return shown(1 + x <= exp(x), cited.exponential(x, x))


@lemma
def positive(x: Term) -> Theorem:
    signed = shown(0 <= exp(x), addition(x / 2, x / 2))
    return shown(0 < exp(x), signed, addition(x, -x), origin())


@lemma
def above_tangent(x: Term, y: Term) -> Theorem:
    facts = addition(x, y - x), above_one_plus(y - x), positive(x)
    return shown(exp(x) * (1 + y - x) <= exp(y), *facts)


@lemma
def increasing(x: Term, y: Term) -> Theorem:
    claim = implies(x <= y, exp(x) <= exp(y)) & implies(x < y, exp(x) < exp(y))
    return shown(claim, above_tangent(x, y), positive(x))


@lemma
def injective(x: Term, y: Term) -> Theorem:
    return shown(implies(eq(exp(x), exp(y)), eq(x, y)), increasing(x, y), increasing(y, x))


@lemma
def congruent(x: Term, y: Term) -> Theorem:
    return shown(implies(eq(x, y), eq(exp(x), exp(y))), increasing(x, y), increasing(y, x))


# New points


@lemma
def of_log(u: Term) -> Theorem:
    return shown(implies(0 < u, on(log(u), u)), axioms.real_power_means(u, u))


@lemma
def of_product(x: Term, u: Term, y: Term, v: Term) -> Theorem:
    return shown(implies(on(x, u), on(y, v), on(x + y, u * v)), addition(x, y))


@lemma
def of_inverse(x: Term, u: Term) -> Theorem:
    return shown(implies(on(x, u), on(-x, 1 / u)), addition(x, -x), origin(), positive(x))


@lemma
def of_power(x: Term, u: Term, p: Term) -> Theorem:
    facts = axioms.real_power_means(u, p), congruent(p * x, p * log(u))
    claim = implies(on(x, u), on(p * x, power(u, p)))
    return shown(claim, logarithm(x, u), is_positive(x, u), *facts)


# One point


@lemma
def is_positive(x: Term, u: Term) -> Theorem:
    return shown(implies(on(x, u), 0 < u), positive(x))


@lemma
def positive_power(u: Term, p: Term) -> Theorem:
    return shown(
        implies(0 < u, 0 < power(u, p)), axioms.real_power_means(u, p), positive(p * log(u))
    )


@lemma
def logarithm(x: Term, u: Term) -> Theorem:
    claim = implies(on(x, u), eq(log(u), x))
    return shown(claim, is_positive(x, u), of_log(u), injective(log(u), x))


@lemma
def log_if_positive(u: Term) -> Theorem:
    facts = of_log(u), above_one_plus(log(u)), above_tangent(log(u), 0), origin()
    return shown(implies(0 < u, (1 - 1 / u <= log(u)) & (log(u) <= u - 1)), *facts)


# Two points


@lemma
def equal_values(x: Term, u: Term, y: Term, v: Term) -> Theorem:
    return shown(implies(on(x, u), on(y, v), eq(x, y), eq(u, v)), congruent(x, y))


@lemma
def equal_logs(x: Term, u: Term, y: Term, v: Term) -> Theorem:
    return shown(implies(on(x, u), on(y, v), eq(u, v), eq(x, y)), injective(x, y))


@lemma
def ordered(x: Term, u: Term, y: Term, v: Term) -> Theorem:
    """The logs are in the same order as the values."""
    forth = implies(x <= y, u <= v) & implies(x < y, u < v)
    back = implies(u <= v, x <= y) & implies(u < v, x < y)
    return shown(implies(on(x, u), on(y, v), forth & back), increasing(x, y), increasing(y, x))


@lemma
def tangent(x: Term, u: Term, y: Term, v: Term) -> Theorem:
    """exp lies above its tangent at x."""
    return shown(implies(on(x, u), on(y, v), u * (1 + y - x) <= v), above_tangent(x, y))


@lemma
def log_tangent(x: Term, u: Term, y: Term, v: Term) -> Theorem:
    """log lies below its tangent at u."""
    claim = implies(on(x, u), on(y, v), y - x <= v / u - 1)
    return shown(claim, tangent(x, u, y, v), is_positive(x, u))


@lemma
def strict_tangent(x: Term, u: Term) -> Theorem:
    """The tangent at 0 touches only there."""
    facts = above_one_plus(x / 2), addition(x / 2, x / 2), positive(x / 2)
    strict = shown(eq(x, 0) | (1 + x < exp(x)), *facts)
    return shown(implies(on(x, u), eq(x, 0) | (1 + x < u)), strict)


# Two powers with one exponent: the points (x, u), (y, v), (p*x, s) and (p*y, t)


@lemma
def _bernoulli(x: Term, p: Term) -> Theorem:
    line, value = 1 + p * (exp(x) - 1), exp(p * x)
    at_power = above_tangent(p * x, x), above_tangent(p * x, 0), origin()
    concave = shown(implies(0 <= p, p <= 1, value <= line), *at_power)
    above = above_tangent(x, p * x), above_tangent(x, 0), origin()
    steep = shown(implies(1 <= p, line <= value), *above)
    falling = shown(implies(p <= 0, line <= value), above_one_plus(p * x), above_one_plus(x))
    return shown(concave.statement & steep.statement & falling.statement, concave, steep, falling)


@lemma
def concave_power(x: Term, u: Term, y: Term, v: Term, p: Term, s: Term, t: Term) -> Theorem:
    """v**p lies below the tangent at u."""
    return _power_tangent(x, u, y, v, p, s, t, (0 <= p) & (p <= 1), lambda a, b: a <= b)


@lemma
def convex_power(x: Term, u: Term, y: Term, v: Term, p: Term, s: Term, t: Term) -> Theorem:
    """v**p lies above the tangent at u."""
    return _power_tangent(x, u, y, v, p, s, t, (p <= 0) | (1 <= p), lambda a, b: b <= a)


def _power_tangent(
    x: Term, u: Term, y: Term, v: Term, p: Term, s: Term, t: Term, range_: Term, below: Order
) -> Theorem:
    ratio = below(exp(p * (y - x)), 1 + p * (exp(y - x) - 1))
    scaled = shown(implies(range_, ratio), _bernoulli(y - x, p))
    products = addition(x, y - x), addition(p * x, p * (y - x)), positive(x), positive(p * x)
    claim = below(exp(x) * exp(p * y), exp(p * x) * (exp(x) + p * (exp(y) - exp(x))))
    general = shown(implies(range_, claim), scaled, *products)
    points = on(x, u), on(y, v), on(p * x, s), on(p * y, t)
    return shown(implies(range_, *points, below(u * t, s * (u + p * (v - u)))), general)


@lemma
def sublinear_power(x: Term, u: Term, y: Term, v: Term, p: Term, s: Term, t: Term) -> Theorem:
    """For p <= 1, the ratio of u**p to u falls."""
    return _power_ratio(x, u, y, v, p, s, t, p <= 1, lambda a, b: b <= a)


@lemma
def superlinear_power(x: Term, u: Term, y: Term, v: Term, p: Term, s: Term, t: Term) -> Theorem:
    """For p >= 1, the ratio of u**p to u grows."""
    return _power_ratio(x, u, y, v, p, s, t, 1 <= p, lambda a, b: a <= b)


def _power_ratio(
    x: Term, u: Term, y: Term, v: Term, p: Term, s: Term, t: Term, range_: Term, order: Order
) -> Theorem:
    a, b = p * x + y, p * y + x
    logs = shown(implies(range_, exp(x) <= exp(y), order(a, b)), increasing(y, x))
    values = shown(implies(order(a, b), order(exp(a), exp(b))), increasing(a, b), increasing(b, a))
    claim = implies(
        range_, u <= v, on(x, u), on(y, v), on(p * x, s), on(p * y, t), order(s * v, t * u)
    )
    return shown(claim, logs, values, addition(p * x, y), addition(p * y, x))
