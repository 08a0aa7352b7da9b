"""Bregman divergences, the mirror step, and smoothness in an abstract norm."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sgaproof.errors import InputError
from sgaproof.kernel import expectation, rules
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import all_of, dot, eq, finite, grad, norm
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.chords import Chords
from sgaproof.theories.composite.convex import ConvexOn, chords_of, tangents
from sgaproof.theories.composite.first_order import Derivative
from sgaproof.theories.composite.laws import derived, law, s, shown_at, t, taken, u, v, within, x
from sgaproof.theories.composite.membership import members
from sgaproof.theories.composite.minimisers import Argmin
from sgaproof.theories.composite.moments import WithMoments, squeezed
from sgaproof.theories.composite.norms import direction_of, dual_of, hoelder, norm_of, size
from sgaproof.theories.composite.sets import ConvexSet, a_convex_set, named
from sgaproof.theories.declaring import MAP, declared
from sgaproof.theories.functions.convex import Convex


def _pairs(symbol: Term, terms: list[Term]) -> list[tuple[Term, Term]]:
    """The two arguments of each call of a symbol."""
    calls = (c for c in terms if c.op == "call" and c.args[0].args[:1] == (symbol,))
    return list({canonical(c): (c.args[0].args[1], c.args[1]) for c in calls}.values())


@dataclass(eq=False)
class Bregman(Assumption):
    """The divergence `B(u, x) == f(u) - f(x) - dot(grad f(x), u - x)`; see `bregman`."""

    B: Term
    derivative: Derivative
    convex: Chords | None
    sentence = "{B} is the Bregman divergence of {derivative.f}"
    shares_points = False

    def hypotheses(self, S: Context) -> Iterator[Result]:
        f = self.derivative.f
        S._scope.domains += (self._domain,)
        yield S.assume(law([u, x], eq(self.B(u, x), f(u) - f(x) - dot(grad(f)(x), u - x))))

    def usable(self, first: Term, second: Term) -> list[Term]:
        """What it asks of its arguments."""
        return [*within(self.convex and self.convex.X, first), *within(self.derivative.X, second)]

    def _domain(self, call: Term) -> Term | None:
        conditions = [c for pair in _pairs(self.B, [call]) for c in self.usable(*pair)]
        return all_of(conditions) if conditions else None

    def meaning(self, first: Term, second: Term) -> Theorem:
        return taken(self.assumed[0].proof, [first, second])

    @cached_property
    def at_least(self) -> Theorem:
        """The law in u and x that it is at least what strong convexity gains."""
        assert self.convex is not None
        above, claim = (
            tangents(self.convex, self.derivative),
            self.convex.gain(u - x) <= self.B(u, x),
        )
        conditions = dict.fromkeys([*self.usable(u, x), *within(self.convex.X, x)])
        return derived(
            [u, x],
            list(conditions),
            lambda given: by_certificate(claim, [taken(above, [u, x], given), self.meaning(u, x)]),
        )

    def consequences(self, S: Context) -> Iterator[Theorem]:
        if self.convex is not None:
            conditions, sign = (
                dict.fromkeys([*self.usable(u, x), *within(self.convex.X, x)]),
                list(filter(None, [self.convex.mu])),
            )
            yield derived(
                [u, x],
                list(conditions),
                lambda given: by_certificate(
                    0 <= self.B(u, x), [taken(self.at_least, [u, x], given), *sign]
                ),
            )

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """Its lower bound, if f is strongly convex."""
        for pair in _pairs(self.B, [*points.calls]) if self.convex and self.convex.mu else ():
            with trying("bound {} from below", self.B(*pair)):
                yield shown_at(S, self.at_least, pair, points._using)
                if (N := self.convex.N) is not None:
                    yield taken(norm_of(S, N).laws_of(N).scaling, [pair[0] - pair[1], -1])


def bregman(S: Context, name: str, of: Term | str) -> Term:
    """Declare the divergence `B(u, x) = f(u) - f(x) - dot(grad f(x), u - x)`, under a `name`.

    It is `of` a function that is differentiable at x. Steps know its definition, and so the
    three-point identity, and the lower bound that (strong) convexity gives.

    >>> S = sga.Setting()
    >>> B, a, b, c = S.bregman("B", of=S.cost("w")), *map(S.vector, "abc")
    >>> S.prove("B(a, b) + B(b, c) - B(a, c) == dot(grad(w)(c) - grad(w)(b), a - b)").status
    'proved'
    """
    f = named(S, of, "a differentiable function", COST)
    if (derivative := Derivative.of(S, f)) is None:
        raise InputError(f"{f} was not declared to be differentiable")
    convex = chords_of(S, f) if ConvexOn.find(S, f) or Convex.find(S, f) else None
    S.assume(Bregman(B := S.symbol(name, (VECTOR, COST)), derivative, convex))
    return B


@dataclass(eq=False)
class MirrorStep(Argmin, WithMoments):
    """The map `M(x, v)` to the member z that minimises `dot(v, z) + B(z, x)`; see `mirror_step`."""

    M: Term
    divergence: Bregman
    X: Term | None
    shares_points = False
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        B, p, inner = self.divergence.B, self.M(x, v), self.divergence.derivative.X
        where = "" if self.X is None else " over {X}"
        stays = "" if inner in (None, self.X) else ", in {divergence.derivative.X}"
        self.sentence = (
            f"{{M}} is the mirror step of {{divergence.B}}{where}, whose minimum is attained{stays}"
        )
        self._set = None if self.X is None else declared(S, ConvexSet, self.X).chords
        S._scope.domains += (self._domain,)
        least = dot(v, p) + B(p, x) <= dot(v, u) + B(u, x)
        yield S.assume(
            law([x, v, u], *within(inner, x), *within(self.X, u), least), automatic=False
        )
        for member in dict.fromkeys([*within(self.X, p), *within(inner, p)]):
            yield S.assume(law([x, v], *within(inner, x), member))

    def _domain(self, call: Term) -> Term | None:
        inner = self.divergence.derivative.X
        return (
            within(inner, call.args[1])[0] if call.args[0] is self.M and inner is not None else None
        )

    def _usable(self) -> list[Term]:
        return [*within(self.divergence.derivative.X, x), *within(self.X, u)]

    def _landing(self, vector: Term, given: list[Theorem]) -> list[Theorem]:
        return [taken(result.proof, [x, vector], given) for result in self.assumed[1:]]

    @cached_property
    def three_points(self) -> Theorem:
        """The law in x, v and u that the optimality condition gives."""
        bregman, p = self.divergence, self.M(x, v)
        B, f, moved = bregman.B, bregman.derivative.f, t * u + (1 - t) * p

        def proof(given: list[Theorem]) -> Theorem:
            given = given + self._landing(v, given)

            def facts(known: list[Theorem]) -> list[Theorem]:
                member = self._set.between(u, p, t, given + known) if self._set else []
                least = taken(self.assumed[0].proof, [x, v, moved], given + member)
                return [least, bregman.meaning(moved, x), bregman.meaning(p, x)]

            rise = dot(v - grad(f)(x), u - p)
            shown = bregman.derivative.limit(1, p, u - p, rise, as_term(0), facts, given)
            meanings = [bregman.meaning(*pair) for pair in ((u, x), (u, p), (p, x))]
            return by_certificate(dot(v, p - u) <= B(u, x) - B(u, p) - B(p, x), [shown, *meanings])

        return derived([x, v, u], self._usable(), proof)

    def _descent(self, S: Context) -> Theorem | None:
        """The law in x, v, u and s that bounds `B(u, M(x, s*v))` by what is known before the step."""
        convex, B, p = self.divergence.convex, self.divergence.B, self.M(x, s * v)
        if convex is None or convex.mu is None or convex.X not in (None, self.X):
            return None
        if "_descends" not in vars(self):
            mu, dual, moved = convex.modulus, size(dual_of(S, convex.N), v), size(convex.N, p - x)

            def proof(given: list[Theorem]) -> Theorem:
                known = given + self._landing(s * v, given)
                young = s * dot(v, x - p) <= s**2 * dual**2 / (2 * mu) + mu / 2 * moved**2
                facts = [by_certificate(young, [*hoelder(S, convex.N, v, p - x), given[0]])]
                facts += [
                    taken(self.divergence.at_least, [p, x], known),
                    taken(self.three_points, [x, s * v, u], known),
                ]
                return by_certificate(
                    B(u, p) <= B(u, x) - s * dot(v, x - u) + s**2 * dual**2 / (2 * mu), facts
                )

            conditions = dict.fromkeys([0 < mu, *self._usable(), *within(convex.X, x)])
            self._descends = derived([x, v, u, s], list(conditions), proof)
        return self._descends

    def condition(
        self, S: Context, point: Term, other: Term, using: list[Theorem]
    ) -> Theorem | None:
        found = _pairs(self.M, [point])
        return shown_at(S, self.three_points, [*found[0], other], using, 2) if found else None

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The three-point inequality and, with the length of the step bounded, a descent lemma."""
        stated, using = _pairs(self.divergence.B, [*points.calls]), points._using
        averaged = any(part.op == "expect" for part in subterms(points._stated[0]))
        for start, vector in _pairs(self.M, [*points.calls]):
            others = [p for p, _ in stated if not same(p, self.M(start, vector))] or [start]
            for other, member in members(S, self.X, others, using).items():
                with trying("use the mirror step from {} at {}", start, other):
                    if descent := self._descent(S):
                        factor, direction = direction_of(vector)
                        yield shown_at(
                            S, descent, [start, direction, other, factor], [*member, *using]
                        )
                    if not (descent and averaged):
                        yield shown_at(
                            S, self.three_points, [start, vector, other], [*member, *using]
                        )

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        """A step has a second moment if its arguments have, and then B has a mean after it."""
        if (descent := self._descent(S)) is None or (convex := self.divergence.convex) is None:
            return
        for start, vector in _pairs(self.M, [call]):
            dual = size(dual_of(S, convex.N), vector)
            facts = [
                shown_at(S, descent, [start, vector, start, 1]),
                shown_at(S, self.divergence.at_least, [start, call]),
            ]
            facts += [self.divergence.meaning(start, start), S._scope.show(0 < convex.modulus)]
            length = size(convex.N, start - call) ** 2
            moment = squeezed(
                S, None, by_certificate(length <= dual**2 / convex.modulus**2, facts), field
            )
            if convex.N is not None:
                moment = norm_of(S, convex.N).euclidean_moment(convex.N, moment)
            whole = expectation.integrable(
                norm(start - (start - call)) ** 2,
                field,
                moment,
                S._scope.show(finite(norm(start) ** 2, field), effort=0),
            )
            yield rules.restate(finite(norm(call) ** 2, field), whole)
        for other, point in _pairs(self.divergence.B, [call]):
            for start, vector in _pairs(self.M, [point]):
                factor, direction = direction_of(vector)
                above = shown_at(S, descent, [start, direction, other, factor])
                above = rules.restate(call <= above.statement.args[1], above)
                yield squeezed(S, S._scope.show(0 <= call, effort=1), above, field)

    def samples(self, S: Context) -> Samples:
        return {self.M: ["y - z/$a", "max($m - $a, min(y - z, $m + $a))"]}


def mirror_step(S: Context, name: str, of: Term | str, over: Term | str | None = None) -> Term:
    """Declare `M(x, v)`, the z that minimises `dot(v, z) + B(z, x)`, under a `name`.

    It is `of` a Bregman divergence B, and `over` a convex set: by default the one on which its
    function is convex. That the minimum is attained, at a point where that function is
    differentiable, is taken for granted. Steps know the three-point inequality `dot(v, M - u) <=
    B(u, x) - B(u, M) - B(M, x)`, and what strong convexity makes of it.

    >>> S = sga.Setting()
    >>> w, a, v, u = S.cost("w", strongly_convex=1), *map(S.vector, "avu")
    >>> M = S.mirror_step("M", of=S.bregman("B", of=w))
    >>> S.prove("B(u, M(a, v)) <= B(u, a) - dot(v, a - u) + norm(v)**2/2").status
    'proved'
    """
    B = named(S, of, "a divergence, as `bregman` gives", (VECTOR, COST))
    divergence = declared(S, Bregman, B, "by `bregman`")
    X = a_convex_set(S, over).X if over is not None else divergence.convex and divergence.convex.X
    S.assume(MirrorStep(M := S.symbol(name, (VECTOR, MAP)), divergence, X))
    return M
