"""What projections, proximal maps and resolvents share: they are firmly nonexpansive.

Each takes a step t and a vector v to the p at which (v - p)/t lies in a monotone graph.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import combinations

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import dot, norm
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points, called
from sgaproof.theories.composite.laws import certified_law, s, shown_at, t, taken, x, y
from sgaproof.theories.composite.membership import is_averaged
from sgaproof.theories.composite.moments import WithMoments, has_second_moment, near
from sgaproof.theories.declaring import ORIGIN

MAX_CALLS = 4  # of one map, in one step


class BackwardStep(WithMoments):
    """A map `J(t, v)` for steps t > 0, or `J(v)` if the step makes no difference."""

    J: Term
    shares_points = False
    mu: Theorem | None = None
    """The sign of the constant with which its graph is strongly monotone, if it is."""

    @property
    def stepped(self) -> bool:
        return self.J.sort[0] != VECTOR

    def value(self, step: Term, vector: Term) -> Term:
        return self.J(step, vector) if self.stepped else self.J(vector)

    def arguments(self, call: Term) -> tuple[Term, Term] | None:
        """The step and the vector, if a term is a value of this map."""
        if call.op != "call" or call.sort != VECTOR or called(call) is not self.J:
            return None
        return call.args[0].args[1] if self.stepped else as_term(1), call.args[1]

    def _domain(self, call: Term) -> Term | None:
        found = self.arguments(call)
        return 0 < found[0] if found and self.stepped else None

    def factor(self, step: Term) -> Term:
        """By how much it contracts."""
        return as_term(1) if self.mu is None else 1 + step * self.mu.statement.args[1]

    @abstractmethod
    def _monotone(self, given: list[Theorem]) -> list[Theorem]:
        """What its definition says of J(t, x) and J(s, y) together."""

    @abstractmethod
    def fixed_points(
        self, S: Context, step: Term, vector: Term, points: Points
    ) -> Iterator[Theorem]:
        """Yield `firmly` between a value and the points where its graph is known."""

    def firmly(self, step: Term, vector: Term, source: Term, image: Term) -> Term:
        """Firm nonexpansiveness between a vector and a source, whose image is known."""
        d = self.value(step, vector) - image
        return self.factor(step) * norm(d) ** 2 <= dot(vector - source, d)

    @cached_property
    def _two_steps(self) -> Theorem:
        p, q = self.value(t, x), self.value(s, y)
        gain = s * (self.factor(t) - 1) * norm(p - q) ** 2
        claim = gain <= dot(s * (x - p) - t * (y - q), p - q)
        return certified_law([x, y, t, s], 0 < t, 0 < s, claim, by=self._monotone)

    @cached_property
    def _firm(self) -> Theorem:
        def one_step(given: list[Theorem]) -> list[Theorem]:
            return [taken(self._two_steps, [x, y, t, t], given)]

        return certified_law([x, y, t], 0 < t, self.firmly(t, x, y, self.value(t, y)), by=one_step)

    def contracting(self, S: Context, firm: Theorem, using: Facts = ()) -> Theorem:
        """From `c*|d|**2 <= dot(e, d)`, that `c**2*|d|**2 <= |e|**2`."""
        (c, _), (e, d) = (side.args for side in firm.statement.args)
        shown = shown_at(S, _nonexpansive(), [d, e, c], [firm, *using])
        return shown if self.mu else rules.restate(norm(d) ** 2 <= norm(e) ** 2, shown)

    def apart(
        self, S: Context, step: Term, first: Term, second: Term, using: Facts = ()
    ) -> Theorem:
        """That it does not expand the distance of two vectors."""
        return self.contracting(S, shown_at(S, self._firm, [first, second, step], using), using)

    def values_in(self, points: Points) -> list[tuple[Term, Term]]:
        """Its arguments in play."""
        calls = {canonical(call): found for call in points.calls if (found := self.arguments(call))}
        return list(calls.values())[:MAX_CALLS]

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """Firm nonexpansiveness among its values and its fixed points.

        Beneath a mean the weaker form serves better, since the value drops out of its right side.
        """
        values, using, found = self.values_in(points), points._using, list[Theorem]()
        for (step, first), (other, second) in combinations(values, 2):
            with trying("compare {} with {}", self.value(step, first), self.value(other, second)):
                if same(step, other):
                    found.append(shown_at(S, self._firm, [first, second, step], using))
                else:
                    yield shown_at(S, self._two_steps, [first, second, step, other], using)
        for step, vector in values:
            with trying("compare {} with the fixed points", self.value(step, vector)):
                found += self.fixed_points(S, step, vector, points)
        for firm in found:
            yield self.contracting(S, firm, using) if is_averaged(points) else firm

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        if (found := self.arguments(call)) and has_second_moment(S, found[1], field):
            step, vector = found
            centre, apart = self.value(step, ORIGIN), self.apart(S, step, vector, ORIGIN)
            bound = S._scope.show(norm(call - centre) ** 2 <= norm(vector) ** 2, [apart], 1)
            yield near(S, call, centre, bound, field)


@cache
def _nonexpansive() -> Theorem:
    firm = t * norm(x) ** 2 <= dot(y, x)
    return certified_law([x, y, t], firm, 0 <= t, t**2 * norm(x) ** 2 <= norm(y) ** 2)
