"""The one route from a result to bounds that are numbers.

The statement is read as a bound on a moment. A `Valuation` gives values to its symbols: a model's
constants, or the example of a setting. The numbers then go to `compare`.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from sgaproof.errors import InputError
from sgaproof.kernel.syntax import TRIVIAL, E
from sgaproof.kernel.terms import Term, open_binder, subterms, variable
from sgaproof.numeric import exact
from sgaproof.numeric.engine.model import Model, Results
from sgaproof.numeric.engine.schedules import Schedule
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.verdicts.bounds import Bound
from sgaproof.proof.engine.logic import at, occurrences, replace
from sgaproof.proof.result import Result
from sgaproof.semantics.algebraic import Undecided

Table = dict[str, list[str]]  # for each label, the recursions behind it if it is a limit
EARLIER = variable("_earlier")  # the mean of the quantity, one index before
LOWER = variable("_lower")  # if the quantity is a fourth power, the same for the square


class MomentBound(NamedTuple):
    """`E[quantity] <= bound`, in one of four kinds.

    A "curve" holds at every index. A "step" is a recursion, whose bound has the mean one index
    before as EARLIER. A "limit" bounds the limit superior of the mean, and a "rate" that of the
    index times the mean. A limit from both sides bounds the mean's distance from `around`.
    """

    result: Result
    kind: Literal["curve", "step", "limit", "rate"]
    quantity: Term  # at the present index
    bound: Term
    conditional: bool = False  # whether the mean is given the past, so that it holds at each state
    ahead: int = 0  # 1 if the bound at an index speaks of the quantity at the next one
    around: Term | None = None

    @property
    def order(self) -> int:
        """4 if the quantity is a fourth power, and else 2."""
        return 4 if _is_fourth_power(self.quantity) else 2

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
            if member.op == "abs":
                return _from_both_sides(result, member.args[0], bound)
            scaled = member.op == "mul" and member.args[0] is k
            mean = member.args[1] if scaled else member
            if _is_moment(mean, k):
                return MomentBound(result, "rate" if scaled else "limit", mean.args[0], bound)
        case "le" | "lt", [mean, bound] if mean.op == "expect" and k in mean.variables:
            return _inequality(result, mean, bound)
    return None


def _from_both_sides(result: Result, difference: Term, bound: Term) -> MomentBound | None:
    k = result._setting.index
    match difference.op, difference.args:
        case "add", [mean, less] if _is_moment(mean, k) and k not in less.variables:
            around = less.args[0] if less.op == "neg" else -less
            return MomentBound(result, "limit", mean.args[0], bound, around=around)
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


class Valuation(Results, ABC):
    """Values for the symbols of results, along one run of one model."""

    @abstractmethod
    def table(self) -> Table:
        """The results that speak of the model under this schedule."""

    def covers(self) -> Table:
        """The `table`, with the results that are confirmed only if their labels are given."""
        return self.table()

    @abstractmethod
    def all_bounds(self, labels: Collection[str] | None) -> list[Bound]:
        """Those results as bounds; only those with the `labels`, if any are given."""

    @abstractmethod
    def default_step(self) -> Schedule:
        """The step-size to take if none is given."""

    def advice(self) -> str:
        """How many steps a run with the default step needs, if this one is too short."""
        return ""

    @abstractmethod
    def unmet(self, result: Result) -> str:
        """The hypothesis that the values fail, in a sentence; empty if they meet them all."""

    @abstractmethod
    def numbers(self, claim: MomentBound, earlier: Any = 0, **given: Any) -> Array:
        """The bound after 1, 2, ... updates, given the `earlier` mean if it is a recursion."""

    def moment(self, claim: MomentBound) -> tuple[int, Model | None]:
        """Which moment of the error is bounded, and on which model, if not that of the run."""
        return claim.order, None

    @abstractmethod
    def known_means(self, claim: MomentBound) -> Array:
        """The mean at the start, and at any later steps where a recursion is to take it exactly."""

    def at_fixed_states(self, claim: MomentBound) -> list[Bound]:
        """A recursion for one step from several states, if the model may start anywhere."""
        return []

    def in_the_limit(self, claim: MomentBound, recursions: Sequence[Result]) -> list[Bound]:
        """A limit, if the run can speak of it."""
        return []

    def bounds(self, result: Result, *recursions: Result) -> list[Bound]:
        """A result as bounds. If it is a limit, its `recursions` say when a run has settled."""
        if not (claims := read(result)):
            return [Bound(result.label, outside="it bounds no moment")]
        if failed := self.unmet(result):
            return [Bound(result.label, outside=failed)]
        claim = claims[-1]
        if claim.kind in ("limit", "rate"):
            return self.in_the_limit(claim, recursions)
        at_states = self.at_fixed_states(claim) if claim.kind == "step" and not claims[1:] else []
        if at_states and not claim.conditional:
            return at_states
        # By the tower rule, what holds given the past also holds in the mean along the run.
        return [*at_states, self.along_the_run(result.label, result)]

    def along_the_run(self, label: str, result: Result, place: str = "") -> Bound:
        """A curve or an unrolled recursion, as a bound under a label."""
        claims = read(result)
        order, model = self.moment(claims[-1])
        try:
            curve = self.numbers(claims[-1]) if claims[-1].kind == "curve" else self.unroll(result)
        except Undecided as reason:
            return Bound(label, outside=str(reason))
        return Bound(label, curve, order, model=model, place=place)

    def coefficients(self, of: Result | MomentBound, **given: Any) -> tuple[Array, Array]:
        """The rates and the inputs of the recursion `mean <= rate*earlier + input`, by step."""
        claim = of if isinstance(of, MomentBound) else read(of)[-1]
        added = self.numbers(claim, 0, **given)
        # The rate is read at a mean so large that the input cannot hide it.
        far = 2.0 ** min(100 + max(np.frexp(added)[1].max(), 0), 1000)
        return (self.numbers(claim, far, **given) - added) / far, added

    def unroll(self, *results: Result) -> Array:
        """A recursion run from the start; or that of the second moment, then that of the fourth."""
        given: dict[str, Array] = {}
        for claim in (claim for result in results for claim in read(result)):
            rates, added = self.coefficients(claim, **given)
            if not np.allclose(added + rates, self.numbers(claim, 1, **given), atol=0):
                raise Undecided("the recursion is not linear")
            if not (rates > -1e-15).all():
                raise Undecided("the recursion cannot be unrolled")
            means = self.known_means(claim)
            n = int(np.logical_and.accumulate(np.isfinite(means)).sum()) - 1
            unrolled = exact.unroll(rates[n:], added[n:], means[n])
            path = np.append(rates[:n] * means[:n] + added[:n], unrolled)
            given = {"lower": np.append(means[0], path[:-1])}
        return path


def results_of(model: Model, schedule: Schedule = 1.0, steps: int = 1) -> Valuation:
    """What the results about a model say of a run."""
    if not isinstance(results := model._results(schedule, steps), Valuation):
        raise InputError("the lectures have no bound for an Update; give your own to `compare`")
    return results
