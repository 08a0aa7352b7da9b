"""The bounds on exp and log that are exact to the second order.

Each says that some function falls. That is shown with no derivative, by cutting an interval into
pieces so short that the function's rise over all of them is as small as one likes.
"""

from collections.abc import Callable
from functools import cache

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import ceil, eq, exp, forall, function, implies, minimum
from sgaproof.kernel.terms import Like, Term, as_term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.elementary.deduction import by_induction, lemma, shown
from sgaproof.search.elementary.lemmas import (
    above_one_plus,
    above_tangent,
    addition,
    congruent,
    increasing,
    of_inverse,
    on,
    origin,
    positive,
)

_F, _N = variable("_f", (REAL, REAL)), variable("_n", INT)
_A, _B, _C, _S, _T = map(variable, ["_a", "_b", "_c", "_s", "_t"])


def _hardly_rises(f: Callable[[Term], Term], a: Like, b: Like, c: Like, s: Term, t: Term) -> Term:
    return implies(a <= s, s <= t, t <= b, f(t) <= f(s) + c * (t - s) ** 2)


@cache
def _subdivision() -> Theorem:
    """A function that rises by at most c (t - s)**2 from each s to each t does not rise."""
    f, a, b, c, n, h = _F, _A, _B, _C, _N, variable("_h")
    rises = forall(REAL, lambda s: forall(REAL, lambda t: _hardly_rises(f, a, b, c, s, t)))
    step = rules.specialize(rules.specialize(rules.assume(rises), a + n * h), a + n * h + h)
    start = shown(implies(0 <= n, 0 <= h, a <= a + n * h))
    claim = implies(0 <= h, a + n * h <= b, f(a + n * h) <= f(a) + n * c * h**2)
    pieces = by_induction(claim, n, [], [step, start])
    ratio, rise = c * (b - a) ** 2 / (f(b) - f(a)), f(b) - f(a)
    many = ceil(abs(ratio)) + 1
    enough = (
        shown(1 <= many),
        shown(implies(0 < rise, c * (b - a) ** 2 < many * rise), shown(ratio < many)),
    )
    width = (b - a) / n
    meets = shown(implies(1 <= n, eq(a + n * width, b)))
    facts = rules.substitute(pieces, h, width), meets, axioms.congruence(f, a + n * width, b)
    close = shown(implies(a <= b, 1 <= n, n * (f(b) - f(a)) <= c * (b - a) ** 2), *facts)
    falls = shown(implies(a <= b, f(b) <= f(a)), rules.substitute(close, n, many), *enough)
    return rules.discharge(falls, rises)


def _falls(f: Callable[[Term], Term], a: Like, b: Like, c: Like, *facts: Theorem) -> Theorem:
    """That `a <= b` gives `f(b) <= f(a)`, from facts at the points `_S` and `_T` between them."""
    step = shown(_hardly_rises(f, a, b, c, _S, _T), *facts)
    values = _F, function(REAL, f), _A, as_term(a), _B, as_term(b), _C, as_term(c)
    everywhere = rules.generalize(rules.generalize(step, _T), _S)
    return rules.modus_ponens(rules.substitute(_subdivision(), *values), everywhere)


def _parabola(t: Term) -> Term:
    return 1 + t + t**2 / 2


@lemma
def _crossing(x: Term, y: Term) -> Theorem:
    """exp gains on its Taylor polynomial of degree two."""
    facts = above_tangent(_S, _T), above_one_plus(_S)
    return _falls(lambda t: _parabola(t) - exp(t), x, y, 1, *facts)


@lemma
def quadratic(x: Term, u: Term) -> Theorem:
    claim = implies(0 <= x, _parabola(x) <= u) & implies(x <= 0, u <= _parabola(x))
    return shown(implies(on(x, u), claim), _crossing(0, x), _crossing(x, 0), origin())


@lemma
def cubic(x: Term, u: Term) -> Theorem:
    def lag(t: Term) -> Term:
        return _parabola(t) + t**3 / 6 - exp(t)

    right = _falls(lag, 0, x, 1 + x, above_tangent(_S, _T), _crossing(0, _S), origin())
    left = _falls(lambda t: -lag(t), x, 0, 1 - x, above_tangent(_T, _S), _crossing(_T, 0), origin())
    return shown(implies(on(x, u), _parabola(x) + x**3 / 6 <= u), left, right, origin())


def _pade(t: Term) -> Term:
    return (2 - t) * exp(t) - 2 - t


