"""Solve for parameters and coefficients, so that some formulas hold at all points.

Each formula is taken at a few points and far out along a few rays. Where the solution still fails,
that point is added. All this only guides: the instance is verified afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from sgaproof.calculus.instances import scalars
from sgaproof.calculus.instances.frames import Frame
from sgaproof.calculus.instances.meanings import Model
from sgaproof.calculus.instances.tree import ANY, Tree
from sgaproof.kernel.normal import normal, to_term
from sgaproof.kernel.signature import COMPARISONS, INT
from sgaproof.kernel.syntax import FALSE, TRUE, all_of
from sgaproof.kernel.terms import Term, as_term, make, substitute, variable
from sgaproof.search import counterexample
from sgaproof.search.algebraic import Real
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.search.exact import Evaluation
from sgaproof.search.points.jumps import LocalSearch, piece
from sgaproof.search.points.scalars import conjuncts, variables_of

RAYS = ((1, 0), (0, 1), (-1, 0, 1), (3, -2, 5), (-2, -3, -1))  # coordinates, taken in turn
FAR = 10**6
ROUNDS = 5  # of adding the points at which a solution failed
SOLVING = 0.5  # seconds of work for a solver that is more thorough than the local search
T = variable("_t")

Point = dict[Term, Real]


class Blame(Exception):
    """No coefficients were found for these requirements, with the present families."""

    def __init__(self, *sources: Term) -> None:
        self.sources = tuple(dict.fromkeys(sources))


class Solver:
    """`wanted` has each unknown at its best value. `thorough` is how often z3 may be asked."""

    def __init__(self, wanted: Point, thorough: int) -> None:
        self.wanted, self.thorough = wanted, thorough

    def solve(self, demands: Sequence[tuple[Term, Term]]) -> Point:
        """Each demand comes with its source, and is to hold for all values of its other symbols."""
        facts: dict[Term, Term] = {}
        general = []
        for source, demand in demands:
            for part in conjuncts([demand]):
                others = [x for x in variables_of([part]) if x not in self.wanted]
                names = [variable(f"_any{i}", x.sort) for i, x in enumerate(others)]
                names = [ANY if x is ANY else name for x, name in zip(others, names, strict=True)]
                part = substitute(part, dict(zip(others, names, strict=True)))
                general += [(source, part)] * bool(others)
                _add(facts, source, _consequences(part, tuple(names)))
        for _ in range(ROUNDS):
            point = self._point(facts)
            failures = [(s, part, _failure(part, point)) for s, part in dict.fromkeys(general)]
            failures = [failure for failure in failures if failure[2] is not None]
            if not failures:
                return point
            for source, part, place in failures:
                _add(facts, source, [_at(part, place or {})])
        raise Blame(*(source for source, *_ in failures))

    def _point(self, facts: Mapping[Term, Term]) -> Point:
        search = LocalSearch(list(facts), self.wanted)
        if search.run(4):
            return search.point
        if clash := find_certificate(list(facts), FALSE, SOLVING, 0):
            raise Blame(*(facts[fact] for fact in used_facts(list(facts), FALSE, clash)))
        if search.run(12 + 2 * len(variables_of(facts))):
            return search.point
        if self.thorough:
            self.thorough -= 1
            *easy, hard = facts
            if (point := counterexample(easy, ~hard, SOLVING)) is not None:
                return self.wanted | {x: v for x, v in point.items() if not isinstance(v, tuple)}
        raise Blame(*(facts[fact] for fact in (*search.strain, *search.failing())))


def _add(facts: dict[Term, Term], source: Term, more: Sequence[Term]) -> None:
    for fact in conjuncts(more):
        if fact is FALSE:
            raise Blame(source)
        facts.setdefault(fact, source)


@lru_cache(maxsize=1 << 12)
def _consequences(demand: Term, others: tuple[Term, ...]) -> list[Term]:
    found = [_at(demand, dict.fromkeys(others, scalars.ZERO))]
    steps = ([ray[i % len(ray)] for i in range(len(others))] for ray in RAYS)
    for ray in dict.fromkeys(tuple(step) for step in steps if any(step)):
        place = {
            x: Fraction(abs(n) if x.sort == INT else n) for x, n in zip(others, ray, strict=True)
        }
        found.append(_at(demand, place))
        with suppress(*scalars.OPEN):
            found += _leading(demand, place)
    return list(dict.fromkeys(found))


def _leading(demand: Term, ray: Mapping[Term, Fraction]) -> Iterator[Term]:
    """Far out along a ray, a polynomial has the sign of its leading coefficient."""
    far = {x: FAR * n for x, n in ray.items()}
    there = Evaluation(dict.fromkeys(demand.variables, scalars.ONE) | far)
    if demand.op == "and":
        for part in demand.args:
            yield from _leading(part, ray)
    elif demand.op == "implies" and demand.args[0].variables <= ray.keys():
        yield from _leading(demand.args[1], ray) if there.holds(demand.args[0]) else ()
    elif demand.op in ("le", "lt", "eq") and all(x.sort != INT for x in ray):
        gap = piece(demand.args[1] - demand.args[0], there)
        along = substitute(gap, {x: n * T for x, n in ray.items()})
        powers = scalars.coefficients(along, [T])
        for power in powers if demand.op == "eq" else sorted(powers, key=len)[-1:]:
            truth = scalars.compare(
                "eq" if demand.op == "eq" else "le", scalars.ZERO, powers[power]
            )
            yield _scaled(scalars.symbolic(truth))
    else:
        yield _at(demand, far)


def _at(demand: Term, place: Mapping[Term, Real]) -> Term:
    """What a demand asks of the unknowns at one place."""
    with suppress(*scalars.OPEN):
        return _scaled(scalars.symbolic(Frame(Tree(Model(ANY, 0)), None, place)(demand)))
    return TRUE


def _scaled(fact: Term) -> Term:
    """One spelling for the comparisons that differ by a positive factor."""
    if fact.op == "and":
        return all_of(map(_scaled, fact.args))
    if fact.op not in COMPARISONS:
        return fact
    gap = normal(fact.args[1] - fact.args[0])
    size = max(map(abs, gap.coefficients.values()), default=1)
    return make(fact.op, [as_term(0), to_term(gap * gap.of(times=1 / size))])


def _failure(demand: Term, point: Point) -> Point | None:
    """A place at which a demand fails for these values of the unknowns."""
    rest = _at(demand, {x: point[x] for x in demand.variables & point.keys()})
    return _place(rest)


@lru_cache(maxsize=1 << 12)
def _place(formula: Term) -> Point | None:
    search = LocalSearch([~formula, *([0 <= ANY] * (ANY in formula.variables))], {})
    return search.point if formula.variables and search.run(3) else None
