"""The order in which the methods are tried on one case, from cheap to costly."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sgaproof.kernel.certificate import Certificate
from sgaproof.search.algebra.certificates import write
from sgaproof.search.algebra.context import Context, meets
from sgaproof.search.algebra.facts import Fact, opposite
from sgaproof.search.algebra.projection import restricted
from sgaproof.search.algebra.prover import Prover, Tactic
from sgaproof.search.algebra.rewriting import Reduction, assuming
from sgaproof.search.algebra.ring import Exhausted, Poly
from sgaproof.search.algebra.samples import points, signs_taken
from sgaproof.search.certify.change_of_basis import coupling, decoupled, with_pivots
from sgaproof.search.certify.norm_abstraction import NormAbstraction
from sgaproof.search.certify.problem import Problem, atoms_of
from sgaproof.search.certify.scalars import elimination
from sgaproof.search.certify.scalars.bernstein import (
    by_bernstein,
    by_linear_bernstein,
    by_subdivision,
)
from sgaproof.search.certify.scalars.handelman import ProgramSize, by_handelman
from sgaproof.search.certify.vectors.gram import (
    as_scalars,
    by_ldl_step,
    by_null_vector,
    by_quadratic_form,
)
from sgaproof.search.certify.vectors.s_procedure import by_s_procedure, has_no_multipliers

Method = Callable[[Prover, Problem], Certificate | None]

SHORT = ProgramSize(rounds=4, factors=1, columns=150)
MEDIUM = ProgramSize(rounds=3, factors=2, columns=120)
LONG = ProgramSize(rounds=3, factors=3, columns=1500)


def linear_program(size: ProgramSize) -> Tactic:
    def tactic(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
        prover.spend(size.columns // 50)
        denial = opposite(p, strict)
        contradiction = by_handelman(context, [denial], size)
        return contradiction and denial.refuted_by(contradiction)

    return tactic


def only_if(with_gram: bool, tactic: Tactic) -> Tactic:
    """Use a tactic only on goals that need the Gram matrix, or only on those that do not."""
    return lambda prover, context, p, strict: (
        tactic(prover, context, p, strict) if context.needs_gram(p) == with_gram else None
    )


def by_inspection(prover: Prover, problem: Problem) -> Certificate | None:
    """Try only signs and one short linear program, with denominators and roots left alone."""
    context, denial = problem.plain, problem.denial
    if denial is None:
        seeds = [fact for fact in context.facts if fact.relation != "!="]
        found = context.contradiction or by_handelman(context, seeds, SHORT._replace(rounds=1))
    elif not denial.is_inequality:
        found = prover.contradict(context, denial)
    elif meets(reverse := context.evident(-denial.poly), not denial.strict) and reverse:
        found = denial.plus(reverse)
    else:
        found = by_handelman(context, [denial], SHORT)
    return write(problem.ring, found) if found else None


def _refuted(prover: Prover, context: Context, denial: Fact | None) -> Certificate | None:
    found = context.contradiction or (denial and prover.contradict(context, denial))
    return write(context.ring, found) if found else None


def directly(prover: Prover, problem: Problem) -> Certificate | None:
    """Prove the opposite of the goal's denial with the stage's tactics."""
    return _refuted(prover, problem.context(prover), problem.denial)


def falsify_by_sampling(prover: Prover, problem: Problem) -> None:
    """Mark the problem if samples show that it has a solution, and so no certificate."""
    problem.is_false = _has_solution(problem.context(prover), problem.denial)


def _has_solution(context: Context, denial: Fact | None) -> bool:
    ring = context.ring
    if denial is None or denial.relation == "==":
        context = assuming(context, denial) if denial else context
        return not context.needs_gram(ring.zero) and points(context).size > 0
    p = Reduction(ring, denial.poly, context.solved).poly
    signs = [1] if denial.is_inequality else [1, -1]
    if context.needs_gram(p):
        return any(has_no_multipliers(context, -sign * p) for sign in signs)
    return not signs_taken(context, p).isdisjoint(signs)


def with_norms_as_numbers(prover: Prover, original: Problem) -> Certificate | None:
    """Prove the claim from the triangle inequality, with no vector expanded."""
    if not original.ring.vectors:
        return None
    abstraction = NormAbstraction(original)
    if _has_solution(abstraction.problem.context(prover), abstraction.problem.denial):
        return None
    found = directly(prover, abstraction.problem)
    return found and abstraction.restored(found)


def if_lengths(wanted: bool, method: Method) -> Method:
    """Use a method only if a norm occurs other than squared, or only if none does."""

    def chosen(prover: Prover, problem: Problem) -> Certificate | None:
        found = any(atom.op == "norm" for formula in problem.formulas for atom in atoms_of(formula))
        return method(prover, problem) if found == wanted else None

    return chosen


def by_gram_minors(prover: Prover, original: Problem, triples: bool = False) -> Certificate | None:
    """Keep of the Gram matrix only its minors of order two, or with `triples` three."""
    if not original.ring.has_gram or not coupling(original)[1]:
        return None
    if triples not in original.variants:
        problem = decoupled(original, prover.spend)
        if triples and not coupling(problem)[0]:
            return None
        ring, denial = problem.ring, problem.denial
        context = problem.context(prover)
        goal = Reduction(ring, denial.poly if denial else ring.zero, context.solved).poly
        context = restricted(context, ring.variables(goal) | ring.inner_products)
        original.variants[triples] = problem, as_scalars(context, goal, triples)
    problem, scalar = original.variants[triples]
    if _has_solution(scalar, problem.denial):
        original.is_false = not coupling(problem)[0] and not problem.waiting
        return None
    found = _refuted(prover, scalar, problem.denial)
    return found and with_pivots(original, problem, found)


def against_a_hypothesis(prover: Prover, problem: Problem) -> Certificate | None:
    """Assume that the goal fails, and prove the opposite of a hypothesis."""
    context = problem.context(prover)
    context = assuming(context, problem.denial) if problem.denial else context
    if context.contradiction:
        return write(problem.ring, context.contradiction)
    targets = sorted(context.facts, key=lambda fact: (-fact.poly.total_degree(), -len(fact.poly)))
    for target in targets[:6]:
        signs = [fact for fact in context.sign_facts(context.variables) if not fact.square]
        others = [fact for fact in context.facts + signs if fact is not target]
        rest = Context(context.ring, others, context.solved)
        if found := prover.attempt(prover.contradict, rest, target):
            return write(problem.ring, found)
    return None


class Stage(NamedTuple):
    effort: int
    method: Method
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
    """Repeat the first stage's linear program, if equations have been solved since."""
    return linear_program(SHORT)(prover, context, p, strict) if context.solved else None


