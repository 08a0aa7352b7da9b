"""A bound as numbers, how fast it settles, and the verdict on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from sgaproof.numeric.engine.ensemble import MAX_POINTS
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.engine.schedules import Schedule
from sgaproof.numeric.inputs import Array

SHARE = 0.01  # of a settled moment, that may still be transient
Status = Literal["violated", "consistent", "confirmed", "not_applicable"]


def for_json(data: dict[str, Any]) -> dict[str, Any]:
    """JSON has no infinity, and no NaN."""
    return data | {
        k: None for k, x in data.items() if isinstance(x, float) and not math.isfinite(x)
    }


@dataclass(frozen=True)
class Comparison:
    """The verdict on one bound.

    `slack` is `bound / observed` at the `place` where that is least, or where it is violated. It is
    1 for a bound that is attained, and None if there is no verdict. For a claim from both sides,
    `observed` is the distance of the steady `level` from the number that it should lie `around`.
    """

    label: str
    status: Status
    slack: float | None = None
    bound: float | None = None
    observed: float | None = None
    basis: str | None = None  # "exact" if the verdict rests on no sample, and else "sampled"
    place: str = ""
    reason: str = ""  # why there is no verdict, or at which step a run diverged
    mu: str = ""
    final_slack: float | None = None  # the slack at a curve's last step
    step: int | None = None  # the place, if it is a step of a curve
    scope: str = ""  # the steps that it rests on, unless they are all of the run, on one basis
    rows: str = ""  # on a model from data, how its rows are taken
    model: str = ""  # its name
    level: float | None = None
    around: float | None = None

    @property
    def grounds(self) -> str:
        """What the verdict rests on, such as "sampled, step 40; exact to step 12"."""
        beside = "" if self.level is None else f": {self.level:.4g} against {self.around:.4g}"
        return f"{self.basis}, {self.place}{beside}" + (self.scope and f"; {self.scope}")

    def to_dict(self) -> dict[str, Any]:
        return for_json(asdict(self))

    def __repr__(self) -> str:
        head, rows = f"{self.label}: {self.status}", self.rows and f"; rows {self.rows}"
        if self.reason or self.slack is None:
            return f"{head}, {self.reason}{rows}"
        end = "" if self.final_slack is None else f", {self.final_slack:.4g} at the end"
        return f"{head}, slack {self.slack:.4g} ({self.grounds}){end}{rows}"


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
    limit of i times the moment; with `around`, it bounds the distance of that from this number.
    With `excess`, the claim is on the excess risk. `model` and `mu` replace those of the call. A
    derived result also sets `observed`, `place`, `outside`, `settling` and `review`.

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
    around: float | None = None
    excess: bool = False
