"""The S-procedure, with multipliers that are rational functions of the parameters.

The multipliers are fixed by one linear equation after another. An equation is kept if, at each
of some sample values of the parameters, a semidefinite program still finds multipliers.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, reduce

import numpy as np

from sgaproof.search.certify.context import Context
from sgaproof.search.certify.elimination import split
from sgaproof.search.certify.fitting import on_its_face
from sgaproof.search.certify.forms import Equation, Family, state_of
from sgaproof.search.certify.guesses import as_product, simple_factors
from sgaproof.search.certify.proofs import (
    NONZERO,
    ZERO,
    Fact,
    Product,
    clash,
    opposite,
    refuted,
    total,
)
from sgaproof.search.certify.prover import Prover
from sgaproof.search.certify.rewriting import restricted, subset, vector_part
from sgaproof.search.certify.ring import Poly
from sgaproof.search.certify.samples import points
from sgaproof.search.certify.semidefinite import SHORTFALL, Pencils, Solution

CENTRAL, AT_EDGES = 3, 5  # points at which every family is solved
MAX_TERMS = 800  # of a minor
MAX_ANSWERS = 4
MAX_BRANCHES = 1  # of each kind, from one family
SHORT_EQUATION = 14  # terms
FOR_RANGES = 20  # points


def by_multipliers(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    ring = context.ring
    variables = context.variables | ring.variables(p)
    if not ring.has_gram:
        return None
    if strict:  # deny the goal, and prove the opposite of something strict
        denial = opposite(p, strict)
        wider = Context(ring, [*context.facts, denial], context.solved, context)
        positive = [*context.facts, *context.sign_facts(variables & ring.squared_norms)]
        tied = vector_part(wider)[0]
        for fact in (f for f in positive if f.strict and ring.variables(f.poly) & tied):
            if reverse := prover.attempt(prover.prove, wider, -fact.poly):
                return refuted(denial, clash(fact, reverse))
        reverse = by_multipliers(prover, wider, -ring.one, False)
        return reverse and refuted(denial, clash(total(ring.one, [(1, ())]), reverse))
    for lengths in (True, False) if variables & ring.lengths else (False,):
        if fact := prover.attempt(_with_state, prover, context, p, state_of(context, p, lengths)):
            return fact
    return None


def _with_state(prover: Prover, context: Context, p: Poly, state: int) -> Fact | None:
    """Where lengths count as parameters, the multipliers may depend on them."""
    whole = Family.of(context, p, state)
    if not whole or not whole.hypotheses or not (family := whole.settled()):
        return None
    parameters = subset(context, ~state)
    search = _Search(prover, parameters)
    if not search.points.size:
        return None
    for _, answer in zip(range(MAX_ANSWERS), search.answers(family), strict=False):
        if fact := prover.attempt(_confirmed, prover, context, parameters, answer, p):
            return fact
    if search.nearest and prover.splits:
        for condition in _conditions(search.nearest[1]):
            if len(prover.signs(parameters, condition)) == 2:
                return split(prover, context, p, False, condition)
    return None


def has_no_multipliers(context: Context, p: Poly) -> bool:
    """Whether samples show p >= 0 to be false: in enough dimensions, the S-procedure is exact."""
    ring = context.ring
    context = restricted(context, ring.variables(p) | context.variables & ~ring.lengths)
    state = state_of(context, p, lengths=False)
    family = ring.has_gram and Family.of(context, p, state)
    if not family:
        return False
    for fact in context.facts:
        if (
            ring.variables(fact.poly) & state
            and fact.relation != NONZERO
            and fact not in family.hypotheses
        ):
            return False
    polys = [p, *(fact.poly for fact in family.hypotheses)]
    scalars = state & ~ring.inner_products
    parts = {
        tuple(xe for xe in m.powers if scalars >> xe[0] & 1)
        for q in polys
        for m in ring.monomials(q)
    }
    if sum(map(len, parts)) > scalars.bit_count():  # a scalar occurs in two ways
        return False
    parameters = subset(context, ~state)
    tests = np.hstack([points(parameters, central=True)[:, :CENTRAL], points(parameters)[:, :2]])
    pencils = Pencils(ring, family, tests) if tests.size else None
    solutions = (pencils.solve(i) for i in range(tests.shape[1]) if pencils)
    return any(s and s.margin < -1e-4 and np.abs(s.weights).max() < 100 for s in solutions)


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
    prover: Prover, context: Context, parameters: Context, family: Family, p: Poly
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
            if not (weight := prover.prove(parameters, sign * multiplier)):
                return None
            products.append((1, (weight, hypothesis)))
    used = total(scale.poly * p - rest, products, multiples)
    if not (squares := prover.prove(parameters, rest)):
        return None

    def argument(positive: Fact) -> Fact:
        return total(p, [*products, (1, (squares,))], multiples, [positive])

    return prover.unless_zero(
        context,
        p,
        False,
        scale,
        argument,
        lambda zero: prover.where_zero(context, zero, p, False, used),
    )


class _Search:
    def __init__(self, prover: Prover, parameters: Context) -> None:
        self.prover, self.ring = prover, parameters.ring
        self.central = points(parameters, central=True)
        self.points = np.hstack([self.central[:, :CENTRAL], points(parameters)])
        self.tests = list(range(CENTRAL + AT_EDGES))  # the latest to fail a family comes first
        self.parameters, self.feasible_families = parameters, 0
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
                self.feasible_families += 1
                yield family
            return
        solutions: dict[int, Solution | None] = {}
        if not self.feasible(pencils, solutions):
            return
        self.feasible_families += 1
        central = {i: s for i in range(CENTRAL) if (s := solutions[i])}
        for choices in self.narrowings(family, pencils, central):
            explored = 0
            for narrower in choices:
                if settled := narrower and narrower.settled():
                    before = self.feasible_families
                    yield from self.answers(settled)
                    if not self.feasible(pencils, solutions):
                        return
                    if (explored := explored + (self.feasible_families > before)) == MAX_BRANCHES:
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

    def narrowings(
        self, family: Family, pencils: Pencils, central: dict[int, Solution]
    ) -> Iterator[Iterable[Family | None]]:
        """An equation that every solution meets, if one is found; otherwise choices, by kind."""
        entries = _distinct(family.entries())
        minors = cache(lambda: self.minors(family))
        tight = central and all(solution.margin < SHORTFALL for solution in central.values())

        def forced() -> Iterator[Equation]:
            yield from (e for e in entries if pencils.residual(e, central) < 1e-4)
            if len(family.generators) <= 3:
                yield from (e for e in minors() if pencils.residual(e, central) < 1e-4)

        if tight and (equation := next(forced(), None)):
            before = self.feasible_families
            yield [family.meeting(equation)]
            if self.feasible_families > before:
                return
        dropped = _distinct(family.entry(i + 1) for i in range(len(family.hypotheses)))
        yield map(family.meeting, dropped)
        yield map(family.meeting, [e for e in entries if e not in dropped])
        if tight:
            yield [on_its_face(family, Pencils(self.ring, family, self.central), self.prover.spend)]
        short = [e for e in minors() if sum(map(len, e)) <= SHORT_EQUATION]
        yield map(family.meeting, short)
        yield map(family.meeting, self.products(family, pencils))
        yield map(family.meeting, [e for e in minors() if e not in short])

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

    def minors(self, family: Family) -> list[Equation]:
        if len(family.generators) > 4:
            return []
        self.prover.spend(2 * len(family.generators) ** 2)
        return _distinct(family.minors(self.ring, MAX_TERMS))


def _distinct(equations: Iterator[Equation]) -> list[Equation]:
    found: dict[str, Equation] = {}
    for equation in equations:
        if any(equation[1:]):
            common = reduce(Poly.gcd, equation)
            common = common * next(c for c in equation if c).leading_coefficient()
            simple = [c / common for c in equation]
            found.setdefault(str(simple), simple)
    return list(found.values())
