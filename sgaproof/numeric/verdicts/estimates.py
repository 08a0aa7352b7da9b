"""Estimates of a recursion's moments: exact values, sample means, and their rounding errors."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.ensemble import Averages, ensemble
from sgaproof.numeric.engine.failures import Failure
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.verdicts.confidence import Tally

UNDERFLOW = 1e-300


@dataclass
class Sampler:
    """The runs of one call. They share a seed, so a run can be made again for a closer look."""

    runs: int
    seed: int
    workers: int
    executor: Executor | None
    _prepared: dict[Model, Model] = field(default_factory=dict)

    def run(self, model: Model, mu: schedules.StepSizes, steps: int, *watching: Any) -> Averages:
        if model not in self._prepared:
            updates = self.runs * steps * len(schedules.schedules(mu))
            self._prepared[model] = model.prepared(updates)
        job = self.runs, steps, self.seed, self.workers, self.executor
        return ensemble(model, mu, *job, *watching, prepared=self._prepared[model])


@dataclass
class Estimates:
    """One model under one schedule. Each part is computed when a bound first asks for it."""

    sampler: Sampler
    model: Model
    mu: schedules.Schedule
    steps: int
    _exact: dict[tuple[int, int], Array] = field(default_factory=dict)

    def exact(self, order: int, steps: int) -> Array:
        if (order, steps) not in self._exact:
            self._exact[order, steps] = self.model.exact_moments(self.mu, steps, order)
        return self._exact[order, steps]

    @cached_property
    def sample(self) -> tuple[Averages, int]:
        """The runs, and which of their schedules is this one."""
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
        tally = Tally(bounds)

        def watch(squared: Array) -> None:
            tally.add(squared[:, 0] ** (order // 2))

        self.sampler.run(self.model, self.mu, int(marks[-1]) + 1, tuple(marks.tolist()), watch)
        return tally.lower_limits(risk)

    @cached_property
    def start(self) -> float:
        return self.model.squared_error(self.model.state)

    @cached_property
    def sizes(self) -> Array:
        return schedules.values(self.mu, self.steps)

    @cached_property
    def _rounding(self) -> Array:
        """The rounding errors so far, since each step may add its own."""
        return self.model.rounding(self.sizes) * np.arange(1, self.steps + 1)

    def rounding(self, moments: Array, order: int, steps: Array | int) -> Array:
        """How far rounding may have moved moments of this size, after so many steps."""
        in_state, in_error = self._rounding[:, np.minimum(steps, self.steps) - 1]
        root = abs(moments) ** (1 / order)
        moved = ((root + in_state) ** 2 + in_error) ** (order // 2)
        return np.asarray(np.nan_to_num(moved - (root**2) ** (order // 2), posinf=0) + UNDERFLOW)
