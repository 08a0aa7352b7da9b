"""Proximal maps and projections. Each is defined as a minimiser, and the rest is derived."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import COST, REAL
from sgaproof.kernel.syntax import add_up, dot, eq, finite, grad, norm
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import inside
from sgaproof.proof.assumptions import Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts, reverse, rewrite
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories import samples
from sgaproof.theories.composite.backward import BackwardStep
from sgaproof.theories.composite.chords import Chords
from sgaproof.theories.composite.convex import Regulariser, chords_of
from sgaproof.theories.composite.first_order import Derivative, of_a_parabola
from sgaproof.theories.composite.laws import (
    certified_law,
    law,
    s,
    shown_at,
    t,
    taken,
    u,
    v,
    weights_in,
    within,
    x,
    y,
)
from sgaproof.theories.composite.membership import Members, in_play, is_averaged, members
from sgaproof.theories.composite.minimisers import Argmin, CompositeMinimiser
from sgaproof.theories.composite.moments import has_second_moment, squeezed
from sgaproof.theories.composite.sets import a_convex_set, a_point, named
from sgaproof.theories.declaring import MAP, ORIGIN
from sgaproof.theories.functions.costs import Minimiser
from sgaproof.theories.operators import projections


@dataclass(eq=False)
class Prox(BackwardStep, Argmin):
    """The map `J(t, v)` to the u that minimises `t*f(u) + |u - v|^2/2`; see `prox`."""

    J: Term
    convex: Chords
    sentence = "{J} is the proximal map of {convex.f}, which is taken to exist"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        X, p = self.convex.X, self.value(s, v)
        steps, positive = ([s], [0 < s]) if self.stepped else ([], [])
        self.mu = self.convex.mu if self.convex.N is None else None
        if (f := self.convex.f) is not None and X is not None and not Regulariser.find(S, f):
            self.sentence = self.sentence.replace("{convex.f}", "{convex.f} over {convex.X}")
        S._scope.domains += (self._domain,)
        least = self._objective(p) <= self._objective(u)
        yield S.assume(law([v, u, *steps], *positive, *within(X, u), least), automatic=False)
        yield from (S.assume(law([v, *steps], *positive, member)) for member in within(X, p))

    def _objective(self, point: Term) -> Term:
        distance = norm(point - v) ** 2 / 2
        return s * self.convex.value(point) + distance if self.stepped else distance

    def _member(self, step: Term, vector: Term, given: list[Theorem]) -> list[Theorem]:
        values = [vector, step][: 1 + self.stepped]
        return [taken(result.proof, values, given) for result in self.assumed[1:]]

    @cached_property
    def subgradient(self) -> Theorem:
        """The law in v, u and the step s that (v - p)/s is a subgradient at p."""
        f, p = self.convex, self.value(s, v)
        gain, rise = s * f.gain(u - p), s * (f.value(u) - f.value(p)) - dot(v - p, u - p)
        left = [s * f.value(p)] * self.stepped + [dot(v - p, u - p)] + [gain] * bool(f.mu)
        claim = add_up(left) <= (s * f.value(u) if self.stepped else 0)

        def limit(given: list[Theorem]) -> list[Theorem]:
            def facts(known: list[Theorem]) -> list[Theorem]:
                chords = f.between(u, p, t, [*given, *known, *self._member(s, v, given)])
                values = [v, t * u + (1 - t) * p, s][: 2 + self.stepped]
                return [taken(self.assumed[0].proof, values, given + chords), *chords, given[0]]

            return [of_a_parabola(rise - gain, norm(u - p) ** 2 / 2 + gain, facts)]

        return certified_law([v, u, s], 0 < s, *within(f.X, u), claim, by=limit)

    def _at(self, step: Term, vector: Term, other: Term, given: list[Theorem]) -> Theorem:
        return taken(self.subgradient, [vector, other, step], given)

    def _monotone(self, given: list[Theorem]) -> list[Theorem]:
        given = [*given, *self._member(t, x, given), *self._member(s, y, given)]
        facts = [self._at(t, x, self.value(s, y), given), self._at(s, y, self.value(t, x), given)]
        return facts + self.convex.signs

    def consequences(self, S: Context) -> Iterator[Theorem]:
        """The prox of a function that is differentiable everywhere is an implicit gradient step."""
        f, p = self.convex.f, self.value(s, v)
        derivative = Derivative.of(S, f) if f is not None and self.convex.X is None else None
        if derivative is None or derivative.X is not None:
            return
        d = v - p - s * grad(derivative.f)(p)

        def limit(given: list[Theorem]) -> list[Theorem]:
            least = taken(self.assumed[0].proof, [v, p + t * d, s], given)
            a, b = dot(p - v, d) / s, norm(d) ** 2 / (2 * s)
            return [derivative.limit(1, p, d, a, b, lambda _: [least, *given], [])]

        yield certified_law([v, s], 0 < s, eq(p + s * grad(derivative.f)(p), v), by=limit)

    def _solutions(self, S: Context) -> Iterator[Theorem]:
        """For each minimiser of f plus a smooth function, the law in v and t that it stays."""
        f = self.convex.f
        functions, sets = ([a] * (a is not None) for a in (f, self.convex.X))
        for best in S._assumptions:
            if isinstance(best, CompositeMinimiser) and best.sets == sets:
                if best.convex_part(S) == functions and (condition := best.first_order(S)):
                    yield _fixed(self, best, condition, best.slope(S))
            elif isinstance(best, Minimiser) and best.f is f and not (sets or self.mu):
                yield _fixed(self, best, best.assumed[0].proof, ORIGIN)

    def fixed_points(
        self, S: Context, step: Term, vector: Term, points: Points
    ) -> Iterator[Theorem]:
        for stays, length in product(
            self._solutions(S), [step] if self.stepped else _steps_in(vector)
        ):
            with trying("take a gradient step of {} from a minimiser", length):
                yield shown_at(S, stays, [vector, length], points._using)

    def condition(self, S: Context, point: Term, other: Term, using: Facts) -> Theorem | None:
        found = self.arguments(point)
        return found and shown_at(S, self.subgradient, [found[1], other, found[0]], using, 2)

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The subgradient inequality if the step has values of f, and else what is free of them."""
        others = [call.args[1] for call in calls(*points._stated) if call.args[0] is self.convex.f]
        if not others:
            yield from super().inequalities(S, points)
            return
        values = self.values_in(points)
        others += [self.value(*arguments) for arguments in values]
        for other, member in members(S, self.convex.X, others, points._using).items():
            using = [*member, *points._using]
            for step, vector in (pair for pair in values if not same(self.value(*pair), other)):
                with trying("use the subgradient at {}", self.value(step, vector)):
                    yield shown_at(S, self.subgradient, [vector, other, step], using)

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        """Also f at a value, which lies above a tangent and below a parabola; or at a mixture."""
        yield from super().moments(S, call, field)
        f, point = call.args
        if f is not self.convex.f or not has_second_moment(S, point, field):
            return
        anchor, search = self.value(as_term(1), ORIGIN), Members(S, self.convex.X, ())
        for update in search.equations(point):  # an iterate is such a value
            if self.arguments(value := update.statement.args[1]):
                S._scope.keep(S._scope.show(finite(norm(value.args[1]) ** 2, field), effort=1))
                back = [reverse(update)]
                yield from (rewrite(fact, back) for fact in self.moments(S, f(value), field))
                return
        if found := self.arguments(point):
            step, vector = found
            least = shown_at(S, self.assumed[0].proof, [vector, anchor, step])
            above = call <= f(anchor) + norm(anchor - vector) ** 2 / (2 * step)
            bound = S._scope.show(above, [least], 1)
        elif mixed := search.mixture(self.convex, point):
            *_, jensen = conjuncts(mixed)
            (weight, _), values = jensen.statement.args[0].args, jensen.statement.args[1]
            bound = S._scope.show(call <= values / weight, [jensen], 1)
        else:
            return
        tangent = shown_at(S, self.subgradient, [ORIGIN, point, 1])
        below = S._scope.show(f(anchor) - dot(anchor, point - anchor) <= call, [tangent], 1)
        yield squeezed(S, below, bound, field)

    def samples(self, S: Context) -> Samples:
        return {self.J: ["y", "y/(1 + $a*t)", "y - max(-$a*t, min(y1, $a*t))*unit1", samples.CLIP]}


