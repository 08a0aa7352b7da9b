"""Subgradients of a convex function, chosen or drawn, and bounded in any norm."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from sgaproof.kernel import rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import (
    E,
    coarser,
    dot,
    finite,
    implies,
)
from sgaproof.kernel.terms import Term, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, Hypothesis, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import alike, at, conjuncts
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.errors import ProofError, trying
from sgaproof.proof.one_of import one_of
from sgaproof.proof.suggestions import Points, called
from sgaproof.theories.composite.chords import ON_A_SEGMENT, Chords
from sgaproof.theories.composite.convex import ConvexOn, chords_of
from sgaproof.theories.composite.first_order import deciding_share
from sgaproof.theories.composite.laws import (
    derived,
    law,
    shown_at,
    supposing,
    t,
    taken,
    u,
    v,
    within,
    x,
)
from sgaproof.theories.composite.membership import a_known_member, members
from sgaproof.theories.composite.moments import WithMoments, has_second_moment, squeezed
from sgaproof.theories.composite.norms import a_norm, dual_of, hoelder, in_euclidean_norm, size
from sgaproof.theories.composite.sets import a_convex_set, named
from sgaproof.theories.declaring import MAP, needs
from sgaproof.theories.functions.convex import convex_cost
from sgaproof.theories.randomness.draws import After, Draw, Y, drawn
from sgaproof.theories.randomness.processes import random_sequence


def _where(S: Context, f: Term, on: Term | str | None) -> Term | None:
    """The set on which a convex function has its subgradients."""
    convex = ConvexOn.find(S, f) or convex_cost(S, f)
    if on is not None:
        return a_convex_set(S, on).X
    return convex.X if isinstance(convex, ConvexOn) else None


@lru_cache(maxsize=32)
def _parabola(chords: Chords, domain: Chords | None) -> tuple[Term, Theorem, list[Theorem]]:
    """A point between x and u, and two laws on it, for a strongly convex f and a slope v at x.

    If f is above its tangent at that point, it is above the parabola at u. And the point lies in
    the set of the `domain`, if there is one.
    """
    f, gain, ends = chords.value, chords.gain(u - x), within(domain.X if domain else None, x, u)
    tangent, between = f(x) + dot(v, u - x), t * u + (1 - t) * x
    rise, supported = f(u) - tangent - gain, f(x) + dot(v, between - x) <= f(between)
    share, decides = deciding_share(rise, gain)
    *bounds, enough = conjuncts(decides)

    def at_t(known: list[Theorem]) -> Theorem:
        chord = chords.between(u, x, t, known)[-1]
        return by_certificate(0 <= t * rise + t**2 * gain, [chord, known[-1]])

    def proof(given: list[Theorem]) -> Theorem:
        general = rules.generalize(supposing([*ends, *ON_A_SEGMENT, supported], at_t), t)
        shown = taken(enough, [], [taken(general, [share], given + bounds)])
        return by_certificate(tangent + gain <= f(u), [shown])

    def member(given: list[Theorem]) -> Theorem:
        assert domain is not None
        return domain.between(u, x, share, given + bounds)[0]

    above = derived([x, u, v], [*ends, substitute(supported, {t: share})], proof)
    inside = [derived([x, u, v], ends, member)] if domain else []
    return substitute(between, {t: share}), above, inside


def _lower_bounds(
    S: Context, f: Term, X: Term | None, below: Theorem, p: Term, slope: Term, q: Term, using: Facts
) -> Iterator[Theorem]:
    """The tangent at p, taken at q, and the parabola if f is strongly convex.

    The law `below` says that the `slope` is a subgradient at p, in one point that it leaves open.
    """
    yield shown_at(S, below, [q], using)
    convex = ConvexOn.find(S, f) or convex_cost(S, f)
    if convex.mu is not None and (chords := chords_of(S, f)).X in (None, X):
        point, above, inside = _parabola(chords, None if X is None else a_convex_set(S, X).chords)
        point, values = substitute(point, {x: p, u: q, v: slope}, pathwise=True), [p, q, slope]
        member = [shown_at(S, fact, values, using) for fact in inside]
        yield shown_at(S, above, values, [shown_at(S, below, [point], [*member, *using]), *using])


@dataclass(eq=False)
class Subgradient(Assumption):
    """A map `g` with `f(x) + dot(g(x), u - x) <= f(u)`, for all x and u in `X` or everywhere."""

    g: Term
    f: Term
    X: Term | None
    about = MAP
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        where = "point" if self.X is None else "point of {X}, relative to that set"
        self.sentence = f"{{g}} is a subgradient of {{f}} at each {where}"
        below = self.f(x) + dot(self.g(x), u - x) <= self.f(u)
        yield S.assume(law([x, u], *within(self.X, x, u), below), automatic=False)

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        others = members(S, self.X, [*points.of(self.f, self.g), *points.solutions], points._using)
        for p in points.of(self.g):
            below = rules.specialize(self.assumed[0].proof, p)
            for q in (q for q in others if not same(p, q)):
                with trying("use the subgradient at {}", p):
                    using = [*others[q], *points._using]
                    yield from _lower_bounds(S, self.f, self.X, below, p, self.g(p), q, using)

    def samples(self, S: Context) -> Samples:
        return {self.g: ["$a*sign(y1)*unit1", "$a*y"]}


def subgradient(
    S: Context,
    name: str,
    of: Term | str,
    bound: Text | None = None,
    norm: Term | str | None = None,
    on: Term | str | None = None,
) -> Term:
    """Declare a choice `g(x)` of subgradients `of` a convex function, under a `name`.

    It has `f(x) + dot(g(x), u - x) <= f(u)` for all x and u where f is convex, or `on` a given set.
    There its length is at most the `bound`, perhaps in an abstract `norm` such as `N_dual`. If f is
    mu-strongly convex, steps know the inequality with `mu/2*norm(u - x)**2` added on the left.

    >>> S = sga.Setting("G > 0")
    >>> g = S.subgradient("g", of=S.convex_function("f"), bound="G")
    >>> a, b = S.vector("a"), S.vector("b")
    >>> S.prove("dot(g(a) - g(b), a - b) >= 0").status
    'proved'
    """
    f = named(S, of, "a convex function", COST)
    X, N, g = _where(S, f, on), a_norm(S, norm), S.symbol(name, MAP)
    S.assume(Subgradient(g, f, X))
    if bound is not None:
        needs(S, S[bound] >= 0)
        S.assume(law([x], *within(X, x), size(N, g(x)) ** 2 <= S[bound] ** 2))
    return g


@dataclass(eq=False)
class SubgradientEstimate(Draw, WithMoments):
    """A drawn map whose mean is a subgradient; see `subgradient_estimate`."""

    f: Term
    X: Term | None
    bound: Text | None
    norm: Term | None
    sentence = "{symbol} is a stochastic subgradient of {f}"

    def law(self, S: Context) -> Iterator[Hypothesis]:
        square, G, there = size(self.norm, self.value) ** 2, self.field, within(self.X, Y)
        below = self.f(Y) + dot(E(self.value, G), u - Y) <= self.f(u)
        below = self._at_each_point(law([u], *there, *within(self.X, u), below))
        self._below, self._grows = S.assume(below, automatic=False), list[Theorem]()
        yield self._below
        yield finite(square, G)
        if self.bound is not None:
            yield implies(*there, E(square, G) <= self.read(S, self.bound))

    def samples(self, S: Context) -> Samples:
        slopes = "$a*sign(y1)*unit1", "$a*y"
        return {self.symbol: [one_of(f"{g} - $b*unit1", f"{g} + $b*unit1") for g in slopes]}

    def _is_value(self, call: Term) -> bool:
        return call.sort == VECTOR and called(call) is self.symbol

    def _at(self, S: Context, call: Term, other: Term, using: Facts) -> Iterator[Theorem]:
        at_index, point = call.args
        below = S._at_every_index(self._below.proof)
        below = S._scope.instantiate(below, [at_index.args[1], point], using, 1)
        mean = E(call, at(self.field, S.index, at_index.args[1]))
        return _lower_bounds(S, self.f, self.X, below, point, mean, other, using)

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        others = members(S, self.X, [*points.of(self.f), *points.solutions], points._using)
        for call, other in product(filter(self._is_value, points.calls), others):
            if not same(other, call.args[1]):
                with trying("use the mean of {}", call):
                    yield from self._at(S, call, other, [*others[other], *points._using])

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        """Its own second moment, from that in another norm. And f grows no faster than a square."""
        if self._is_value(call) and self.norm is not None:
            moment = self._second_moment(S, call, field)
            yield in_euclidean_norm(S, self.norm, moment)
        elif call.args[0] is self.f and has_second_moment(S, call.args[1], field):
            point, (centre, _) = call.args[1], a_known_member(S, self.X, field)
            above = shown_at(S, self._growth(S), [point, centre])
            other = shown_at(S, self._growth(S), [centre, point])
            _, growth = other.statement.args[1].args
            yield squeezed(
                S, by_certificate(self.f(centre) - growth <= call, [other]), above, field
            )

    def _second_moment(self, S: Context, call: Term, field: Term) -> Theorem:
        square = size(self.norm, call) ** 2
        for fact in S._scope.about([call], ["finite", "le"]):
            subject, other = fact.statement.args
            if fact.statement.op == "finite" and alike(subject, square):
                if S._scope.attempt(coarser(other, field)):
                    return S._scope.show(finite(square, field), [fact], 0)
            elif subject.op == "expect" and alike(subject.args[0], square):
                return expectations.finite_in_stages(S._scope, fact, field)[0]
        raise ProofError(finite(square, field))

    def _growth(self, S: Context) -> Theorem:
        """The law `f(x) <= f(u) + (the bound at x + |x - u|**2)/2`, from the draw of index 0."""
        for found in self._grows:
            if found.hypotheses <= S._scope.declared.keys():
                return found
        if self.bound is None:
            raise ProofError(finite(self.f(x)), hint=f"give {self.symbol} a `second_moment`")
        k, g, N = S.index, self.symbol(S.index, x), dual_of(S, self.norm)
        distance = size(N, x - u) ** 2
        young = dot(g, x - u) <= (size(self.norm, g) ** 2 + distance) / 2
        growth = (substitute(self.read(S, self.bound), {Y: x}) + distance) / 2

        def proof(given: list[Theorem]) -> Theorem:
            outer = S._scope.without_index()
            for fact in given:
                outer.declare(fact.statement)
            inner = S._within(outer.branch())
            inner._scope.declare(k >= 0)
            each = by_certificate(young, hoelder(S, N, g, x - u))
            mean = inner._scope.show(dot(E(g, self.field), x - u) <= growth, [each], 1)
            shown = by_certificate(
                self.f(x) <= self.f(u) + growth, [mean, next(self._at(inner, g, u, ()))]
            )
            return outer.reuse(shown, {k: S[0]})

        self._grows.append(derived([x, u], within(self.X, x, u), proof))
        return self._grows[-1]


def subgradient_estimate(
    S: Context,
    name: str,
    of: Term | str,
    second_moment: Text | None = None,
    norm: Term | str | None = None,
    on: Term | str | None = None,
    after: After = (),
) -> Term:
    """Declare a stochastic subgradient `g(k, y)` `of` a convex function, under a `name`.

    At each y that the past knows, where f is convex or `on` a given set, its mean given the past is
    some subgradient. `second_moment` bounds `E[norm(g(k, y))**2 | past]`, perhaps in an abstract
    `norm` such as `N_dual`. It comes `after` some draws of its index, as in `draw`.

    >>> S = sga.Setting()
    >>> f, a, b = S.convex_function("f"), S.vector("a"), S.vector("b")
    >>> g = S.subgradient_estimate("g", of=f, second_moment="G**2")
    >>> S.prove("E[dot(g(k, a), a - b) | past] >= f(a) - f(b)").status
    'proved'
    """
    f = named(S, of, "a convex function", COST)
    X, N = _where(S, f, on), a_norm(S, norm)
    g = random_sequence(S, name, MAP)
    return drawn(S, SubgradientEstimate(g, f, X, second_moment, N, after=after))
