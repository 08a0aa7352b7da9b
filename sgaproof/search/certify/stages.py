"""The order in which the methods are tried on one case, from cheap to costly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sgaproof.kernel.certificate import Certificate
from sgaproof.search.certify.algebra.certificates import write
from sgaproof.search.certify.algebra.context import Context, meets
from sgaproof.search.certify.algebra.facts import NONZERO, ZERO, Fact, clash, opposite, refuted
from sgaproof.search.certify.algebra.projection import restricted
from sgaproof.search.certify.algebra.prover import Prover, Tactic
from sgaproof.search.certify.algebra.rewriting import Reduction, assuming
from sgaproof.search.certify.algebra.ring import Exhausted, Poly, Ring
from sgaproof.search.certify.algebra.samples import points, signs_taken
from sgaproof.search.certify.change_of_basis import tangle, untangled, with_pivots
from sgaproof.search.certify.norm_abstraction import Outline
from sgaproof.search.certify.problem import Problem
from sgaproof.search.certify.scalars.bernstein import by_bounds, by_linear_bounds
from sgaproof.search.certify.scalars.elimination import (
    by_comparing,
    by_contraposition,
    by_critical_point,
    by_discriminant,
    by_division,
    by_equation,
    by_quadratic,
    by_sides,
    by_slope,
    by_squaring,
)
from sgaproof.search.certify.scalars.handelman import Reach, by_products
from sgaproof.search.certify.scalars.subdivision import by_cutting
from sgaproof.search.certify.vectors.gram import (
    as_scalars,
    by_vanishing,
    by_vector_square,
    by_vectors_again,
)
from sgaproof.search.certify.vectors.s_procedure import by_multipliers, has_no_multipliers

SHORT = Reach(rounds=4, factors=1, columns=150)
MEDIUM = Reach(rounds=3, factors=2, columns=120)
LONG = Reach(rounds=3, factors=3, columns=1500)


def linear_program(reach: Reach) -> Tactic:
    def tactic(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
        prover.spend(reach.columns // 50)
        denial = opposite(p, strict)
        contradiction = by_products(context, [denial], reach)
        return contradiction and refuted(denial, contradiction)

    return tactic


def only_if(hidden_vectors: bool, tactic: Tactic) -> Tactic:
    """Samples cannot steer among inner products, and scalar tactics are lost without them."""
    return lambda prover, context, p, strict: (
        tactic(prover, context, p, strict) if context.hides_vectors(p) == hidden_vectors else None
    )


def _written(ring: Ring, contradiction: Fact | None) -> Certificate | None:
    return write(ring, contradiction) if contradiction else None


def at_a_glance(prover: Prover, problem: Problem) -> Certificate | None:
    """With denominators and roots left as they are."""
    context, denial = problem.plain, problem.denial
    if denial is None:
        seeds = [fact for fact in context.facts if fact.relation != NONZERO]
        found = context.contradiction or by_products(context, seeds, SHORT._replace(rounds=1))
    elif not denial.is_inequality:
        found = prover.contradict(context, denial)
    elif meets(reverse := context.evident(-denial.poly), not denial.strict) and reverse:
        found = clash(denial, reverse)
    else:
        found = by_products(context, [denial], SHORT)
    return _written(problem.ring, found)


def directly(prover: Prover, problem: Problem) -> Certificate | None:
    context, denial = problem.context(prover), problem.denial
    return _written(
        problem.ring, context.contradiction or (denial and prover.contradict(context, denial))
    )


def look_for_a_flaw(prover: Prover, problem: Problem) -> None:
    """Mark the problem if samples show that it has a solution, and so no certificate."""
    context, denial = problem.context(prover), problem.denial
    problem.is_false = _has_solution(context, denial)


def _has_solution(context: Context, denial: Fact | None) -> bool:
    ring = context.ring
    if denial is None or denial.relation == ZERO:
        context = assuming(context, denial) if denial else context
        return not context.hides_vectors(ring.zero) and points(context).size > 0
    p = Reduction(ring, denial.poly, context.solved).poly
    signs = [1] if denial.is_inequality else [1, -1]
    if context.hides_vectors(p):
        return any(has_no_multipliers(context, -sign * p) for sign in signs)
    return not signs_taken(context, p).isdisjoint(signs)


def in_outline(prover: Prover, original: Problem) -> Certificate | None:
    if not original.ring.vectors:
        return None
    outline = Outline(original)
    context = outline.problem.context(prover)
    found = (
        None
        if _has_solution(context, outline.problem.denial)
        else directly(prover, outline.problem)
    )
    return found and outline.filled_in(found)


def in_lengths(prover: Prover, original: Problem, triples: bool = False) -> Certificate | None:
    """With vectors seen only through lengths, Cauchy-Schwarz, and perhaps Gram determinants."""
    if not original.ring.has_gram or not tangle(original)[1]:
        return None
    if triples not in original.variants:
        problem = untangled(original, prover.spend)
        if triples and not tangle(problem)[0]:
            return None
        ring, denial = problem.ring, problem.denial
        context = problem.context(prover)
        goal = Reduction(ring, denial.poly if denial else ring.zero, context.solved).poly
        context = restricted(context, ring.variables(goal) | ring.inner_products)
        original.variants[triples] = problem, as_scalars(context, goal, triples)
    problem, scalar = original.variants[triples]
    if _has_solution(scalar, problem.denial):
        original.is_false = not tangle(problem)[0] and not problem.waiting
        return None
    found = scalar.contradiction or (problem.denial and prover.contradict(scalar, problem.denial))
    return with_pivots(original, problem, write(problem.ring, found)) if found else None


def in_reverse(prover: Prover, problem: Problem) -> Certificate | None:
    """Assume that the goal fails, and prove the opposite of a hypothesis."""
    context = problem.context(prover)
    if problem.denial:
        context = assuming(context, problem.denial)
    if context.contradiction:
        return write(problem.ring, context.contradiction)
    targets = sorted(context.facts, key=lambda fact: (-fact.poly.total_degree(), -len(fact.poly)))
    for target in targets[:6]:
        others = [fact for fact in context.facts if fact is not target]
        others += [
            fact
            for fact in context.sign_facts(context.variables)
            if not fact.square and fact is not target
        ]
        rest = Context(context.ring, others, context.solved)
        if found := prover.attempt(prover.contradict, rest, target):
            return write(problem.ring, found)
    return None


class Stage(NamedTuple):
    effort: int
    method: Callable[[Prover, Problem], Certificate | None]
    tactics: Sequence[Tactic]
    steps: int
    sampling: bool = True
    splits: int = 0

    def run(self, problem: Problem, level: int, share: float = 1) -> Certificate | None:
        prover = Prover(level, self.tactics, int(self.steps * share), self.sampling, self.splits)
        try:
            with np.errstate(all="ignore"):  # floats only steer, and a NaN steers nowhere
                return self.method(prover, problem)
        except (Exhausted, np.linalg.LinAlgError):
            return None


def _after_solving(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """With no equation solved, the first stage has tried this already."""
    return linear_program(SHORT)(prover, context, p, strict) if context.solved else None


def _over_inner_products(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Lengths alone are better squared first."""
    ring = context.ring
    if ring.variables(p) & ring.lengths and not ring.variables(p) & ring.inner_products:
        return by_squaring(prover, context, p, strict) or by_multipliers(prover, context, p, strict)
    return by_multipliers(prover, context, p, strict) or by_squaring(prover, context, p, strict)


