"""Points that meet conditions on scalars and vectors, drawn one coordinate at a time."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from hypothesis import strategies as st

from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import FALSE, all_of
from sgaproof.kernel.terms import Term, variable
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.search.refute.finder import counterexample
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Real
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.exact import Evaluation, Point, Value, satisfies
from sgaproof.strategies.numbers import Spot, directions, scaled, spots
from sgaproof.strategies.regions import region

PASSES = 6  # over the variables, before a draw falls back on a known point
WORK = 5_000_000  # to look for that point


def in_turn(
    conditions: Sequence[Term],
    aims: Mapping[Term, Spot],
    preferred: Mapping[Term, Value] = {},
    safe: Mapping[Term, Value] = {},
) -> Point | None:
    """Give each scalar a value from what the earlier ones leave it: if it can, a preferred one.

    A variable that is left no value goes first in the next pass, at its `safe` value if it has one.
    """
    order, preferred = list(aims), dict(preferred)
    for _ in range(PASSES):
        point: Point = {}
        for x in order:
            ready = [c for c in conditions if c.variables - point.keys() == {x}]
            if x in preferred and satisfies(point | {x: preferred[x]}, ready):
                point[x] = preferred[x]
            elif (value := _value(x, ready, point, aims[x])) is not None:
                point[x] = value
            else:
                order.insert(0, order.pop(order.index(x)))
                preferred |= {x: safe[x]} if x in safe else {}
                break
        else:
            return point
    return None


def walk(
    conditions: Sequence[Term], aims: Mapping[Term, Spot], start: Mapping[Term, Value]
) -> Point:
    """From a point that meets the conditions, move each scalar within what the others leave it."""
    point = dict(start)
    for x in [*reversed(list(aims)), *aims]:
        value = _value(x, [c for c in conditions if x in c.variables], point, aims[x])
        point[x] = point[x] if value is None else value
    return point


def _value(x: Term, conditions: Sequence[Term], point: Point, aim: Spot) -> Real | None:
    """A value that is checked, exactly, to meet the conditions."""
    value = region(x, conditions, point).pick(aim, integer=x.sort == INT)
    return value if value is not None and satisfies(point | {x: value}, conditions) else None


class Domain:
    """The scalars and vectors that meet some conditions. No draw is ever thrown away."""

    def __init__(self, conditions: Sequence[Term], variables: Collection[Term] = ()) -> None:
        self.conditions = list(dict.fromkeys(conjuncts(conditions)))
        self.variables = variables_of([*self.conditions, *variables])
        if clash := find_certificate(self.conditions, FALSE, effort=0):
            culprits = "; ".join(map(str, used_facts(self.conditions, FALSE, clash)))
            raise InputError(f"the hypotheses contradict each other: {culprits}")
        if not satisfies({}, [c for c in self.conditions if not c.variables]):
            raise self._empty()

    def points(self, dimensions: Sequence[int]) -> st.SearchStrategy[Point]:
        """Its points, in a larger dimension if the conditions need one."""
        spatial = any(x.sort == VECTOR for x in self.variables)
        sizes = st.sampled_from(dimensions if spatial else [1])
        return st.composite(lambda draw: self._draw(draw, draw(sizes)))()

    def _draw(self, draw: st.DrawFn, dimension: int) -> Point:
        vectors = {
            x: tuple(variable(f"_{x.name}_{i}") for i in range(dimension))
            for x in self.variables
            if x.sort == VECTOR
        }
        conditions = self.conditions
        if vectors:
            frame = Evaluation({x: vectors.get(x, x) for x in self.variables})
            conditions = list(conjuncts([scalars.symbolic(frame(all_of(conditions)))]))
        aims, preferred = dict[Term, Spot](), dict[Term, Real]()
        for x in self.variables:
            aims |= dict.fromkeys(vectors.get(x, [x]), spot := draw(spots))
            if x in vectors:
                entries = zip(vectors[x], scaled(spot, draw(directions(dimension))), strict=True)
                preferred |= list(entries)[spot.aim != "size" and self._binds(x) :]
        point = None if FALSE in conditions else in_turn(conditions, aims, preferred)
        if point is None:
            known = self._known_point
            if (least := Evaluation(known).dimension) > dimension:
                return self._draw(draw, least)
            start: dict[Term, Any] = dict.fromkeys(aims, Fraction(0))
            for x, value in known.items():
                start |= zip(vectors.get(x, [x]), arrays.entries(value), strict=False)
            point = walk(conditions, aims, start)
        point |= {x: tuple(map(Evaluation(point).scalar, own)) for x, own in vectors.items()}
        return {x: point[x] for x in self.variables}

    def _binds(self, vector: Term) -> bool:
        """Whether a condition speaks of a vector, whose first entry may then aim at an edge."""
        return any(vector in condition.variables for condition in self.conditions)

    @cached_property
    def _known_point(self) -> Point:
        if (point := counterexample(self.conditions, FALSE, WORK)) is None:
            raise self._empty()
        return point

    def _empty(self) -> InputError:
        return InputError(f"no values were found that meet {', '.join(map(str, self.conditions))}")
