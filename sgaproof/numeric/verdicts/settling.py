"""How long a run needs until its moments are those of the steady state."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sgaproof.numeric.engine.ensemble import MAX_POINTS
from sgaproof.numeric.engine.inputs import Array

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