VECTOR = [by_vanishing, _over_inner_products]
SCALAR = [
    by_quadratic,
    by_slope,
    by_vectors_again,
    by_linear_bounds,
    by_squaring,
    by_equation,
    by_bounds,
    by_discriminant,
    by_critical_point,
    by_division,
    by_sides,
    by_cutting,
    by_comparing,
    by_contraposition,
]
ELIMINATION = [
    by_vector_square,
    *(only_if(True, tactic) for tactic in VECTOR),
    *(only_if(False, tactic) for tactic in SCALAR),
]
EVERYTHING = [linear_program(SHORT), *ELIMINATION, linear_program(LONG)]
STAGES = [
    Stage(0, at_a_glance, [linear_program(SHORT)], 30, sampling=False),
    Stage(
        0,
        directly,
        [by_vector_square, by_quadratic, _after_solving, linear_program(MEDIUM)],
        80,
        sampling=False,
    ),
    Stage(1, look_for_a_flaw, ELIMINATION, 400),
    Stage(1, in_outline, ELIMINATION, 250, splits=1),
    Stage(1, directly, ELIMINATION, 1500, splits=2),
    Stage(1, in_lengths, ELIMINATION, 1500, splits=2),
    Stage(1, directly, [linear_program(LONG)], 200),
    Stage(1, in_reverse, [linear_program(SHORT), *ELIMINATION], 400, splits=1),
    Stage(2, partial(in_lengths, triples=True), ELIMINATION, 1500, splits=2),
    Stage(2, in_outline, ELIMINATION, 2000, splits=2),
    Stage(2, directly, EVERYTHING, 5000, splits=3),
    Stage(2, in_lengths, EVERYTHING, 5000, splits=3),
]
