"""Points that meet conditions on scalars and vectors, drawn one coordinate at a time."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from hypothesis import strategies as st

from sgaproof.errors import InputError
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import FALSE, all_of
from sgaproof.kernel.terms import Term, variable
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.search.refute.finder import counterexample
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Real
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.exact import Evaluation, Point, Value, satisfies
from sgaproof.strategies.numbers import Spot, directions, pick, scaled, spots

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
            elif (value := pick(x, ready, point, aims[x])) is not None:
                point[x] = value
            else:
                order.insert(0, order.pop(order.index(x)))
                preferred |= {x: safe[x]} if x in safe else {}
                break
        else:
            return point
    return None


def walk(conditions: Sequence[Term], aims: Mapping[Term, Spot], start: Mapping[Term, Any]) -> Point:
    """From a point that meets the conditions, move each scalar within what the others leave it."""
    point = dict(start)
    for x in [*reversed(list(aims)), *aims]:
        value = pick(x, [c for c in conditions if x in c.variables], point, aims[x])
        point[x] = point[x] if value is None else value
    return point


def points(
    hypotheses: Sequence[Term], free: Collection[Term], dimensions: Sequence[int]
) -> st.SearchStrategy[Point]:
    """Scalars and vectors that meet some hypotheses, in a larger dimension if they need one."""
    given = list(dict.fromkeys(conjuncts(hypotheses)))
    variables = variables_of([*given, *free])
    spatial = [x for x in variables if x.sort == VECTOR]
    if clash := find_certificate(given, FALSE, effort=0):
        culprits = "; ".join(map(str, used_facts(given, FALSE, clash)))
        raise InputError(f"the hypotheses contradict each other: {culprits}")
    empty = InputError(f"no values were found that meet {', '.join(map(str, given))}")
    if not satisfies({}, [h for h in given if not h.variables]):
        raise empty
    known_point = cache(lambda: counterexample(given, FALSE, WORK))

    def drawn(draw: st.DrawFn, size: int) -> Point:
        vectors = {x: tuple(variable(f"_{x.name}_{i}") for i in range(size)) for x in spatial}
        conditions = given
        if vectors:
            frame = Evaluation({x: vectors.get(x, x) for x in variables})
            conditions = list(conjuncts([scalars.symbolic(frame(all_of(given)))]))
        aims, preferred = dict[Term, Spot](), dict[Term, Real]()
        for x in variables:
            aims |= dict.fromkeys(vectors.get(x, [x]), spot := draw(spots))
            if x in vectors:  # if a condition speaks of it, its first entry may aim at an edge
                entries = list(zip(vectors[x], scaled(spot, draw(directions(size))), strict=True))
                preferred |= entries[spot.aim != "size" and x in variables_of(given) :]
        if FALSE in conditions or (point := in_turn(conditions, aims, preferred)) is None:
            if (known := known_point()) is None:
                raise empty
            if (least := Evaluation(known).dimension) > size:
                return drawn(draw, least)
            start: dict[Term, Any] = dict.fromkeys(aims, scalars.ZERO)
            for x, value in known.items():
                start |= zip(vectors.get(x, [x]), arrays.entries(value), strict=False)
            point = walk(conditions, aims, start)
        point |= {x: tuple(map(Evaluation(point).scalar, own)) for x, own in vectors.items()}
        return {x: point[x] for x in variables}

    sizes = st.sampled_from(dimensions if spatial else [1])
    return st.composite(lambda draw: drawn(draw, draw(sizes)))()
