"""Read the statement of a result as a bound on a moment."""

from functools import lru_cache
from typing import Literal, NamedTuple

from sgaproof.kernel.syntax import TRIVIAL, E
from sgaproof.kernel.terms import Term, open_binder, subterms, variable
from sgaproof.proof.engine.logic import at, occurrences, replace
from sgaproof.proof.result import Result

EARLIER = variable("_earlier")  # the mean of the quantity, one index before
LOWER = variable("_lower")  # if the quantity is a fourth power, the same for the square


class MomentBound(NamedTuple):
    """`E[quantity] <= bound`, in one of four kinds.

    A "curve" holds at every index. A "step" is a recursion, whose bound has the mean one index
    before as EARLIER. A "limit" bounds the limit superior of the mean, and a "rate" that of the
    index times the mean.
    """

    result: Result
    kind: Literal["curve", "step", "limit", "rate"]
    quantity: Term  # at the present index
    bound: Term
    conditional: bool = False  # whether the mean is given the past, so that it holds at each state
    ahead: int = 0  # 1 if the bound at an index speaks of the quantity at the next one

    @property
    def order(self) -> int:
        """4 if the quantity is a fourth power, and else 2."""
        return 4 if _is_fourth_power(self.quantity) else 2

    @property
    def start(self) -> Term:
        """The mean of the quantity before the first update."""
        S = self.result._setting
        return at(E(self.quantity), S.index, at(S.now, S.index, 0))

    @property
    def first_index(self) -> int:
        """The index at which the bound speaks of the state after the first update."""
        S = self.result._setting
        return int(S.now is S.index) - self.ahead

    @property
    def is_closed(self) -> bool:
        """Whether the bound needs no moment that changes with the index, other than EARLIER."""
        k = self.result._setting.index
        return not any(t is LOWER or _is_moment(t, k) for t in subterms(self.bound))


@lru_cache(maxsize=256)
def read(result: Result) -> list[MomentBound]:
    """The bounds on moments that a result states: none, one, or several in a conjunction.

    Of a result with several regimes, the one in which its value applies is read.
    """
    statement = result.statement
    parts = statement.args if statement.op == "and" else [statement]
    return [found for part in parts if (found := _read(result, part))]


def _read(result: Result, formula: Term) -> MomentBound | None:
    k = result._setting.index
    match formula.op, formula.args:
        case "implies", [regime, conclusion] if regime in result._domain:
            return _read(result, conclusion)
        case "limsup_le", [sequence, bound] if sequence.op == "lambda":
            member = open_binder(sequence, k)
            scaled = member.op == "mul" and member.args[0] is k
            mean = member.args[1] if scaled else member
            if _is_moment(mean, k):
                return MomentBound(result, "rate" if scaled else "limit", mean.args[0], bound)
        case "le" | "lt", [mean, bound] if mean.op == "expect" and k in mean.variables:
            return _inequality(result, mean, bound)
    return None


def _inequality(result: Result, mean: Term, bound: Term) -> MomentBound:
    S, (quantity, given) = result._setting, mean.args
    k, conditional = S.index, given is not TRIVIAL

    def earlier(term: Term) -> list[Term]:
        return occurrences(at(term if conditional else E(term), k, k - 1), bound)

    if not earlier(quantity):
        return MomentBound(result, "curve", at(quantity, k, k), bound, conditional)
    moments = dict.fromkeys(earlier(quantity), EARLIER)
    if _is_fourth_power(quantity):
        moments |= dict.fromkeys(earlier(quantity.args[0] ** 2), LOWER)
    ahead = int(S.now is k)  # then an update gives the state at the next index
    present = at(quantity, k, k - ahead)
    return MomentBound(result, "step", present, replace(bound, moments), conditional, ahead)


def _is_moment(term: Term, k: Term) -> bool:
    return term.op == "expect" and term.args[1] is TRIVIAL and k in term.variables


def _is_fourth_power(term: Term) -> bool:
    return term.op == "pow" and term.data == 4
