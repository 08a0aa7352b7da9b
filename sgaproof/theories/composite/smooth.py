"""Smoothness in an abstract norm, and its descent lemma."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from sgaproof.errors import InputError
from sgaproof.kernel import cited_limits, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST
from sgaproof.kernel.syntax import differentiable, dot, grad
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.certificates import by_certificate, squared
from sgaproof.proof.engine.logic import conjuncts, follows
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.first_order import throughout
from sgaproof.theories.composite.laws import derived, law, shown_at, t, taken, within, x, y
from sgaproof.theories.composite.membership import a_known_member
from sgaproof.theories.composite.moments import WithMoments, has_second_moment, shifted, squeezed
from sgaproof.theories.composite.norms import norm_of
from sgaproof.theories.composite.sets import a_convex_set, named
from sgaproof.theories.declaring import needs
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.functions.smooth import Descending
from sgaproof.theories.samples import BOWL, SHIFTED_BOWL


@dataclass(eq=False)
class SmoothInNorm(Descending, WithMoments):
    """A cost `f` with `N_dual(grad f(x) - grad f(y)) <= L*N(x - y)`, for an abstract `norm` N.

    That holds everywhere, or on a convex set `X`. `L` must be known to be positive. Steps know the
    descent lemma `f(x) <= f(y) + dot(grad f(y), x - y) + L/2*N(x - y)**2`, as does `smoothness`.

    >>> S = sga.Setting("L > 0")
    >>> smooth = S.assume(sga.SmoothInNorm(S.cost("f"), "L", S.abstract_norm("N")))
    >>> S.smoothness(S.f, S.vector("a"), S.vector("b")).statement
    f(a) <= f(b) + dot(grad(f)(b), a - b) + L/2*N(a - b)**2
    """

    f: Term
    L: Text
    norm: Term
    X: Term | None = None
    about = COST
    sentence = "{f} is {L}-smooth in the norm {norm}"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        if differentiable(self.f) not in S._scope.declared:
            raise InputError(
                f"{self.f} must be differentiable: declare it by `cost`, with no class"
            )
        needs(S, (L := S[self.L]) > 0)
        self.norm = named(S, self.norm, "a norm, as `abstract_norm` gives", COST)
        self._constant, self._pair = L, norm_of(S, self.norm)
        self._set = None if self.X is None else a_convex_set(S, self.X).chords
        self.X, N = self._set.X if self._set else None, self.norm
        self.sentence += " on {X}" * (self.X is not None)
        change = self._pair.other(N)(grad(self.f)(x) - grad(self.f)(y))
        yield S.assume(law([x, y], *within(self.X, x, y), change <= L * N(x - y)), automatic=False)

    def _parabola(self, sign: int) -> Theorem:
        """The law that f at x is below a parabola that touches it at y; or above, for -1."""
        f, N, L, d = self.f, self.norm, self._constant, x - y
        moved, rate, bend = y + t * d, sign * dot(grad(f)(y), d), L * N(d) ** 2
        laws, change = self._pair.laws_of(N), grad(f)(moved) - grad(f)(y)

        def proof(given: list[Theorem]) -> Theorem:
            def slopes(known: list[Theorem]) -> list[Theorem]:
                member = self._set.between(x, y, t, given + known) if self._set else []
                lipschitz = taken(self.assumed[0].proof, [moved, y], given + member)
                scaled = [lipschitz, taken(laws.scaling, [d, t]), *known]
                near = by_certificate(self._pair.other(N)(change) <= L * t * N(d), scaled)
                return [near, *self._pair.products(N, change, d), taken(laws.sign, [d])]

            cited = cited_limits.mean_value_inequality(f, as_term(sign), y, d, rate, bend)
            smooth = follows(cited.statement.args[0], rules.assume(differentiable(f)))
            integrated, _ = conjuncts(rules.modus_ponens(cited, smooth))
            below = throughout(sign * dot(grad(f)(moved), d) <= rate + bend * t, slopes)
            at_x = taken(rules.modus_ponens(integrated, below), [1])
            reach = L / 2 * N(d) ** 2
            line = tangent(f, x, y)
            return by_certificate(
                f(x) <= line + reach if sign > 0 else line - reach <= f(x), [at_x]
            )

        return derived([x, y], within(self.X, x, y), proof)

    @cached_property
    def _above(self) -> Theorem:
        return self._parabola(1)

    @cached_property
    def _below(self) -> Theorem:
        return self._parabola(-1)

    def _descent(self, S: Context, x: Term, y: Term) -> Theorem:
        return shown_at(S, self._above, [x, y], effort=2)

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The descent lemma from the `points` with a gradient, and the bound between two such."""
        f, N, sloped = self.f, self.norm, points.of(grad(self.f))
        for p, q in product(points.of(f), sloped):
            if not same(p, q):
                with trying("use the smoothness of {} between {} and {}", f, p, q):
                    yield shown_at(S, self._above, [p, q], points._using)
                    yield from self._pair.of_a_multiple(N, p - q)
        for p, q in combinations(sloped, 2):
            with trying("compare the gradients at {} and {}", p, q):
                yield shown_at(S, self.assumed[0].proof, [p, q], points._using)
                yield from self._pair.products(N, grad(f)(p) - grad(f)(q), p - q)
                yield from self._pair.of_a_multiple(N, p - q)
                yield from self._pair.of_a_multiple(self._pair.other(N), grad(f)(p) - grad(f)(q))

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        """Given a `field`, a `call` of f at a square-integrable point has a mean, and one of its
        gradient a second moment.
        """
        function, point = call.args
        if function in (self.f, grad(self.f)) and has_second_moment(S, point, field):
            centre, _ = a_known_member(S, self.X, field)
            if function is self.f:
                low, high = (shown_at(S, b, [point, centre]) for b in (self._below, self._above))
                yield squeezed(S, low, high, field)
                return
            lipschitz = shown_at(S, self.assumed[0].proof, [point, centre])
            dual = self._pair.other(self.norm)
            change, most = lipschitz.statement.args
            bound = squared(S._scope, change, most, [lipschitz], 1)
            moment = self._pair.euclidean_moment(dual, squeezed(S, None, bound, field))
            yield shifted(S, moment, function(centre), call)

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL]}
