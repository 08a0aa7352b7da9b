"""Estimates of the moments: exact, or sampled with distribution-free confidence limits."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.ensemble import Averages, Failure, Sampler
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.engine.run import Run
from sgaproof.numeric.inputs import Array

UNDERFLOW = 1e-300
CAPS = (2.0, 8.0, 32.0, 128.0, 1024.0)  # where samples are cut off, in units of the bound
LIMITS = len(CAPS) + 2  # the limits drawn for each compared point, each a chance to be wrong


def bernstein_margin(variance: Array, ceiling: Array | float, count: int, risk: float) -> Array:
    """How far a true mean can lie to one side of the sample's, for values in [0, ceiling].

    This is the empirical Bernstein inequality of Maurer and Pontil (2009, Theorem 4); it fails
    with a chance of at most `risk`.
    """
    if count < 2:
        return np.full(variance.shape, math.inf)
    log = math.log(2) - math.log(risk)
    return np.asarray(np.sqrt(2 * variance * log / count) + 7 * log * ceiling / (3 * (count - 1)))


def upper_limits(means: Array, errors: Array, ceilings: Array, count: int, risk: float) -> Array:
    """From sample means and their standard errors. Without a sure ceiling there is no limit."""
    # The squares of tiny samples underflow, and their variance with them.
    variance = np.where(means > 1e-150, errors**2 * count, math.inf)
    return np.asarray(np.fmin(means + bernstein_margin(variance, ceilings, count, risk), ceilings))


class Tally:
    """Running sums for lower limits at several points, each with a positive bound.

    Cutting samples off only lowers their mean, so a lower limit needs no assumption on the tails.
    A few runs that are far above the bound show in their product, whose mean is the product of
    their means, and to which Markov's inequality applies.
    """

    def __init__(self, bounds: Array) -> None:
        self._bounds = np.clip(bounds, 1e-300, 1e300)
        self._caps = np.outer(CAPS, self._bounds)
        self._sums, self._logs = np.zeros((2, *self._caps.shape)), np.zeros(len(bounds))
        self._count = 0

    def add(self, samples: Array) -> None:
        """`samples` has a row for each point."""
        shares = np.empty(samples.shape)
        for k, caps in enumerate(self._caps[..., None]):
            np.divide(np.minimum(samples, caps, out=shares), caps, out=shares)
            self._sums[:, k] += shares.sum(axis=1), np.einsum("pr,pr->p", shares, shares)
        self._logs += np.log(samples + self._bounds[:, None]).sum(axis=1)
        self._count += samples.shape[1]

    def lower_limits(self, risk: float) -> Array:
        """`risk` is the share of one of a point's LIMITS."""
        count = self._count
        mean, mean_square = self._sums / count
        variance = np.maximum(mean_square - mean**2, 0) * count / max(count - 1, 1)
        cut = (mean - bernstein_margin(variance, 1, count, risk)) * self._caps
        product = np.exp((self._logs + math.log(risk)) / count) - self._bounds
        return np.asarray(np.maximum(cut.max(axis=0), product))


@dataclass
class Estimates:
    """One model under one schedule. Each part is computed when a bound first asks for it."""

    sampler: Sampler
    model: Model
    mu: schedules.Schedule
    steps: int
    beside: "Estimates | None" = None  # those of the squared error, if these are of the excess risk
    _exact: dict[tuple[int, int], Array] = field(default_factory=dict)

    def exact(self, order: int, steps: int) -> Array:
        if (order, steps) not in self._exact:
            self._exact[order, steps] = self.model.exact_moments(self.mu, steps, order)
        return self._exact[order, steps]

    @cached_property
    def of_excess(self) -> "Estimates":
        return Estimates(self.sampler, self.model._required_excess(), self.mu, self.steps, self)

    @cached_property
    def sample(self) -> tuple[Averages, int]:
        """The runs, and which of their schedules is this one."""
        if self.beside and isinstance(run := self.beside.sample[0], Run):
            return run._required_excess(), self.beside.sample[1]
        return self.sampler.run(self.model, self.mu, self.steps), 0

    def sampled(self, order: int) -> tuple[Array, Array]:
        """The sample mean at each step, and its standard error."""
        run, variant = self.sample
        return run.table[order // 2 - 1, variant], run.table[order // 2 + 1, variant]

    @property
    def failure(self) -> Failure | None:
        run, variant = self.sample
        return run.failed[variant]

    def lower_limits(self, order: int, marks: Array, bounds: Array, risk: float) -> Array:
        """Confidence limits at some increasing steps, from the samples themselves."""
        tally, steps = Tally(bounds), tuple(marks.tolist())
        job = self.model, self.mu, steps[-1] + 1, steps
        self.sampler.run(*job, watch=lambda squared: tally.add(squared[:, 0] ** (order // 2)))
        return tally.lower_limits(risk)

    @cached_property
    def sizes(self) -> Array:
        return schedules.values(self.mu, self.steps)

    @cached_property
    def _rounding(self) -> Array:
        """The rounding errors so far, since each step may add its own."""
        return self.model._rounding(self.sizes) * np.arange(1, self.steps + 1)

    def rounding(self, moments: Array, order: int, steps: Array | int) -> Array:
        """How far rounding may have moved moments of this size, after so many steps."""
        in_state, in_error = self._rounding[:, np.minimum(steps, self.steps) - 1]
        root = abs(moments) ** (1 / order)
        moved = ((root + in_state) ** 2 + in_error) ** (order // 2)
        return np.asarray(np.nan_to_num(moved - (root**2) ** (order // 2), posinf=0) + UNDERFLOW)
