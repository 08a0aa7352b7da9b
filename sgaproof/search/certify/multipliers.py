"""The S-procedure, with multipliers that are rational functions of the parameters.

The multipliers are fixed by one linear equation after another. An equation is kept if, at each
of some sample values of the parameters, a semidefinite program still finds multipliers.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

import numpy as np
from sgaproof.search.certify.fitting import on_its_face
from sgaproof.search.certify.forms import Equation, Family, state_of
from sgaproof.search.certify.semidefinite import Pencils, Solution

from sgaproof.search.certify.context import Context, meets
from sgaproof.search.certify.elimination import split
from sgaproof.search.certify.proofs import ZERO, Fact, Product, total
from sgaproof.search.certify.prover import Prover
from sgaproof.search.certify.rewriting import subset
from sgaproof.search.certify.ring import Poly
from sgaproof.search.certify.samples import points

CENTRAL, AT_EDGES = 3, 5  # points at which every family is solved
SHORTFALL = 1e-6  # a margin below minus this is a failure
MAX_TERMS = 1500  # of a minor
MAX_ANSWERS = 4


def by_multipliers(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    ring = context.ring
    if not ring.has_gram or not (family := Family.of(context, p, state := state_of(context, p))):
        return None
    parameters = subset(context, ~state)
    search = _Search(prover, parameters)
    if not search.points.size:
        return None
    for _, answer in zip(range(MAX_ANSWERS), search.answers(family), strict=False):
        if fact := _confirmed(prover, context, parameters, answer, p, strict):
            return fact
    if search.nearest and prover.splits:
        for condition in _conditions(search.nearest[1]):
            if len(prover.signs(parameters, condition)) == 2:
                return split(prover, context, p, strict, condition)
    return None


def _conditions(family: Family) -> Iterator[Poly]:
    """The pivots of the one member's blocks, whose signs decide whether it is an answer."""
    for block in family.blocks:
        matrix = [[family.entry(slot)[0] for slot in row] for row in block]
        while matrix:
            (pivot, *top), *rest = matrix
            yield pivot * family.multipliers[0]
            scale = pivot or pivot + 1
            matrix = [
                [scale * c - a * b for b, c in zip(top, row, strict=True)] for a, *row in rest
            ]


def _confirmed(
    prover: Prover, context: Context, parameters: Context, family: Family, p: Poly, strict: bool
) -> Fact | None:
    if not (scale := prover.either_sign(parameters, family.multipliers[0])):
        return None
    sign = 1 if scale.poly == family.multipliers[0] else -1
    rest = scale.poly * p
    products: list[Product] = []
    multiples = []
    for hypothesis, multiplier in zip(family.hypotheses, family.multipliers[1:], strict=True):
        rest = rest - sign * multiplier * hypothesis.poly
        if hypothesis.relation == ZERO:
            multiples.append((hypothesis, sign * multiplier))
        elif multiplier:
            wanted = strict and hypothesis.strict
            weight = wanted and prover.prove(parameters, sign * multiplier, strict=True)
            if not (weight := weight or prover.prove(parameters, sign * multiplier)):
                return None
            products.append((1, (weight, hypothesis)))
    used = total(scale.poly * p - rest, products, multiples)
    if not (squares := prover.prove(parameters, rest, strict and not used.strict)):
        return None

    def argument(positive: Fact) -> Fact:
        return total(p, [*products, (1, (squares,))], multiples, [positive])

    fact = prover.unless_zero(context, p, strict, scale, argument, [used])
    return fact if meets(fact, strict) else None


class _Search:
    def __init__(self, prover: Prover, parameters: Context) -> None:
        self.prover, self.ring = prover, parameters.ring
        self.central = points(parameters, central=True)
        self.points = np.hstack([self.central[:, :CENTRAL], points(parameters)])
        self.tests = list(range(CENTRAL + AT_EDGES))  # the latest to fail a family comes first
        self.seen: set[str] = set()
        self.nearest: tuple[int, Family] | None = None  # the member that fails at fewest points

    def answers(self, family: Family) -> Iterator[Family]:
        name = str([g[: len(family.hypotheses) + 1] for g in family.generators])
        if name in self.seen:
            return
        self.seen.add(name)
        self.prover.spend(2)
        pencils = Pencils(self.ring, family, self.points)
        if len(family.generators) == 1:
            if self.holds_everywhere(family, pencils):
                yield family
            return
        solutions: dict[int, Solution | None] = {}
        if not self.feasible(pencils, solutions):
            return
        central = {i: s for i in range(CENTRAL) if (s := solutions[i])}
        for narrower in self.narrowings(family, pencils, central):
            if settled := narrower and narrower.settled():
                yield from self.answers(settled)
                if not self.feasible(pencils, solutions):
                    return

    def holds_everywhere(self, family: Family, pencils: Pencils) -> bool:
        margins = pencils.margins()
        failures = int((margins < -1e-8).sum())
        if failures:
            if failures < len(margins) and (not self.nearest or failures < self.nearest[0]):
                self.nearest = failures, family
            if not (margins[self.tests] < -SHORTFALL).any():
                self.tests = list(dict.fromkeys([int(margins.argmin()), *self.tests]))
        return not failures

    def feasible(self, pencils: Pencils, solutions: dict[int, Solution | None]) -> bool:
        for point in self.tests:
            if point not in solutions:
                self.prover.spend()
                solution = solutions[point] = pencils.solve(point)
                if solution and solution.margin < -SHORTFALL:
                    self.tests = list(dict.fromkeys([point, *self.tests]))
                    return False
        return True

    def narrowings(
        self, family: Family, pencils: Pencils, central: dict[int, Solution]
    ) -> Iterator[Family | None]:
        """An equation that every solution meets, if one is found; otherwise each choice in turn."""
        entries = _distinct(family.entries())
        minors: list[Equation] | None = None
        if central and all(solution.margin < SHORTFALL for solution in central.values()):
            forced = [e for e in entries if pencils.residual(e, central) < 1e-4]
            if not forced and len(family.generators) <= 3:
                minors = self.minors(family)
                forced = [e for e in minors if pencils.residual(e, central) < 1e-4]
            if forced:
                yield family.meeting(forced[0])
                return
            if self.has_worst_case(pencils, central):
                everywhere = Pencils(self.ring, family, self.central)
                if face := on_its_face(family, everywhere, self.prover.spend):
                    yield face
                    return
        yield from map(family.meeting, entries)
        yield from map(family.meeting, self.minors(family) if minors is None else minors)

    def minors(self, family: Family) -> list[Equation]:
        self.prover.spend(2 * len(family.generators) ** 2)
        return _distinct(family.minors(self.ring, MAX_TERMS))

    @staticmethod
    def has_worst_case(pencils: Pencils, central: dict[int, Solution]) -> bool:
        """Whether the solutions annihilate more than the whole family does."""
        point, solution = next(iter(central.items()))
        return bool(np.abs(pencils.matrices[point] @ solution.dual).max() > 1e-3)


def _distinct(equations: Iterator[Equation]) -> list[Equation]:
    found: dict[str, Equation] = {}
    for equation in equations:
        if any(equation[1:]):
            common = reduce(Poly.gcd, equation)
            common = common * next(c for c in equation if c).leading_coefficient()
            simple = [c / common for c in equation]
            found.setdefault(str(simple), simple)
    return list(found.values())
