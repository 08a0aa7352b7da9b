"""The time and memory that one of a user's steps may take, shared by all its searches."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cache
from math import inf
from numbers import Real
from typing import Any, TypeVar

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.search.budget import OutOfBudget

T = TypeVar("T")

SECONDS = 10.0
# These print a status, and the search for the instance behind it has a budget of its own.
REPORTS = ("text", "latex", "report")


def once(prove: Callable[..., T]) -> Callable[..., T]:
    """Cache a lemma. Its proof is charged to no step, so that none depends on which came first."""
    return cache(budget.uncharged()(prove))


def take_step(method: Callable[..., T], args: Sequence[Any], named: Mapping[str, Any]) -> T:
    """Call a step on a setting, or on one of its results or instances, within its `seconds`.

    A step that runs out raises `OutOfBudget`, and leaves the setting as it was before.
    """
    if budget.is_enforced() or method.__name__ in REPORTS:
        return method(*args, **named)
    owner = getattr(args[0] if args else named.get("S"), "__dict__", {})
    state = next((vars(owner[key]) for key in ("_setting", "setting") if key in owner), owner)
    seconds = state.get("seconds", named.get("seconds", SECONDS))
    if not isinstance(seconds, Real) or not float(seconds) >= 0:
        raise InputError(f"`seconds` must be a number that is not negative, not {seconds!r}")
    states = [state, vars(state["_book"]), vars(state["_scope"])] if "_book" in state else []
    before = [{k: copy(v) for k, v in x.items() if type(v) in (list, dict, set)} for x in states]
    try:
        return budget.enforce(float(seconds), lambda: method(*args, **named))
    except (OutOfBudget, RecursionError) as error:
        for now, then in zip(states, before, strict=True):
            now.update(then)
        if isinstance(error, RecursionError):
            raise LimitError("this step nests too deeply; split it into smaller ones") from None
        raise


def seconds_for_instance(seconds: float) -> float:
    """A result's instance is sought once, for all its steps, and so has more time than each."""
    return max(3 * seconds, SECONDS / 2)


def search(facts: Sequence[Term], goal: Term, effort: int) -> Certificate | None:
    """Look for a certificate with the work that is left."""
    with budget.limit(inf if budget.is_enforced() else budget.work_for(3 * SECONDS)):
        return _search(tuple(facts), goal, effort)


@budget.remembered  # the branches of a setting, and the members of its sums, ask the same again
def _search(facts: Sequence[Term], goal: Term, effort: int) -> Certificate | None:
    from sgaproof.search.certify import find_certificate

    return find_certificate(facts, goal, inf, effort)
