"""What holds at each point of a segment holds, to first order, at its start.

So a minimiser meets an optimality condition, and a convex function lies above its tangents.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from sgaproof.kernel import axioms, cited_limits, rules
from sgaproof.kernel.signature import COST, REAL
from sgaproof.kernel.syntax import (
    all_of,
    differentiable,
    dot,
    forall,
    function,
    grad,
    if_else,
    implies,
    slope,
    twice_differentiable,
)
from sgaproof.kernel.terms import Term, as_term, bind, open_binder, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import inside
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts, follows
from sgaproof.theories.composite.chords import ON_A_SEGMENT
from sgaproof.theories.composite.laws import law, supposing, t, taken, x, y
from sgaproof.theories.declaring import conjoined
from sgaproof.theories.functions.smooth import Smooth

# From the facts 0 <= t <= 1 to what is known of the point at t.
OnSegment = Callable[[list[Theorem]], list[Theorem]]
_A, _B, _V, _R = (variable(f"_{name}") for name in "abvr")
_PHI = variable("_phi", (REAL, REAL))


def throughout(claim: Term, facts: OnSegment) -> Theorem:
    """A claim in t for all t between 0 and 1, from facts there."""
    shown = supposing(ON_A_SEGMENT, lambda given: by_certificate(claim, [*facts(given), *given]))
    return rules.generalize(shown, t)


def _using(lemma: Theorem, values: dict[Term, Term], *facts: Theorem) -> Theorem:
    instance = rules.substitute(lemma, *(term for pair in values.items() for term in pair))
    return rules.modus_ponens(instance, *facts)


def of_a_parabola(a: Term, b: Term, facts: OnSegment) -> Theorem:
    """That `0 <= a`, where the facts give `0 <= t*a + t**2*b`."""
    return _using(_parabola(), {_A: a, _B: b}, throughout(0 <= t * a + t**2 * b, facts))


def _small(size: Term, b: Term) -> tuple[Term, list[Term]]:
    """A t in (0, 1] with `t*b < size`, for a positive size."""
    return size / (size + abs(b)), [0 < t, t <= 1, t * b < size]


@cache
def _parabola() -> Theorem:
    above = forall(REAL, lambda r: implies(0 <= r, r <= 1, 0 <= r * _A + r**2 * _B))
    small, bounds = _small(-_A, _B)

    def absurd(given: list[Theorem]) -> Theorem:
        at_t = supposing(
            bounds,
            lambda known: by_certificate(0 <= _A, [taken(rules.assume(above), [t], known), *known]),
        )
        return taken(rules.generalize(at_t, t), [small], given)

    return rules.discharge(by_certificate(0 <= _A, [supposing([_A < 0], absurd)]), above)


def deciding_share(a: Term, b: Term) -> tuple[Term, Theorem]:
    """A t, with the facts `0 <= t`, `t <= 1`, and that `0 <= t*a + t**2*b` implies `0 <= a`.

    One value serves where "for all t" cannot be said: if a and b are random.
    """
    share, lemma = _deciding_share()
    return substitute(share, {_A: a, _B: b}), rules.substitute(lemma, _A, a, _B, b)


@cache
def _deciding_share() -> tuple[Term, Theorem]:
    small, bounds = _small(-_A, _B)
    share, chosen = if_else(_A < 0, small, 0), implies(_A < 0, all_of(bounds))
    decides = implies(0 <= t * _A + t**2 * _B, 0 <= _A)
    enough = rules.generalize(supposing([chosen], lambda known: by_certificate(decides, known)), t)
    segment = [by_certificate(substitute(bound, {t: share}), []) for bound in ON_A_SEGMENT]
    return share, conjoined(*segment, taken(enough, [share]))


@cache
def _one_sided(c: int) -> Theorem:
    """If phi'(0) is v, and `0 <= c*(phi(t) - phi(0)) + t*a + t**2*b`, then `0 <= c*v + a`."""
    rate, sloped = c * _V + _A, slope(_PHI, 0, _V)
    claim, half, rise = 0 <= rate, -rate / 2, c * (_PHI(t) - _PHI(0)) + t * _A + t**2 * _B
    above = bind("forall", t, implies(*ON_A_SEGMENT, 0 <= rise))
    meaning, _ = conjuncts(axioms.slope_means(_PHI, as_term(0), _V))
    close = rules.modus_ponens(meaning, rules.assume(sloped))
    small, bounds = _small(half, _B)

    def absurd(given: list[Theorem]) -> Theorem:
        has_radius = taken(close, [half], given)
        positive, near = conjuncts(rules.assume(open_binder(has_radius.statement, _R)))

        def at_t(known: list[Theorem]) -> Theorem:
            facts = [taken(rules.assume(above), [t], known), taken(near, [t], known)]
            linear = by_certificate(0 <= t * (rate + half + t * _B), [*facts, known[0]])
            return by_certificate(claim, [linear, *known])

        general = rules.generalize(supposing([*bounds, t <= _R], at_t), t)
        shrunk = _R * small / (1 + _R)
        return rules.obtain(has_radius, _R, taken(general, [shrunk], [*given, positive]))

    shown = by_certificate(claim, [supposing([rate < 0], absurd)])
    both = rules.assume(sloped & above)
    return rules.discharge(rules.cut(shown, *conjuncts(both)), both.statement)


