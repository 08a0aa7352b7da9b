"""The order in which the moves are tried on one line, from cheap to dear."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import moves
from sgaproof.papers.tactics.equations import attempt
from sgaproof.papers.tactics.problem import Line
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget

CHEAP, THOROUGH = 300_000, 2_000_000  # in units of work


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
        line = Line(S, goal, _adopted(S, cited), _adopted(S, earlier), reason)
        theorem = moves.prove(line)
        return S._record(rules.restate(goal, theorem), "as in the paper")

    with budget.collecting_seldom():
        return attempt(S, work, prove)


def _adopted(S: Context, results: Sequence[Result]) -> list[Theorem]:
    """The parts of those results that hold in a setting."""
    found: list[Theorem] = []
    for result in results:
        with suppress(ProofError, InputError):
            theorem = S._scope.reuse(result.proof, {}, admitted=result.admitted, effort=0)
            found += conjuncts(theorem)
    return found
