"""The one route from a result to bounds that are numbers.

The statement is read as a bound on a moment. A `Valuation` gives values to its symbols: a model's
constants, or the example of a setting. The numbers then go to `compare`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from sgaproof.numeric.engine import exact
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.verdicts.bounds import Bound
from sgaproof.numeric.verdicts.statements import MomentBound, read
from sgaproof.proof.result import Result
from sgaproof.semantics.algebraic import Undecided


class Valuation(ABC):
    """Values for the symbols of results, along one run of one model."""

    @abstractmethod
    def unmet(self, result: Result) -> str:
        """The hypothesis that the values fail, in a sentence; empty if they meet them all."""

    @abstractmethod
    def numbers(self, claim: MomentBound, earlier: Any = 0, **given: Any) -> Array:
        """The bound after 1, 2, ... updates, given the `earlier` mean if it is a recursion."""

    @abstractmethod
    def moment(self, claim: MomentBound) -> tuple[int, Model | None]:
        """Which moment of the error is bounded, and on which model, if not that of the run."""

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

    def coefficients(self, result: Result, **given: Any) -> tuple[Array, Array]:
        """The rates and the inputs of the recursion `mean <= rate*earlier + input`, by step."""
        return self._coefficients(read(result)[-1], **given)

    def _coefficients(self, claim: MomentBound, **given: Any) -> tuple[Array, Array]:
        added = self.numbers(claim, 0, **given)
        # The rate is read at a mean so large that the input cannot hide it.
        far = 2.0 ** min(100 + max(np.frexp(added)[1].max(), 0), 1000)
        return (self.numbers(claim, far, **given) - added) / far, added

    def unroll(self, *results: Result) -> Array:
        """A recursion run from the start; or that of the second moment, then that of the fourth."""
        given: dict[str, Array] = {}
        for claim in (claim for result in results for claim in read(result)):
            rates, added = self._coefficients(claim, **given)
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
