"""The projection on a closed convex set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.builders import dot, eq, norm
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.theories.declaring import MAP, U, V, at_points, declared, for_pairs
from sgaproof.theories.operators.fields import finite_moments
from sgaproof.theories.samples import INTERVAL, SATURATION, SCALING


@dataclass(eq=False)
class Projection(Assumption):
    """The projection on a closed convex set, by `dot(x - P(x), P(y) - P(x)) <= 0`."""

    P: Term
    containing: Text | None = None
    about = MAP
    sentence = "{P} is the projection onto a closed convex set"
    _stated_by = "sentence"
    shares_points = False

    def hypotheses(self, S: Context) -> Iterator[Term]:
        P = self.P
        yield for_pairs(lambda x, y: dot(x - P(x), P(y) - P(x)) <= 0)
        if self.containing is not None:
            self.sentence += " that contains {containing}"
            yield eq(P(S[self.containing]), S[self.containing])

    def consequences(self, S: Context) -> list[Theorem]:
        return finite_moments(S, self.P, 1)

    def between(self, S: Context, x: Term, y: Term) -> Iterator[Result]:
        yield nonexpansive(S, self.P, x, y)

    def samples(self, S: Context) -> Samples:
        return {self.P: [SCALING, SATURATION, INTERVAL]}


def projection(S: Context, name: str, containing: Text | None = None) -> Term:
    """Declare the projection on a closed convex set, under a `name`.

    The set may be one `containing` a point; a new name makes a new vector. The projection has a
    second moment wherever its argument has one.

    >>> S = sga.Setting()
    >>> P, a = S.projection("P", containing="z"), S.vector("a")
    >>> S.prove("norm(P(a) - z) <= norm(a - z)").status
    'proved'
    """
    P = S.symbol(name, MAP)
    if isinstance(containing, str) and containing.isidentifier() and containing not in S._names:
        containing = S.vector(containing)
    S.assume(Projection(P, containing))
    return P


def nonexpansive(S: Context, P: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove `|P(x) - P(y)|^2 <= |x - y|^2` at `x` and `y`, for a projection `P`.

    >>> S = sga.Setting()
    >>> S.nonexpansive(S.projection("P"), S.vector("a"), S.vector("b"))
    proved: norm(P(a) - P(b))**2 <= norm(a - b)**2
    """
    obtuse = declared(S, Projection, P, "to be a projection")
    claim = norm(P(U) - P(V)) ** 2 <= norm(U - V) ** 2
    shown = at_points(S, claim, [obtuse.at(S, U, V), obtuse.at(S, V, U)], x, y)
    return S._record(shown, "a projection does not expand", label)
