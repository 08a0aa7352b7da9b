"""A bound as numbers, how fast it settles, and a model that brings the results about it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgaproof.numeric.engine.ensemble import MAX_POINTS
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.engine.schedules import Schedule
from sgaproof.numeric.verdicts.comparisons import Comparison

SHARE = 0.01  # of a settled moment, that may still be transient


@dataclass(frozen=True, eq=False)
class Settling:
    """How fast a moment approaches its limit, by the recursions from which the limit is proved.

    `rates` has, for the second moment and then any fourth, the contraction at each step of the
    run. Under steps tau/(i+1) the transient falls, beside the moment, like i to the `-decay`.
    """

    rates: Sequence[Array]
    start: float  # the squared error
    envelope: float  # the most that the moment may be at the last step
    expected: float  # a low estimate of the second moment there, once it has settled
    decay: float | None = None

    def steps_needed(self, second_moment: float) -> float:
        """When the transient is SHARE of this moment. It covers the build-up of the noise too."""
        if not second_moment > 0:
            return math.inf
        steps, needed = len(self.rates[0]), [1.0]
        with np.errstate(all="ignore"):
            for power, rates in enumerate(self.rates, start=1):
                level = second_moment * (1 if self.decay is None else steps)
                fall = np.logaddexp(0, power * np.log(self.start / level)) - math.log(SHARE)
                if self.decay is None:
                    needed.append(fall / -np.log(abs(rates[0])) if rates[0] < 1 else math.inf)
                else:
                    left = fall + np.log(abs(rates)).sum() + math.log(steps)
                    needed += [steps * np.exp(left / self.decay), 1 / SHARE]
        return float(max(needed))


def in_words(steps: float) -> str:
    """A number of steps that is sure to be enough, to two digits."""
    if not steps < 1e15:
        return "more steps than a run can take"
    unit = 10 ** max(int(math.log10(steps)) - 1, 0)
    count: int = math.ceil(1.05 * steps / unit) * unit
    return f"about {count:,} steps" + f" (a run can take {MAX_POINTS:,})" * (count > MAX_POINTS)


@dataclass(frozen=True, eq=False)
class Bound:
    """A claim `E|error|^order <= values` for `compare`. Several with one `label` get one verdict.

    `values` is the bound after 1, 2, ... updates, or one number for all; an infinite entry claims
    nothing. `order` is 2 or 4. `limit` bounds the steady state, or under steps `tau/(i+1)` the
    limit of i times the moment. `model` and `mu` replace those of the call. A derived result also
    sets `observed`, `place`, `outside`, `settling` and `review`.

    >>> sga.compare(sga.Quadratic(H=1, w_o=1), 0.1, [sga.Bound("floor", limit=0.1)], runs=10)
    floor: confirmed, slack 1.9 (exact, steady state)
    """

    label: str
    values: Any = ()
    order: int = 2
    limit: float | None = None
    model: Model | None = None
    mu: Schedule | None = None
    observed: Any = None  # what `values` bound, if it is known beforehand and is no moment
    place: str = ""  # where the comparison is made, if not along the run
    outside: str = ""  # why the bound does not apply, such as a hypothesis that fails
    settling: Settling | None = None  # how fast the moment approaches `limit`, if that is known
    review: Callable[[Comparison], Comparison] | None = None  # has the last word on the verdict


class ModelWithResults(Model, ABC):
    """What `confirm` asks of a model. The lectures' models and a setting's example are such."""

    @abstractmethod
    def labels(self, schedule: Schedule) -> list[str]:
        """The labels of the results that speak of the model under this schedule."""

    @abstractmethod
    def bounds(
        self, schedule: Schedule, steps: int, labels: Collection[str] | None = None
    ) -> list[Bound]:
        """Those results as bounds on a run; only those with the `labels`, if any are given."""

    @abstractmethod
    def default_step(self) -> Schedule:
        """The step-size to take if none is given."""

    def advice(self, mu: float, steps: int) -> str:
        """What to tell the user if a run with the default step is too short."""
        return ""