@lru_cache(maxsize=32)
def _fixed(
    prox: Prox, best: CompositeMinimiser | Minimiser, condition: Theorem, slope: Term
) -> Theorem:
    def facts(given: list[Theorem]) -> list[Theorem]:
        feasible = [*given, *prox._member(t, v, given), *(r.proof for r in best.assumed[1:])]
        optimal = taken(condition, [prox.value(t, v)], feasible)
        return [prox._at(t, v, best.point, feasible), optimal, *prox.convex.signs]

    claim = prox.firmly(t, v, best.point - t * slope, best.point)
    return certified_law([v, t], 0 < t, claim, by=facts)


def _steps_in(vector: Term) -> list[Term]:
    """The gamma of a vector such as `x - gamma*g(x)`."""
    weights = weights_in(vector).items()
    return [canonical(-c) for p, c in weights if normal(c).constant() != 1][:1]


def prox(S: Context, name: str, of: Term | str) -> Term:
    """Declare the proximal map `of` a regulariser or a convex cost h, under a `name`.

    For each step t > 0, `prox(t, v)` minimises `t*h(u) + |u - v|^2/2`. That the minimum is attained
    is taken for granted, as it is for a closed h. If h is convex only on a set, u runs over that.
    Steps know that `(v - p)/t` is a subgradient at
    `p = prox(t, v)`, that the map is firmly nonexpansive, and that it fixes a `minimiser` of f + h.

    >>> S = sga.Setting("gamma > 0")
    >>> prox, a, b = S.prox("prox", of=S.regulariser("h")), S.vector("a"), S.vector("b")
    >>> S.prove("norm(prox(gamma, a) - prox(gamma, b)) <= norm(a - b)").status
    'proved'
    """
    convex = chords_of(S, named(S, of, "a regulariser or a convex cost", COST))
    S.assume(Prox(J := S.symbol(name, (REAL, MAP)), convex))
    return J


