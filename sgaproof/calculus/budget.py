"""The time that one step may take, shared by all its searches.

It is processor time, so that a busy machine does not change a verdict.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import wraps
from time import monotonic, thread_time
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sgaproof.calculus.errors import ProofError
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.terms import Term
from sgaproof.search.certify import find_certificate

if TYPE_CHECKING:
    from sgaproof.calculus.scope import Scope

SECONDS = 10.0
Step = TypeVar("Step", bound=Callable[..., Any])
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class OutOfTime(Exception):
    """Unlike a `ProofError`, this passes every attempt, up to the step that the user took."""


def budgeted(step: Step) -> Step:
    """Give a step its scope's `seconds`, unless it is part of a step that has them already."""

    @wraps(step)
    def call(S: Scope, *args: Any, **named: Any) -> Any:
        if _deadline.get() is not None:
            return step(S, *args, **named)
        token = _deadline.set(thread_time() + S.seconds)
        try:
            return step(S, *args, **named)
        except OutOfTime as late:
            S.forget_failures()
            error = ProofError(*late.args)
            error.seconds = S.seconds
            if step.__name__ == "show":
                error.step, error.assumed = (S, args[0]), tuple(S.declared)
            raise error from None
        finally:
            _deadline.reset(token)

    return cast("Step", call)


def search(facts: Sequence[Term], goal: Term, effort: int) -> Certificate | None:
    """Look for a certificate in the time that is left."""
    deadline, slowdown = _deadline.get(), 1.0
    if deadline is None:
        return find_certificate(facts, goal, 3 * SECONDS, effort)
    while (left := deadline - thread_time()) > 0:
        began, allowed = monotonic(), left * slowdown
        found = find_certificate(facts, goal, allowed, effort)
        if found is not None or (waited := monotonic() - began) < allowed:
            return found
        # The search goes by the wall clock, of which this thread had only a share.
        slowdown = waited / max(left - (deadline - thread_time()), waited / 100)
    raise OutOfTime(goal, facts)
