"""The outcome of a simulation."""

import csv
import io
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sgaproof.files import write_atomically
from sgaproof.numeric import schedules
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.models.base import Model

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Run:
    """Ensemble averages after 1, 2, ..., `steps` updates, with a leading axis if mu is a list.

    `m2` and `m4` estimate E|error|^2 and E|error|^4, and `se2` and `se4` are their standard
    errors. `diverged_at` is the number of updates after which some run first overflowed, or None;
    the averages are infinite from there on.
    """

    def __init__(
        self,
        model: Model,
        each: Sequence[schedules.Schedule],
        listed: bool,
        runs: int,
        seed: int,
        means: Array,
    ) -> None:
        self.model, self.schedules, self.runs, self.seed = model, each, runs, seed
        self.steps = means.shape[2]
        lost = np.logical_or.accumulate(~np.isfinite(means[0]), axis=1)
        means = np.where(lost | np.isnan(means), np.inf, means)
        with np.errstate(all="ignore"):
            errors = np.sqrt(np.maximum(means[1:] - means[:2] ** 2, 0) / (runs - 1))
        self.table = np.concatenate([means[:2], np.where(np.isnan(errors), np.inf, errors)])
        self.lost_at = [int(row.argmax()) + 1 if row[-1] else None for row in lost]
        self.m2, self.m4, self.se2, self.se4 = self.table if listed else self.table[:, 0]
        self.mu: Any = list(each) if listed else each[0]
        self.diverged_at: Any = self.lost_at if listed else self.lost_at[0]

    def divergences(self) -> list[str]:
        return [
            f"a run with mu = {schedules.describe(schedule)} diverged at step {step}"
            for schedule, step in zip(self.schedules, self.lost_at, strict=True)
            if step
        ]

    def __repr__(self) -> str:
        lines = [f"{self.runs:,} runs of {self.steps:,} steps of {self.model.name}"]
        for k, (schedule, step) in enumerate(zip(self.schedules, self.lost_at, strict=True)):
            m2, m4, se2, se4 = self.table[:, k, -1]
            end = f"m2 = {m2:.4g} +- {se2:.2g}, m4 = {m4:.4g} +- {se4:.2g} at the end"
            end = f"diverged at step {step}" if step else end
            lines.append(f"  mu = {schedules.describe(schedule)}: {end}")
        return "\n".join(lines)

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write a row for each schedule and step, with the exact moments where they are known."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(
            ["schedule", "step", "mu", "m2", "m4", "se2", "se4", "exact_m2", "exact_m4"]
        )
        for k, schedule in enumerate(self.schedules):
            exact = [self.model.exact_moments(schedule, self.steps, p).tolist() for p in (2, 4)]
            columns = [
                [k + 1] * self.steps,
                range(1, self.steps + 1),
                schedules.values(schedule, self.steps).tolist(),
                *self.table[:, k].tolist(),
                *(known + [""] * (self.steps - len(known)) for known in exact),
            ]
            writer.writerows(zip(*columns, strict=True))
        write_atomically(path, text.getvalue())

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Draw the learning curves and the steady state with their bounds; save to any path."""
        from sgaproof.numeric.plots import plot

        figure: Figure = plot(self, path)
        return figure
