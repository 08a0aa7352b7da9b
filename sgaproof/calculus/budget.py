"""The time and memory that one step may take, shared by all its searches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sgaproof.calculus.errors import ProofError
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.search.budget import OutOfBudget
from sgaproof.search.certify import find_certificate

if TYPE_CHECKING:
    from sgaproof.calculus.scope import Scope

SECONDS = 10.0
Step = TypeVar("Step", bound=Callable[..., Any])


def budgeted(step: Step) -> Step:
    """Give a step its scope's `seconds`, unless it is part of a step that has them already."""

    @wraps(step)
    def call(S: Scope, *args: Any, **named: Any) -> Any:
        if budget.is_enforced():
            return step(S, *args, **named)
        try:
            return budget.enforce(S.seconds, partial(step, S, *args, **named))
        except OutOfBudget:
            S.forget_failures()
            if step.__name__ != "show":
                raise
            error = ProofError(args[0])
            error.seconds, error.step, error.assumed = S.seconds, (S, args[0]), tuple(S.declared)
            raise error from None

    return cast("Step", call)


def search(facts: Sequence[Term], goal: Term, effort: int) -> Certificate | None:
    """Look for a certificate in the time that is left."""
    return find_certificate(
        facts, goal, budget.left() if budget.is_enforced() else 3 * SECONDS, effort
    )
