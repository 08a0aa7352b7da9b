"""The tail of a random number: the inequalities of Markov, Chebyshev and Chernoff."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import E, add_up, exp, finite, implies
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.language.notation import event_of
from sgaproof.proof.context import Context
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts, occurrences, replace
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying
from sgaproof.search.elementary.lemmas import above_one_plus, positive
from sgaproof.theories.tails.exponents import ZERO, Exponent, cumulant, exponent_of, weakened
from sgaproof.theories.tails.generating import Generating
from sgaproof.theories.tails.indicators import averaged, outer_means
from sgaproof.theories.tails.outcomes import indicator


def tail_of(S: Context, event: Term, G: Term, using: Facts) -> Tail | None:
    """An event as a tail, if it is a comparison."""
    comparison = event.args[0] if event.op == "not" else event
    if comparison.op not in ("le", "lt"):
        return None
    low, high = comparison.args[:: 1 if comparison is event else -1]
    knows = expectations.knowledge(S._scope, comparison, G).knows
    X, a = (high, low) if knows(low) else (-low, -high) if knows(high) else (high - low, ZERO)
    return Tail(S, event, X, a, G, using)


@dataclass
class Tail:
    """Bounds on the probability, given G, of an event on which X is at least a known a."""

    S: Context
    event: Term
    X: Term
    a: Term
    G: Term
    using: Facts

    @property
    def scope(self) -> Scope:
        return self.S._scope

    def bounds(self, goal: Term) -> Iterator[Theorem]:
        """By the means that are in play first, and then by the first two moments of X."""
        X, a = self.X, self.a
        given = [goal, *(fact.statement for fact in self.using)]
        assumed = [fact.statement for fact in self.scope.about([X], ["le", "lt"])]
        if any(part.op in ("exp", "log") for part in subterms(goal)):
            for Y, c in self._functions([*given, *assumed]):
                yield from self._at(Y.args[0] - c.args[0]) if Y.op == "exp" else ()
            yield from self._exponential()
        pairs = [
            *self._functions(given),
            *(p for p in self._functions(assumed) if p[0].op != "exp"),
        ]
        pairs += [(X, a), (X**2, a**2)][:: -1 if X.op in NORMS else 1]
        if normal(fixed := Exponent(self.S, X, self.G, ()).fixed).coefficients:
            pairs.append((canonical(X - fixed), a - fixed))
        for Y, c in dict.fromkeys(pairs):
            with trying("use Markov's inequality on {}", Y):
                yield self.markov(Y, c)

    def _functions(self, formulas: Sequence[Term]) -> list[tuple[Term, Term]]:
        """Each function of X whose mean is in some formulas, with its value at a."""
        means = (mean for f in formulas for mean in outer_means(f) if event_of(mean) is None)
        random = {v for v in self.X.variables if v.random}
        inside = dict.fromkeys(mean.args[0] for mean in means if random & mean.variables)
        return [(Y, c) for Y in inside if (c := self._at_the_threshold(Y)) is not None]

    def _at_the_threshold(self, Y: Term) -> Term | None:
        """What a function Y of X is at X = a."""
        X, a = self.X, self.a
        tried = [
            replace(Y, dict.fromkeys(occurrences(x, Y), a)) for x in (X, *X.args[: X.op == "abs"])
        ]
        for value in (*tried, *[canonical(Y - X + a)] * (Y.op != "exp")):
            if value is not Y and expectations.knowledge(self.scope, value, self.G).knows(value):
                return value
        return None

    def markov(self, Y: Term, c: Term) -> Theorem:
        """c Pr[event] <= E[Y], for a Y that is not negative, and at least c on the event."""
        claims = 0 <= Y, finite(Y, self.G), implies(self.event, c <= Y)
        sign, exists, above = (self.scope.show(claim, self.using) for claim in claims)
        below = by_certificate(c * indicator(self.event) <= Y, [sign, above])
        return averaged(self.scope, below, self.G, exists)

    def _exponential(self) -> Iterator[Theorem]:
        """Chernoff's bound, on both sides for an absolute value."""
        X, a, G = self.X, self.a, self.G
        if X.op != "abs":
            yield from self.chernoff(X - a)
            return
        sides = {a <= side: side for side in (X.args[0], -X.args[0])}
        parted = by_certificate(indicator(self.event) <= add_up(map(indicator, sides)), [])
        union = averaged(self.scope, parted, G)
        tails = (Tail(self.S, e, x, a, G, self.using).chernoff(x - a) for e, x in sides.items())
        for bounds in zip(*tails, strict=False):
            both = add_up(bound.statement.args[1] for bound in bounds)
            yield by_certificate(union.statement.args[0] <= both, [union, *bounds])

    def chernoff(self, excess: Term) -> Iterator[Theorem]:
        """Pr[excess >= 0] <= E[exp(t*excess)], at the best t for a quadratic psi, and at t = 1."""
        t, inner = fresh(REAL), self.scope.branch()
        inner.declare(0 <= t)
        for bound in Generating(self.S._within(inner), t * excess, self.G, self.using):
            parts = normal(cumulant(bound)).split(lambda atom: t in atom.variables)
            if parts.keys() == {(t,), (t, t)}:
                slope, curvature = to_term(parts[t,]), to_term(parts[t, t])
                best, least = -slope / (2 * curvature), -(slope**2) / (4 * curvature)
                with trying("use Chernoff's bound at {}", best):
                    if best.random:
                        yield from islice(self._at(best * excess), 1)
                    else:
                        law = weakened(self.S, self.scope.reuse(bound, {t: best}), least)
                        yield self._by(law)
        yield from self._at(excess)

    def _at(self, Y: Term) -> Iterator[Theorem]:
        for bound in Generating(self.S, Y, self.G, self.using):
            with trying("use Chernoff's bound with {}", bound.statement):
                yield self._by(weakened(self.S, bound, cancel(cumulant(bound))))

    def _by(self, bound: Theorem) -> Theorem:
        exists, mean = conjuncts(bound)
        Y, one = exponent_of(bound), indicator(self.event)
        signed = self.scope.show(implies(self.event, 0 <= Y))
        below = by_certificate(one <= exp(Y), [signed, above_one_plus(Y), positive(Y)])
        markov = averaged(self.scope, below, self.G, exists)
        return by_certificate(E(one, self.G) <= mean.statement.args[1], [markov, mean])
