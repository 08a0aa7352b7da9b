"""The mirror step: a gradient step that a Bregman divergence keeps short."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sgaproof.kernel import rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import dot, grad
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Samples
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.chords import Chords
from sgaproof.theories.composite.divergences import Bregman, arguments_of
from sgaproof.theories.composite.laws import derived, law, s, shown_at, t, taken, u, v, within, x
from sgaproof.theories.composite.membership import is_averaged, members
from sgaproof.theories.composite.minimisers import Argmin
from sgaproof.theories.composite.moments import WithMoments, has_second_moment, shifted, squeezed
from sgaproof.theories.composite.norm_laws import direction_of
from sgaproof.theories.composite.norms import dual_of, hoelder, in_euclidean_norm, norm_of, size
from sgaproof.theories.composite.sets import ConvexSet, a_convex_set, named
from sgaproof.theories.declaring import MAP, declared


@dataclass(eq=False)
class MirrorStep(Argmin, WithMoments):
    """The map `M(x, v)` to the member z that minimises `dot(v, z) + B(z, x)`; see `mirror_step`."""

    M: Term
    divergence: Bregman
    X: Term | None
    sentence = "{M} is the mirror step of {divergence.B}, which is taken to exist"
    shares_points = False

    def hypotheses(self, S: Context) -> Iterator[Result]:
        B, p, inner = self.divergence.B, self.M(x, v), self.divergence.derivative.X
        self._set = None if self.X is None else declared(S, ConvexSet, self.X).chords
        self._usable, self._descends = [*within(inner, x), *within(self.X, u)], list[Theorem]()
        if self.X is not None:
            self.sentence = self.sentence.replace(", which", " over {X}, which")
        S._scope.domains += (self._domain,)
        least = dot(v, p) + B(p, x) <= dot(v, u) + B(u, x)
        yield S.assume(law([x, v, u], *self._usable, least), automatic=False)
        for member in dict.fromkeys([*within(self.X, p), *within(inner, p)]):
            yield S.assume(law([x, v], *within(inner, x), member))

    def _domain(self, call: Term) -> Term | None:
        inner = self.divergence.derivative.X if call.args[0] is self.M else None
        return next(iter(within(inner, call.args[1])), None)

    def _landing(self, vector: Term, given: list[Theorem]) -> list[Theorem]:
        return given + [taken(result.proof, [x, vector], given) for result in self.assumed[1:]]

    @cached_property
    def three_points(self) -> Theorem:
        """The law in x, v and u that the optimality condition gives."""
        bregman, p = self.divergence, self.M(x, v)
        B, f, moved = bregman.B, bregman.derivative.f, t * u + (1 - t) * p

        def proof(given: list[Theorem]) -> Theorem:
            given = self._landing(v, given)

            def facts(known: list[Theorem]) -> list[Theorem]:
                member = self._set.between(u, p, t, given + known) if self._set else []
                least = taken(self.assumed[0].proof, [x, v, moved], given + member)
                return [least, bregman.meaning(moved, x), bregman.meaning(p, x)]

            rise = dot(v - grad(f)(x), u - p)
            shown = bregman.derivative.limit(1, p, u - p, rise, as_term(0), facts, given)
            meanings = [bregman.meaning(*pair) for pair in ((u, x), (u, p), (p, x))]
            return by_certificate(dot(v, p - u) <= B(u, x) - B(u, p) - B(p, x), [shown, *meanings])

        return derived([x, v, u], self._usable, proof)

    @property
    def _strong(self) -> Chords | None:
        """The strong convexity that bounds the length of a step, if there is any."""
        convex = self.divergence.convex
        return convex if convex and convex.mu and convex.X in (None, self.X) else None

    def _descent(self, S: Context, convex: Chords) -> Theorem:
        """The law in x, v, u and s that bounds `B(u, M(x, s*v))` by what is known before it."""
        B, p, mu = self.divergence.B, self.M(x, s * v), convex.modulus
        cost = s**2 * size(dual_of(S, convex.N), v) ** 2 / (2 * mu)

        def proof(given: list[Theorem]) -> Theorem:
            known, young = (
                self._landing(s * v, given),
                s * dot(v, x - p) <= cost + convex.gain(p - x),
            )
            facts = [
                by_certificate(young, [*hoelder(S, convex.N, v, p - x), given[0]]),
                taken(self.divergence.at_least, [p, x], known),
                taken(self.three_points, [x, s * v, u], known),
            ]
            return by_certificate(B(u, p) <= B(u, x) - s * dot(v, x - u) + cost, facts)

        if not self._descends:
            conditions = [0 < mu, *self._usable, *within(convex.X, x)]
            self._descends.append(derived([x, v, u, s], conditions, proof))
        return self._descends[0]

    def _descent_at(
        self, S: Context, convex: Chords, step: Term, other: Term, using: Facts
    ) -> Theorem:
        [(start, vector)] = arguments_of(self.M, [step])
        factor, direction = direction_of(vector)
        return shown_at(S, self._descent(S, convex), [start, direction, other, factor], using)

    def condition(self, S: Context, point: Term, other: Term, using: Facts) -> Theorem | None:
        found = arguments_of(self.M, [point])
        return shown_at(S, self.three_points, [*found[0], other], using, 2) if found else None

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The three-point inequality and, with the length of the step bounded, a descent lemma."""
        compared = [p for p, _ in arguments_of(self.divergence.B, points.calls)]
        for start, vector in arguments_of(self.M, points.calls):
            step = self.M(start, vector)
            if (strong := self._strong) and not compared:
                with trying("bound the length of {}", step):
                    yield self._short(S, strong, start, vector)
                    if strong.N is not None:
                        pair = norm_of(S, strong.N)
                        yield from pair.of_a_multiple(strong.N, step - start)
                        yield from pair.of_a_multiple(pair.other(strong.N), vector)
            others = [p for p in compared if not same(p, step)] or [start]
            for other, member in members(S, self.X, others, points._using).items():
                using = [*member, *points._using]
                with trying("use the mirror step from {} at {}", start, other):
                    if convex := self._strong:
                        yield self._descent_at(S, convex, step, other, using)
                    if not (convex and is_averaged(points)):
                        yield shown_at(S, self.three_points, [start, vector, other], using)

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        """A step has a second moment if its arguments have, and then B has a mean after it."""
        if (convex := self._strong) is None:
            return
        for start, vector in arguments_of(self.M, [call]):
            if has_second_moment(S, vector, field):
                moment = squeezed(S, None, self._short(S, convex, start, vector), field)
                yield shifted(S, in_euclidean_norm(S, convex.N, moment), start, call)
        for other, step in arguments_of(self.divergence.B, [call]):
            if arguments_of(self.M, [step]):
                above = self._descent_at(S, convex, step, other, ())
                above = rules.restate(call <= above.statement.args[1], above)
                yield squeezed(S, S._scope.show(0 <= call, effort=1), above, field)

    def _short(self, S: Context, convex: Chords, start: Term, vector: Term) -> Theorem:
        """That a step is no longer than the dual norm of its vector, over the modulus."""
        step, N, mu = self.M(start, vector), convex.N, convex.modulus
        facts = [
            shown_at(S, self._descent(S, convex), [start, vector, start, 1]),
            shown_at(S, self.divergence.at_least, [start, step]),
            self.divergence.meaning(start, start),
            S._scope.show(0 < mu),
        ]
        if N is not None:
            facts.append(taken(norm_of(S, N).laws_of(N).scaling, [start - step, -1]))
        short = size(N, step - start) ** 2 <= size(dual_of(S, N), vector) ** 2 / mu**2
        return by_certificate(short, facts)

    def samples(self, S: Context) -> Samples:
        return {self.M: ["y - z/$a", "max(-1, min(y1 - z1/$a, 1))*unit1"]}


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
    X = divergence.convex.X if divergence.convex else None
    X = X if over is None else a_convex_set(S, over).X
    S.assume(MirrorStep(M := S.symbol(name, (VECTOR, MAP)), divergence, X))
    return M