def _over_inner_products(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Use the S-procedure; a goal in norms alone is better squared first."""
    ring = context.ring
    tactics: list[Tactic] = [by_s_procedure, elimination.by_squaring]
    if ring.variables(p) & ring.lengths and not ring.variables(p) & ring.inner_products:
        tactics.reverse()
    return next(filter(None, (tactic(prover, context, p, strict) for tactic in tactics)), None)


SCALAR = [
    elimination.by_quadratic,
    elimination.by_slope,
    by_quadratic_form,
    by_linear_bernstein,
    elimination.by_squaring,
    elimination.by_equation,
    by_bernstein,
    elimination.by_discriminant,
    elimination.by_critical_point,
    elimination.by_division,
    elimination.by_sign_of_root_term,
    by_subdivision,
    elimination.by_tighter_bound,
    elimination.by_contraposition,
]
VECTOR = [by_ldl_step, only_if(True, by_null_vector), only_if(True, _over_inner_products)]
ELIMINATION = [*VECTOR, *(only_if(False, tactic) for tactic in SCALAR)]
QUICK = [by_ldl_step, elimination.by_quadratic, _after_solving, linear_program(MEDIUM)]
EVERYTHING = [linear_program(SHORT), *ELIMINATION, linear_program(LONG)]
STAGES = [
    Stage(0, by_inspection, [linear_program(SHORT)], 30, sampling=False),
    Stage(0, directly, QUICK, 80, sampling=False),
    Stage(1, falsify_by_sampling, ELIMINATION, 400),
    Stage(1, if_lengths(True, with_norms_as_numbers), ELIMINATION, 250, splits=1),
    Stage(1, directly, ELIMINATION, 1500, splits=2),
    Stage(1, if_lengths(False, with_norms_as_numbers), ELIMINATION, 250, splits=1),
    Stage(1, by_gram_minors, ELIMINATION, 1500, splits=2),
    Stage(1, directly, [linear_program(LONG)], 200),
    Stage(1, against_a_hypothesis, [linear_program(SHORT), *ELIMINATION], 400, splits=1),
    Stage(2, partial(by_gram_minors, triples=True), ELIMINATION, 1500, splits=2),
    Stage(2, with_norms_as_numbers, ELIMINATION, 2000, splits=2),
    Stage(2, directly, EVERYTHING, 5000, splits=3),
    Stage(2, by_gram_minors, EVERYTHING, 5000, splits=3),
]
