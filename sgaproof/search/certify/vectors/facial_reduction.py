"""Facial reduction: find exact multipliers for the S-procedure, as formulas in the parameters.

A tight claim has no strictly feasible multipliers, so a numerical solution cannot be rounded.
Instead, linear equations are imposed on the multipliers until one solution is left. An equation is
kept if a semidefinite program is still feasible at some sample values of the parameters.
"""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from sgaproof.search.algebra.context import Context
from sgaproof.search.algebra.prover import Prover
from sgaproof.search.algebra.samples import points
from sgaproof.search.certify.vectors.fitting import as_product, interpolated_face, simple_factors
from sgaproof.search.certify.vectors.lmi import Equation, Family, primitive
from sgaproof.search.certify.vectors.pencils import SHORTFALL, Pencils, Solution

CENTRAL, AT_EDGES = 3, 5  # points at which every family is solved
FOR_RANGES = 20  # points at which the range of a multiplier is found
MAX_TERMS = 800  # of a minor
SHORT_EQUATION = 14  # terms


class FacialReduction:
    def __init__(self, prover: Prover, parameters: Context) -> None:
        self.prover, self.ring = prover, parameters.ring
        self.central = points(parameters, central=True)
        self.points = np.hstack([self.central[:, :CENTRAL], points(parameters)])
        # The points that test each family, the latest failure first.
        self.tests = list(range(min(CENTRAL + AT_EDGES, self.points.shape[1])))
        self.parameters, self.feasible_families = parameters, 0
        self.first_solutions: dict[int, Solution | None] = {}
        self.seen: set[str] = set()
        self.nearest: tuple[int, Family] | None = None  # the member that fails at fewest points

    def is_promising(self, family: Family) -> bool:
        """Whether multipliers seem to exist. A point at which that is unclear serves as no test."""
        if len(family.generators) > 1:
            pencils = Pencils(self.ring, family, self.points[:, : len(self.tests)])
            for point in list(self.tests):
                self.prover.spend()
                solution = self.first_solutions[point] = pencils.solve(point)
                if solution and solution.surely_falls_short:
                    return False
                if not solution or solution.margin < -SHORTFALL:
                    self.first_solutions[point] = None
                    self.tests.remove(point)
        return True

    def answers(self, family: Family) -> Iterator[Family]:
        """Search depth first for the families with one member that holds at every sample."""
        name = str([g[: len(family.hypotheses) + 1] for g in family.generators])
        if name in self.seen:
            return
        self.seen.add(name)
        self.prover.spend(2)
        pencils = Pencils(self.ring, family, self.points)
        if len(family.generators) == 1:
            if self.holds_everywhere(family, pencils):
                self.feasible_families += 1
                yield family
            return
        solutions, self.first_solutions = self.first_solutions, {}
        if not self.feasible(pencils, solutions):
            return
        self.feasible_families += 1
        central = {i: s for i in range(CENTRAL) if (s := solutions.get(i))}
        for choices in self.faces(family, pencils, central):
            for face in choices:
                if trimmed := face and face.trimmed():
                    before = self.feasible_families
                    yield from self.answers(trimmed)
                    if not self.feasible(pencils, solutions):
                        return
                    if self.feasible_families > before:  # one of each kind is enough
                        break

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
                if solution and solution.falls_short:
                    self.tests = list(dict.fromkeys([point, *self.tests]))
                    return False
        return True

    def faces(
        self, family: Family, pencils: Pencils, central: dict[int, Solution]
    ) -> Iterator[Iterable[Family | None]]:
        """Groups of smaller families: first one that every solution lies in, then guesses."""
        entries = _distinct(family.entries())
        tight = central and all(solution.margin < SHORTFALL for solution in central.values())

        @cache
        def minors() -> list[Equation]:
            if (count := len(family.generators)) > 4:
                return []
            self.prover.spend(2 * count**2)
            return _distinct(family.minors(self.ring, MAX_TERMS))

        def forced() -> Iterator[Equation]:
            yield from (e for e in entries if pencils.residual(e, central) < 1e-4)
            if len(family.generators) <= 3:
                yield from (e for e in minors() if pencils.residual(e, central) < 1e-4)

        if tight and (equation := next(forced(), None)):
            before = self.feasible_families
            yield [family.subject_to(equation)]
            if self.feasible_families > before:
                return
        dropped = _distinct(family.entry(i + 1) for i in range(len(family.hypotheses)))
        yield map(family.subject_to, dropped)
        yield map(family.subject_to, [e for e in entries if e not in dropped])
        if tight:
            at_centre = Pencils(self.ring, family, self.central)
            yield [interpolated_face(family, at_centre, self.prover.spend)]
        short = [e for e in minors() if sum(map(len, e)) <= SHORT_EQUATION]
        yield map(family.subject_to, short)
        yield map(family.subject_to, self.products(family, pencils))
        yield map(family.subject_to, [e for e in minors() if e not in short])

    def products(self, family: Family, pencils: Pencils) -> Iterator[Equation]:
        factors = simple_factors(self.parameters, family, self.points)
        for i, hypothesis in enumerate(family.hypotheses):
            if hypothesis.is_inequality and any(family.entry(i + 1)[1:]):
                known = 0
                while known < len(self.tests):  # a guess that fails adds a test
                    known = len(self.tests)
                    tests = list(dict.fromkeys([*self.tests, *range(FOR_RANGES)]))
                    self.prover.spend(2 * len(tests))
                    if equation := as_product(family, pencils, i, factors, tests):
                        yield equation


def _distinct(equations: Iterator[Equation]) -> list[Equation]:
    simple = (primitive(equation) for equation in equations if any(equation[1:]))
    return list({str(equation): equation for equation in simple}.values())