@dataclass(eq=False)
class DifferentiableOn(Assumption):
    """A function `f` with the slope `dot(grad f(x), d)` along each d, at each x in a set `X`."""

    f: Term
    X: Term
    about = COST
    sentence = "{f} is differentiable at each point of {X}"
    _stated_by = "sentence"
    _differentiable = True

    def hypotheses(self, S: Context) -> Iterator[Result]:
        S._scope.domains += (self._domain,)
        sloped = slope(_along(self.f, x, y), 0, dot(grad(self.f)(x), y))
        yield S.assume(law([x, y], inside(x, self.X), sloped), automatic=False)

    def _domain(self, call: Term) -> Term | None:
        return inside(call.args[1], self.X) if call.args[0] is grad(self.f) else None


def _along(f: Term, start: Term, direction: Term) -> Term:
    return function(REAL, lambda r: f(start + r * direction))


@dataclass(frozen=True)
class Derivative:
    """What makes a function differentiable: a `hypothesis`, or its smoothness. It is so on `X`."""

    f: Term
    X: Term | None
    hypothesis: Term | None
    smooth: Smooth | None = None

    @staticmethod
    def of(S: Context, f: Term) -> Derivative | None:
        """What the setting says of a function's gradient."""
        if smooth := Smooth.find(S, f):
            return Derivative(f, None, None, smooth)
        for formula in (differentiable(f), twice_differentiable(f)):
            if formula in S._scope.declared:
                return Derivative(f, None, formula)
        partly = DifferentiableOn.find(S, f)
        return Derivative(f, partly.X, partly.assumed[0].statement) if partly else None

    def limit(
        self, c: int, p: Term, d: Term, a: Term, b: Term, facts: OnSegment, given: list[Theorem]
    ) -> Theorem:
        """That `0 <= c*dot(grad f(p), d) + a`, where c is 1 or -1 and p is `given` to lie in X.

        The facts give `0 <= c*(f(p + t*d) - f(p)) + t*a + t**2*b`.
        """
        f, rate = self.f, c * dot(grad(self.f)(p), d)
        rise = c * (f(p + t * d) - f(p))
        if self.smooth is not None:
            parabola = taken(self.smooth.assumed[c < 0].proof, [p + t * d, p])
            bend = self.smooth.assumed[0].setting[self.smooth.L] / 2 * dot(d, d)
            return of_a_parabola(rate + a, b + bend, lambda known: [*facts(known), parabola])
        assert self.hypothesis is not None
        sloped = rules.assume(self.hypothesis)
        if self.X is None:
            cited = cited_limits.mean_value_inequality(f, as_term(-c), p, d, a, 2 * b)
            cited = rules.modus_ponens(cited, follows(cited.statement.args[0], sloped))
            _, at_the_start = conjuncts(cited)
            values = throughout(-c * (f(p + t * d) - f(p)) <= a * t + 2 * b * t**2 / 2, facts)
            return by_certificate(0 <= rate + a, [rules.modus_ponens(at_the_start, values)])
        symbols = {_PHI: _along(f, p, d), _V: dot(grad(f)(p), d), _A: a, _B: b}
        above = throughout(0 <= rise + t * a + t**2 * b, facts)
        shown = _using(_one_sided(c), symbols, taken(sloped, [p, d], given), above)
        return rules.restate(0 <= rate + a, shown)
