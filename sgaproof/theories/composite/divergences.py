"""Bregman divergences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import dot, eq, grad
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.chords import Chords
from sgaproof.theories.composite.convex import ConvexOn, chords_of, tangents
from sgaproof.theories.composite.first_order import Derivative
from sgaproof.theories.composite.laws import derived, law, shown_at, taken, u, within, x
from sgaproof.theories.composite.norms import norm_of
from sgaproof.theories.composite.sets import named
from sgaproof.theories.functions.convex import Convex


def arguments_of(symbol: Term, terms: Iterable[Term]) -> list[tuple[Term, Term]]:
    """The two arguments of each call of a symbol among some terms."""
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

    def _domain(self, call: Term) -> Term | None:
        for _, base in arguments_of(self.B, [call]):
            return next(iter(within(self.derivative.X, base)), None)
        return None

    def meaning(self, first: Term, second: Term) -> Theorem:
        """Its definition at two points."""
        return taken(self.assumed[0].proof, [first, second])

    def _above(self, convex: Chords, floor: Term) -> Theorem:
        def proof(given: list[Theorem]) -> Theorem:
            tangent = taken(tangents(convex, self.derivative), [u, x], given)
            return by_certificate(
                floor <= self.B(u, x), [tangent, self.meaning(u, x), *convex.signs]
            )

        return derived([u, x], [*within(convex.X, u, x), *within(self.derivative.X, x)], proof)

    @cached_property
    def at_least(self) -> Theorem:
        """The law in u and x that it is at least what strong convexity gains."""
        assert self.convex is not None
        return self._above(self.convex, self.convex.gain(u - x))

    def consequences(self, S: Context) -> list[Theorem]:
        return [self._above(self.convex, S[0])] if self.convex else []

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """Its lower bound, if f is strongly convex."""
        if self.convex is None or self.convex.mu is None:
            return
        for p, q in arguments_of(self.B, points.calls):
            with trying("bound {} from below", self.B(p, q)):
                yield shown_at(S, self.at_least, [p, q], points._using)
                if (N := self.convex.N) is not None:
                    yield from norm_of(S, N).of_a_multiple(N, p - q)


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
