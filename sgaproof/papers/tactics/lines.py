"""The order in which the moves are tried on one line, from cheap to dear."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sgaproof.errors import InputError, LimitError, Rejected
from sgaproof.kernel.terms import Term
from sgaproof.proof.context import Context, Result
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget

CHEAP, THOROUGH = 200_000, 1_600_000  # in units of work


def establish(
    S: Context,
    goal: Term,
    cited: Sequence[Result] = (),
    earlier: Sequence[Result] = (),
    reason: str = "",
    work: float = THOROUGH,
) -> Result | None:
    """A result that states the `goal`, or None. The `earlier` facts are in the paper's order."""
    for using in dict.fromkeys([(), (*cited,), (*cited, *earlier[-3:])]):
        with suppress(ProofError, InputError, LimitError, Rejected):
            return budget.within(work / 3, partial(S.prove, goal, using))
    return None
