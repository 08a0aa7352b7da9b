"""Theorems from outside on series, limits and curves. Like those of `cited`, they are trusted.

`eventually` gives one onset for all outcomes, since what it quantifies here is never random.
"""

from collections.abc import Callable
from typing import Annotated

from sgaproof.kernel import syntax as s
from sgaproof.kernel.cited_derivatives import lipschitz_gradient
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.schemas import (
    Const,
    Cost,
    Filtration,
    Function,
    Process,
    Sequence,
    Vector,
    _cited,
)
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import (
    eq,
    eventually,
    exists,
    forall,
    implies,
    limsup_le,
    norm,
    sequence,
    slope,
    summable,
    tends_to,
)
from sgaproof.kernel.terms import Term

Point = Annotated[Term, (VECTOR,), False]
Curve = Annotated[Term, ((REAL, VECTOR),), False]


@_cited
def comparison_test(u: Sequence, c: Const, v: Sequence) -> Term:
    """A series of nonnegative terms converges if a multiple of a convergent one lies above it."""
    below = eventually(lambda k: (0 <= u(k)) & (u(k) <= c * v(k)))
    return implies(below, summable(v), summable(u))


@_cited
def p_series(p: Const) -> Term:
    """1 + 1/2**p + 1/3**p + ... converges exactly when p > 1."""
    return s.iff(summable(sequence(lambda k: 1 / (k + 1) ** p)), p > 1)


@_cited
def damped_recursion(u: Sequence, a: Sequence, b: Sequence) -> Term:
    """Damping that adds up to infinity wins over forcing that is small beside it (Polyak)."""

    def step(k: Term) -> Term:
        return (0 < a(k)) & (a(k) <= 1) & (0 <= u(k)) & (u(k + 1) <= (1 - a(k)) * u(k) + b(k))

    outweighed = tends_to(sequence(lambda k: b(k) / a(k)), 0)
    return implies(eventually(step), ~summable(a), outweighed, tends_to(u, 0))


@_cited
def chung(u: Sequence, c: Const, offset: Const, d: Const, p: Const) -> Term:
    """Chung's lemma: the three rates of decay under harmonic damping and power-law forcing."""

    def step(k: Term) -> Term:
        forcing = d / k ** canonical(p + 1)  # a number for an exponent, if p is one
        return (0 <= u(k)) & (u(k + 1) <= (1 - c / (k + offset)) * u(k) + forcing)

    fast = limsup_le(sequence(lambda k: k**p * u(k)), d / (c - p))
    critical = limsup_le(sequence(lambda k: k**p * u(k) / s.log(k)), d)
    slow = exists(REAL, lambda C: limsup_le(sequence(lambda k: k**c * u(k)), C))
    rates = implies(c > p, fast) & implies(eq(c, p), critical) & implies(c < p, slow)
    return implies(c > 0, d >= 0, p > 0, eventually(step), rates)


@_cited
def robbins_siegmund(x: Process, y: Process, z: Process, F: Filtration) -> Term:
    """A nonnegative supermartingale, but for summable gains y, converges; its losses z add up."""

    def step(k: Term) -> Term:
        adapted = [(0 <= v(k)) & s.known(v(k), F(k)) for v in (x, y, z)]
        drift = s.finite(x(k + 1), F(k)) & (s.E(x(k + 1), F(k)) <= x(k) + y(k) - z(k))
        return s.always(s.all_of([s.coarser(F(k), F(k + 1)), *adapted, drift]))

    return implies(eventually(step), s.always(summable(y)), s.converges(x) & summable(z))


def smooth(V: Term) -> Term:
    return s.differentiable(V) | s.twice_differentiable(V)


@_cited
def descent_lemma(V: Cost, L: Const, x: Vector, y: Vector) -> Term:
    """A cost with a Lipschitz gradient lies below a parabola that touches it at x."""
    parabola = V(x) + s.dot(s.grad(V)(x), y - x) + L * norm(y - x) ** 2 / 2
    return implies(smooth(V), lipschitz_gradient(V, L), V(y) <= parabola)


@_cited
def mean_value_inequality(V: Cost, c: Const, x: Point, d: Point, a: Const, b: Const) -> Term:
    """Let u(t) = c V(x + t d) on [0, 1]. If u' is below a line, u is below its integral.

    Conversely, a parabola that lies above u and meets it at 0 is at least as steep there.
    """

    def throughout(claim: Callable[[Term], Term]) -> Term:
        return forall(REAL, lambda t: implies(0 <= t, t <= 1, claim(t)))

    slopes = throughout(lambda t: c * s.dot(s.grad(V)(x + t * d), d) <= a + b * t)
    values = throughout(lambda t: c * (V(x + t * d) - V(x)) <= a * t + b * t**2 / 2)
    at_the_start = c * s.dot(s.grad(V)(x), d) <= a
    return implies(smooth(V), implies(slopes, values) & implies(values, at_the_start))


@_cited
def extreme_value(V: Cost, L: Const, centre: Point, low: Const, high: Const) -> Term:
    """A Lipschitz gradient with no zero on a shell stays away from zero there.

    The dimension is finite, so the shell is compact.
    """

    def on_shell(claim: Callable[[Term], Term]) -> Term:
        def at(x: Term) -> Term:
            size = norm(x - centre) ** 2
            return implies(low <= size, size <= high, claim(norm(s.grad(V)(x)) ** 2))

        return forall(VECTOR, at)

    floor = exists(REAL, lambda m: (m > 0) & on_shell(lambda steepness: m <= steepness))
    return implies(lipschitz_gradient(V, L), on_shell(lambda steepness: steepness > 0), floor)


@_cited
def equivalent_norms(N: Cost) -> Term:
    """A seminorm is at most a multiple of the Euclidean norm, since the dimension is finite."""
    triangle = forall(VECTOR, lambda x: forall(VECTOR, lambda y: N(x + y) <= N(x) + N(y)))
    scales = forall(VECTOR, lambda x: forall(REAL, lambda t: eq(N(t * x), abs(t) * N(x))))
    bounded = exists(REAL, lambda C: forall(VECTOR, lambda x: N(x) <= C * norm(x)))
    return implies(triangle, scales, bounded)


@_cited
def along_curve(V: Cost, x: Curve, t: Const, velocity: Point) -> Term:
    """Along a curve, a cost changes at the inner product of its gradient with the velocity."""
    along = slope(s.function(REAL, lambda r: V(x(r))), t, s.dot(s.grad(V)(x(t)), velocity))
    return implies(smooth(V), slope(x, t, velocity), along)


@_cited
def gronwall(f: Function, g: Function, rate: Const, a: Const, b: Const) -> Term:
    """If f' = g <= -rate * f from a to b, then f falls at least as the exponential does."""

    def falls(t: Term) -> Term:
        return implies(a <= t, t <= b, slope(f, t, g(t)) & (g(t) <= -rate * f(t)))

    return implies(a <= b, forall(REAL, falls), f(b) <= s.exp(-rate * (b - a)) * f(a))