@lemma
def _pade_falls(x: Term, y: Term) -> Theorem:
    s, t = _S, _T
    facts = above_tangent(t, s), above_tangent(t, 0), origin()
    step = shown(implies(s <= t, s <= 2, _pade(t) <= _pade(s) + exp(t) * (t - s) ** 2), *facts)
    falls = _falls(_pade, x, minimum(y, 2), exp(2), step, increasing(t, 2))
    return shown(implies(x <= y, y <= 2, _pade(y) <= _pade(x)), falls, congruent(minimum(y, 2), y))


@lemma
def pade(x: Term, u: Term) -> Theorem:
    """log(u) is farther from 0 than 2 (u - 1)/(u + 1)."""
    claim = implies(0 <= x, 2 * (u - 1) <= x * (u + 1)) & implies(
        x <= 0, x * (u + 1) <= 2 * (u - 1)
    )
    facts = _pade_falls(0, x), _pade_falls(x, 0), origin(), positive(x)
    return shown(implies(on(x, u), claim), *facts)


@lemma
def sinh(x: Term, u: Term) -> Theorem:
    """log(u) is nearer to 0 than (u - 1/u)/2."""
    claim = implies(0 <= x, 2 * x <= u - 1 / u) & implies(x <= 0, u - 1 / u <= 2 * x)
    facts = quadratic(x, u), quadratic(-x, 1 / u), of_inverse(x, u)
    return shown(implies(on(x, u), claim), *facts)


@lemma
def below_parabola(x: Term, u: Term) -> Theorem:
    return shown(implies(on(x, u), implies(x <= 1, u <= 1 + x + x**2)), quadratic(x, u), pade(x, u))


@lemma
def below_exp_of_square(x: Term, u: Term, y: Term, v: Term) -> Theorem:
    """exp(x) <= x + exp(x**2)."""
    near = shown(implies(x <= 1, exp(x) <= 1 + x + x**2), below_parabola(x, exp(x)))
    general = shown(
        implies(x**2 <= y, exp(x) <= x + exp(y)), near, above_one_plus(y), increasing(x, y)
    )
    return shown(implies(on(x, u), on(y, v), x**2 <= y, u <= x + v), general)


@lemma
def _cosh_falls(x: Term) -> Theorem:
    def ratio(t: Term) -> Term:
        return (exp(t) + exp(-t)) * exp(-(t**2) / 2)

    s, t, h = _S, _T, _T - _S
    within, a, b = (0 <= s) & (s <= t) & (t <= x), exp(t) + exp(-t), exp(s) + exp(-s)
    facts = pade(2 * t, exp(2 * t)), addition(2 * t, -t), positive(-t)
    tanh = shown(implies(0 <= t, exp(t) - exp(-t) <= t * a), *facts)
    drop = shown(
        implies(within, a * (1 - t * h) <= b), tanh, above_tangent(t, s), above_tangent(-t, -s)
    )
    signs = positive(t), positive(-t), positive(s), positive(-s), positive(-(t**2) / 2)
    gain, bell = 1 + h * (t + s) / 2, above_tangent(-(t**2) / 2, -(s**2) / 2)
    lifted = shown(b * gain * exp(-(t**2) / 2) <= ratio(s), bell, *signs[2:4])
    near = shown(implies(within, a * (1 - (x**2 + 1) * h**2) <= a * (1 - t * h) * gain), *signs[:2])
    near = shown(implies(within, a * (1 - (x**2 + 1) * h**2) <= b * gain), near, drop)
    small = increasing(t, x), increasing(-t, x), increasing(-(t**2) / 2, 0), origin()
    size = shown(implies(within, ratio(t) <= 2 * exp(x)), *small, *signs)
    step = shown(
        implies(within, ratio(t) <= ratio(s) + ratio(t) * (x**2 + 1) * h**2), near, lifted, signs[4]
    )
    falls = _falls(ratio, 0, x, 2 * exp(x) * (x**2 + 1), step, size)
    facts = addition(x**2 / 2, -(x**2) / 2), origin(), positive(x**2 / 2)
    return shown(implies(0 <= x, exp(x) + exp(-x) <= 2 * exp(x**2 / 2)), falls, *facts)


@lemma
def cosh(x: Term, y: Term) -> Theorem:
    """cosh(x) <= exp(x**2/2)."""
    claim = implies(x**2 / 2 <= y, exp(x) + exp(-x) <= 2 * exp(y))
    return shown(claim, _cosh_falls(x), _cosh_falls(-x), increasing(x**2 / 2, y))
