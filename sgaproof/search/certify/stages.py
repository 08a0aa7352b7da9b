"""The order in which the methods are tried on one case, from cheap to costly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sgaproof.search.certify.multipliers import by_multipliers

from sgaproof.search.certify.context import Context, meets
from sgaproof.search.certify.elimination import (
    by_bounds,
    by_contraposition,
    by_discriminant,
    by_division,
    by_equation,
    by_squaring,
)
from sgaproof.search.certify.problem import Problem
from sgaproof.search.certify.products import Reach, by_products
from sgaproof.search.certify.proofs import (
    NONZERO,
    Fact,
    clash,
    opposite,
    refuted,
)
from sgaproof.search.certify.prover import Exhausted, Prover, Tactic
from sgaproof.search.certify.rewriting import assuming
from sgaproof.search.certify.ring import Poly
from sgaproof.search.certify.vectors import as_scalars, by_vanishing, by_vector_square

SHORT, LONG = Reach(rounds=3, factors=1, columns=150), Reach(rounds=3, factors=3, columns=1500)


def linear_program(reach: Reach) -> Tactic:
    def tactic(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
        prover.spend(reach.columns // 50)
        denial = opposite(p, strict)
        contradiction = by_products(context, [denial], reach)
        return contradiction and refuted(denial, contradiction)

    return tactic


def at_a_glance(prover: Prover, problem: Problem) -> Fact | None:
    """With denominators and roots left as they are."""
    context, denial = problem.plain, problem.denial
    if denial is None:
        seeds = [fact for fact in context.facts if fact.relation != NONZERO]
        return context.contradiction or by_products(context, seeds, SHORT._replace(rounds=1))
    if not denial.is_inequality:
        return prover.contradict(context, denial)
    reverse = context.either_sign(-denial.poly)
    if reverse and reverse.poly == -denial.poly and meets(reverse, not denial.strict):
        return clash(denial, reverse)
    return by_products(context, [denial], SHORT)


def directly(prover: Prover, problem: Problem) -> Fact | None:
    context = problem.context(prover)
    if context.contradiction or problem.denial is None:
        return context.contradiction
    return prover.contradict(context, problem.denial)


def in_lengths(prover: Prover, problem: Problem) -> Fact | None:
    """With vectors seen only through their lengths and the Cauchy-Schwarz inequality."""
    ring, denial = problem.ring, problem.denial
    context = problem.context(prover)
    variables = context.variables | (ring.variables(denial.poly) if denial else 0)
    if not ring.has_gram or not variables & ring.inner_products & ~ring.squared_norms:
        return None
    problem.scalar = problem.scalar or as_scalars(context, variables)
    return problem.scalar.contradiction or (denial and prover.contradict(problem.scalar, denial))


def in_reverse(prover: Prover, problem: Problem) -> Fact | None:
    """Assume that the goal fails, and prove the opposite of a hypothesis."""
    context = problem.context(prover)
    if problem.denial:
        context = assuming(context, problem.denial)
    if context.contradiction:
        return context.contradiction
    targets = sorted(context.facts, key=lambda fact: (-fact.poly.total_degree(), -len(fact.poly)))
    for target in targets[:4]:
        others = [fact for fact in context.facts if fact is not target]
        others += [fact for fact in context.sign_facts() if not fact.square]
        if found := prover.contradict(Context(context.ring, others, context.solved), target):
            return found
    return None


class Stage(NamedTuple):
    effort: int
    method: Callable[[Prover, Problem], Fact | None]
    tactics: Sequence[Tactic]
    steps: int
    sampling: bool = True
    splits: int = 0

    def run(self, problem: Problem, level: int, deadline: float) -> Fact | None:
        prover = Prover(level, self.tactics, self.steps, deadline, self.sampling, self.splits)
        try:
            return self.method(prover, problem)
        except Exhausted:
            return None


def on_scalars(tactic: Tactic) -> Tactic:
    """A tactic that is lost without samples to steer it."""
    return lambda prover, context, p, strict: (
        None if context.hides_vectors(p) else tactic(prover, context, p, strict)
    )


def on_vectors(tactic: Tactic) -> Tactic:
    return lambda prover, context, p, strict: (
        tactic(prover, context, p, strict) if context.hides_vectors(p) else None
    )


SCALAR = [by_equation, by_bounds, by_discriminant, by_division, by_contraposition]
ELIMINATION = [
    by_vector_square,
    by_squaring,
    *map(on_vectors, [by_vanishing, by_multipliers]),
    *map(on_scalars, SCALAR),
]
STAGES = [
    Stage(0, at_a_glance, [linear_program(SHORT)], 30, sampling=False),
    Stage(0, directly, [by_vector_square, linear_program(SHORT)], 60, sampling=False),
    Stage(1, directly, ELIMINATION, 600, splits=1),
    Stage(1, in_lengths, ELIMINATION, 400, splits=1),
    Stage(1, directly, [linear_program(LONG)], 200),
    Stage(1, in_reverse, [linear_program(SHORT), *ELIMINATION], 600, splits=1),
    Stage(2, directly, [linear_program(SHORT), *ELIMINATION, linear_program(LONG)], 4000, splits=2),
]