class NearestPoint(Prox):
    """The map `J(v)` to the member of a convex set that is nearest to v; see `projection`."""

    about = MAP
    sentence = "{J} is the projection onto {convex.X}, which is taken to exist"
    _stated_by = "sentence"

    def fixed_points(
        self, S: Context, step: Term, vector: Term, points: Points
    ) -> Iterator[Theorem]:
        """Each member is fixed, and so is a minimiser under a projected gradient step."""
        others = [p for p in in_play(points) if not self.arguments(p)]
        if not is_averaged(points):
            values = (self.value(*arguments) for arguments in self.values_in(points))
            others += [p for p in values if not same(p, self.J(vector))]
        for other, member in members(S, self.convex.X, others, points._using).items():
            yield taken(self.members_stay, [vector, other], member)
        yield from super().fixed_points(S, step, vector, points)

    def fixes(self, point: Term, member: Theorem) -> Theorem:
        """That a `point` is its own projection, given that it is a `member`."""
        stays = taken(self.members_stay, [point, point], [member])
        return by_certificate(eq(self.J(point), point), [stays])

    @cached_property
    def members_stay(self) -> Theorem:
        """The law in v and a member u that the angle at the projection of v is obtuse."""

        def obtuse(given: list[Theorem]) -> list[Theorem]:
            return [self._at(as_term(1), v, u, given)]

        claim = self.firmly(as_term(1), v, u, u)
        return certified_law([v, u], *within(self.convex.X, u), claim, by=obtuse)

    def samples(self, S: Context) -> Samples:
        return {self.J: [samples.CLIP, "y", samples.INTERVAL]}


def projection(
    S: Context, name: str, containing: Text | None = None, onto: Term | str | None = None
) -> Term:
    """Declare the projection on a closed convex set, under a `name`.

    It is `onto` a declared set, and `P(v)` is the member nearest to v, which is taken to exist. Or
    the set has no name, and may be one `containing` a point; a new name makes a new vector. The
    projection has a second moment wherever its argument has one.

    >>> S = sga.Setting()
    >>> P, a = S.projection("P", onto=S.convex_set("X", containing="z")), S.vector("a")
    >>> S.prove("P(a) in X and norm(P(a) - z) <= norm(a - z)").status
    'proved'
    """
    if onto is None:
        return projections.projection(S, name, containing)
    convex = a_convex_set(S, onto)
    if containing is not None:
        S.assume(inside(a_point(S, containing), convex.X))
    S.assume(NearestPoint(P := S.symbol(name, MAP), convex.chords))
    return P


def nonexpansive(S: Context, P: Text, x: Text, y: Text, label: str = "") -> Result:
    """Prove `|P(x) - P(y)|^2 <= |x - y|^2` at `x` and `y`.

    Here `P` is a projection, or a proximal map or a resolvent with its step, as in `prox(gamma)`.

    >>> S = sga.Setting()
    >>> S.nonexpansive(S.projection("P"), S.vector("a"), S.vector("b"))
    proved: norm(P(a) - P(b))**2 <= norm(a - b)**2
    """
    if (P := S[P]).sort != MAP:
        raise InputError(f"expected a projection, or a map with its step as prox(gamma); got {P}")
    for step in (a for a in reversed(S._assumptions) if isinstance(a, BackwardStep)):
        if found := step.arguments(P(ORIGIN)):
            return S._record(step.apart(S, found[0], S[x], S[y]), "it does not expand", label)
    return projections.nonexpansive(S, P, x, y, label)
