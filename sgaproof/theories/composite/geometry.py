"""Declare a convex set, with a point that it contains and a bound on its diameter."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, permutations

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import TRIVIAL
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import SET, inside
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.hypotheses import on_members
from sgaproof.theories.composite.laws import law, taken, within, x, y
from sgaproof.theories.composite.membership import a_known_member, in_play, members
from sgaproof.theories.composite.moments import WithMoments, near
from sgaproof.theories.composite.norms import a_norm, size
from sgaproof.theories.composite.sets import ConvexSet, a_point
from sgaproof.theories.declaring import needs


@dataclass(eq=False)
class Diameter(WithMoments):
    """A set `X` with `norm(x - y)**2 <= D**2` for all its members, perhaps in another `norm`.

    The bound `D` must be known not to be negative.

    >>> S = sga.Setting("D > 0")
    >>> X, a, b = S.convex_set("X", containing="c"), S.vector("a"), S.vector("b")
    >>> bounded = S.assume(Diameter(X, "D"))
    >>> S.assuming("a in X").prove("norm(a - c) <= D").status
    'proved'
    """

    X: Term
    D: Text
    norm: Term | None = None
    about = SET
    sentence = "{X} has diameter at most {D}"
    shares_points = False
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        needs(S, S[self.D] >= 0)
        if self.norm is not None:
            self.norm = a_norm(S, self.norm)
            self.sentence += " in the norm {norm}"
        bound = size(self.norm, x - y) ** 2 <= S[self.D] ** 2
        yield S.assume(law([x, y], *within(self.X, x, y), bound), automatic=False)

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        found = members(S, self.X, in_play(points), points._using)
        for p, q in combinations(found, 2):
            yield taken(self.assumed[0].proof, [p, q], found[p] + found[q])

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        """A `call` whose value lies in the set has a second moment, given any `field`."""
        for centre, bound in self._around(S, call, field):
            yield near(S, call, centre, bound, field)

    def _around(self, S: Context, point: Term, field: Term) -> Iterator[tuple[Term, Theorem]]:
        """A member that a sigma-field knows, and the bound on its distance to another `point`."""
        if point.sort == VECTOR and self.norm is None:
            for inside_it in members(S, self.X, [point], ()).values():
                centre, member = a_known_member(S, self.X, field)
                yield centre, taken(self.assumed[0].proof, [point, centre], inside_it + member)


def confined(S: Context, point: Term) -> list[Theorem]:
    """That a point is near a constant one, for each bounded set that it is shown to lie in."""
    found: list[Theorem] = []
    for bounded in (a for a in S._assumptions if isinstance(a, Diameter)):
        with trying("bound {} as a member of {}", point, bounded.X):
            found += (bound for _, bound in bounded._around(S, point, TRIVIAL))
    return found


class NamedSet(ConvexSet):
    """A convex set, of whose members other hypotheses may speak."""

    _stated_by = "sentence"

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """Those hypotheses at the members in play, and the memberships that the step asks about."""
        asked = (call.args[1] for call in points.calls if call.args[0] is self.X)
        yield from chain(*members(S, self.X, asked, points._using).values())
        for hypothesis in on_members(S, self.X):
            if {point for point, X in hypothesis.places if X is self.X} == {*hypothesis.variables}:
                found = members(S, self.X, in_play(points), points._using)
                for chosen in permutations(found, len(hypothesis.variables)):
                    values = dict(zip(hypothesis.variables, chosen, strict=True))
                    with trying("take {} at the members in play", hypothesis.fact.statement):
                        yield hypothesis.at(S, values, [f for p in chosen for f in found[p]])


def convex_set(
    S: Context, name: str, containing: Text | None = None, diameter: Text | None = None
) -> Term:
    """Declare a convex set of vectors under a `name`. Text then reads `x in X`.

    It may be one `containing` a point; a new name makes a new vector. `diameter` is a D, known not
    to be negative, with `norm(x - y) <= D` for all members. Steps know that convex combinations of
    members are members, and so are iterates that the updates keep in the set.

    >>> S = sga.Setting("0 <= t <= 1")
    >>> X, x = S.convex_set("X", containing="c"), S.process("x")
    >>> start, update = S.assume("x(0) in X"), S.update(x, "x(k) + t*(c - x(k))")
    >>> S.prove("x(k) in X").status
    'proved'
    """
    X = S.symbol(name, SET)
    S.assume(NamedSet(X))
    if containing is not None:
        S.assume(inside(a_point(S, containing), X))
    if diameter is not None:
        S.assume(Diameter(X, S[diameter]))
    return X
