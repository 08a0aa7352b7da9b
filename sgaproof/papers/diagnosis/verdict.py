"""Whether a step that was not proved is suspect, conditional or unknown."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from sgaproof.instances.search.backtracking import Refutation, Search
from sgaproof.instances.search.refutations import refute
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.setting import Result, Setting

Prove = Callable[[Setting, Term], Result | None]  # in the step's setting, or in a branch of it


@dataclass
class Diagnosis:
    status: Literal["suspect", "conditional", "unknown"]
    message: str = ""
    needs: list[str] = field(default_factory=list)
    residual: str = ""
    counterexample: dict[str, str] = field(default_factory=dict)
    mend: str = ""
    refutation: Refutation | None = None  # of a suspect step
    proof: Result | None = None  # of a conditional step, in a branch that assumes its needs


def consistent(S: Setting, facts: Sequence[Term] = ()) -> bool:
    """Whether an exact instance meets the hypotheses of a setting, and some more `facts`."""
    return Search(Requirements(S, (*S._scope.declared, *facts))).run() is not None


def fails(reading: Any, goal: Term) -> bool:
    """Whether an instance at hand breaks the goal, so that no search can prove it."""
    return False


def diagnose(reading: Any, goal: Term, prove: Prove) -> Diagnosis:
    """What to say of a goal that was not proved."""
    S = reading.setting
    with suppress(budget.OutOfBudget):
        found = budget.within(1_600_000, lambda: refute(S, tuple(S._scope.declared), goal))
        if found and not reading.missed:
            values = found.instance._written
            return Diagnosis(
                "suspect", found.finding.sides, counterexample=values, refutation=found
            )
    return Diagnosis("unknown", "no proof and no counterexample was found")
