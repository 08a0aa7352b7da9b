"""Points that meet conditions on scalars and vectors, built one variable at a time."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from hypothesis import strategies as st

from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import FALSE
from sgaproof.kernel.terms import Term
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.search.refute.finder import counterexample
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.exact import Evaluation, Point, Undefined, Value, satisfies
from sgaproof.strategies.numbers import Spot, Vector, directions, is_integer, scaled, spots
from sgaproof.strategies.ordering import Step, plan
from sgaproof.strategies.regions import Line

ATTEMPTS = 4
WORK = 5_000_000  # to look for one point, if building fails


class Domain:
    """The points that meet some conditions. No draw is ever thrown away.

    Each variable is drawn from what the earlier ones leave it. If that keeps being nothing, the
    draw starts from a known point, and moves each variable within what all the others leave it.
    """

    def __init__(self, conditions: Sequence[Term], variables: Sequence[Term] = ()) -> None:
        self.conditions = list(dict.fromkeys(conjuncts(conditions)))
        self.variables = variables_of([*self.conditions, *variables])
        if clash := find_certificate(self.conditions, FALSE, effort=0):
            culprits = "; ".join(map(str, used_facts(self.conditions, FALSE, clash)))
            raise InputError(f"the hypotheses contradict each other: {culprits}")
        if not satisfies({}, [c for c in self.conditions if not c.variables]):
            raise self._empty()
        self.steps = plan(self.variables, self.conditions)

    def draw(self, draw: st.DrawFn, dimension: int) -> Point:
        for _ in range(ATTEMPTS):
            point: Point = {}
            for step in self.steps:
                if (value := _value(draw, step, point, dimension)) is None:
                    break
                point[step.var] = value
            else:
                return {var: point[var] for var in self.variables}
        return self._walk(draw, dimension)

    def _walk(self, draw: st.DrawFn, dimension: int) -> Point:
        known = self._known_point
        dimension = max(dimension, Evaluation(known).dimension)
        origin = (Fraction(0),) * dimension
        point: Point = {x: origin if x.sort == VECTOR else origin[0] for x in self.variables}
        for var, value in known.items():
            point[var] = value + origin[len(value) :] if isinstance(value, tuple) else value
        for step in self.steps[::-1] + self.steps:
            free = Step(step.var, [c for c in self.conditions if step.var in c.variables])
            if (moved := _value(draw, free, point, dimension)) is not None:
                point[step.var] = moved
        return point

    @cached_property
    def _known_point(self) -> Point:
        if (point := counterexample(self.conditions, FALSE, WORK)) is None:
            raise self._empty()
        return point

    def _empty(self) -> InputError:
        return InputError(f"no values were found that meet {', '.join(map(str, self.conditions))}")


@lru_cache(maxsize=256)
def domain(conditions: tuple[Term, ...], variables: tuple[Term, ...] = ()) -> Domain:
    return Domain(conditions, variables)


def _value(draw: st.DrawFn, step: Step, point: Point, dimension: int) -> Value | None:
    """A value that is checked, exactly, to meet the step's conditions."""
    var = step.var
    if step.solution is not None:
        try:
            value = Evaluation({var: (Fraction(0),) * dimension} | point).value(step.solution)
        except (Undefined, Undecided):
            return None
        whole = var.sort != INT or (not isinstance(value, tuple) and is_integer(value))
        return value if whole and satisfies(point | {var: value}, step.conditions) else None

    spot = draw(spots)
    if var.sort != VECTOR:
        lines = [Line(var, point)]
    elif not step.conditions:
        return scaled(spot, draw(directions(dimension)))
    else:
        lines = _lines(var, point, spot, draw(directions(dimension)), draw(directions(dimension)))
    for line in lines:
        t = line.region(step.conditions).pick(spot, integer=var.sort == INT)
        if t is not None and line.allows(step.conditions, t):
            return line.at(t)
    return None


def _lines(var: Term, point: Point, spot: Spot, direction: Vector, offset: Vector) -> list[Line]:
    """Lines of vectors to try: anywhere, through zero, and through or along another vector."""
    origin = tuple(0 * x for x in offset)
    ways = [(offset, direction), (origin, direction)]
    for value in point.values():
        if isinstance(value, tuple):
            other = tuple(x if isinstance(x, Fraction) else x.low for x in value)
            ways += [(other, direction), (origin, other)] if any(other) else []
    first = (spot.piece + spot.digit - 1) % len(ways)
    return [Line(var, point, *way) for way in ways[first:] + ways[:first]]
