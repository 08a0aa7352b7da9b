"""Convex sets, and their diameters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sgaproof.errors import InputError
from sgaproof.kernel.signature import VECTOR, Sort
from sgaproof.kernel.terms import Term
from sgaproof.language.sets import SET, inside
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.theories.composite.chords import BETWEEN, ON_A_SEGMENT, Chords
from sgaproof.theories.composite.laws import law, t, within, x, y
from sgaproof.theories.declaring import ORIGIN, declared

WHOLE_SPACE = "0 <= 0"
SETS = ["-1 <= y1 and y1 <= 1", WHOLE_SPACE, "$m - $a <= y1 and y1 <= $m + $a"]


@dataclass(eq=False)
class ConvexSet(Assumption):
    """A set `X` that holds `t*x + (1 - t)*y` for all its members x and y, and `0 <= t <= 1`.

    >>> S = sga.Setting()
    >>> X, a, b = S.convex_set("X"), S.vector("a"), S.vector("b")
    >>> S.assuming("a, b in X").prove("(a + 2*b)/3 in X").status
    'proved'
    """

    X: Term
    about = SET
    sentence = "{X} is a convex set"
    shares_points = False
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        formula = law([x, y, t], *within(self.X, x, y), *ON_A_SEGMENT, inside(BETWEEN, self.X))
        yield S.assume(formula, automatic=False)

    @cached_property
    def chords(self) -> Chords:
        """Its convexity, for any number of points."""
        return Chords(self.X, self.assumed[0].proof)

    def samples(self, S: Context) -> Samples:
        return {self.X: SETS}


@dataclass(eq=False)
class Subset(Assumption):
    """A set `X` whose members all lie in the set `Y`."""

    X: Term
    Y: Term
    about = SET
    sentence = "{X} is a subset of {Y}"
    shares_points = False
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        yield law([x], inside(x, self.X), inside(x, self.Y))

    def samples(self, S: Context) -> Samples:
        return {self.X: SETS}


def named(S: Context, given: Term | str, role: str, *sorts: Sort) -> Term:
    """A declared symbol of one of some sorts, given as itself or by its name."""
    term = S._names.get(given) if isinstance(given, str) else given
    if not isinstance(term, Term) or term.sort not in sorts or term.random:
        raise InputError(f"expected {role}, got {given}")
    return term


def a_convex_set(S: Context, given: Term | str) -> ConvexSet:
    """The assumption on a set that is given as an argument."""
    X = named(S, given, "a set, as `convex_set` gives", SET)
    return declared(S, ConvexSet, X, "to be a convex set")


def a_point(S: Context, given: Text) -> Term:
    """A vector that is given as an argument. A new name makes a new one."""
    if isinstance(given, str) and given.isidentifier() and given not in S._names:
        return S.vector(given)
    if (point := S[given]).sort != VECTOR and point is not S[0]:
        raise InputError(f"expected a vector, got {point}")
    return point if point.sort == VECTOR else ORIGIN
