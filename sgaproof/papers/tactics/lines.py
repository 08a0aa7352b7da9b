"""Prove one line within some work, from those of the given facts that can bear on it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import moves
from sgaproof.papers.tactics.equations import attempt
from sgaproof.papers.tactics.problem import Line
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget

CHEAP, THOROUGH = 350_000, 1_250_000  # in units of work
DEFINING = 300_000  # to show that the denominators of a line are not 0, and that its means exist
PATIENCE = 30_000  # for a sign that is merely asked for, and may fail only at a boundary


def establish(
    S: Context,
    goal: Term,
    cited: Sequence[Result] = (),
    earlier: Sequence[Result] = (),
    reason: str = "",
    work: float = THOROUGH,
) -> Result | None:
    """A result that states the `goal`, or None. The `earlier` facts come nearest first."""

    def prove() -> Result:
        line = Line(S, goal, _adopted(S, cited, goal), _adopted(S, earlier, goal))
        theorem = moves.prove(line, reason)
        record = partial(S._record, rules.restate(goal, theorem), "as in the paper")
        return budget.within(DEFINING, record)

    before, S._scope.patience = S._scope.patience, PATIENCE
    try:
        with budget.collecting_seldom():
            return attempt(S, work, prove)
    finally:
        S._scope.patience = before


def _adopted(S: Context, results: Sequence[Result], goal: Term) -> list[Theorem]:
    """The parts of the results that hold in a setting, but for those on foreign symbols."""
    found: list[Theorem] = []
    for result in results:
        with suppress(ProofError, InputError):
            theorem = S._scope.reuse(result.proof, {}, admitted=result.admitted, effort=0)
            found += conjuncts(theorem)
    scope = S._scope
    given = (*scope.facts, *scope.unfoldings, *(r.proof for a in S._assumptions for r in a.assumed))
    present = goal.variables.union(*(fact.statement.variables for fact in given))
    foreign = ((f, f.statement.variables - present) for f in found)
    near = (f for f, symbols in foreign if not any(x.sort == VECTOR or x.random for x in symbols))
    return list({fact.statement: fact for fact in near}.values())
