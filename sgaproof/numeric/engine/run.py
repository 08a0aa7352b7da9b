"""The outcome of a simulation."""

import csv
import io
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from sgaproof.files import File, check_outputs, write_output
from sgaproof.numeric.engine import plots, schedules
from sgaproof.numeric.engine.ensemble import MAX_POINTS, Averages, Failure, Sampler
from sgaproof.provenance import RUN_COLUMNS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Run(Averages):
    """The averages after 1, 2, ..., `steps` updates, with a leading axis if `mu` is a list.

    `m2` and `m4` estimate `E|error|^2` and `E|error|^4`, with the standard errors `se2` and `se4`.
    `diverged_at` is the step at which some run had grown until it overflowed, or None; the averages
    are infinite from there on. `undefined_at` is the same for 0/0 or the like, which gives NaN.

    >>> sga.simulate(sga.Quadratic(H=1, w_o=1, sigma_s=0), mu=0.5, runs=1, steps=3).m2
    array([0.25    , 0.0625  , 0.015625])
    """

    def __init__(self, averages: Averages, listed: bool) -> None:
        super().__init__(**vars(averages))
        self.m2, self.m4, self.se2, self.se4 = self.table if listed else self.table[:, 0]
        self.mu: Any = list(self.schedules) if listed else self.schedules[0]
        diverged = [one.step if one and not one.cause else None for one in self.failed]
        undefined = [one.step if one and one.cause else None for one in self.failed]
        self.diverged_at: Any = diverged if listed else diverged[0]
        self.undefined_at: Any = undefined if listed else undefined[0]

    @cached_property
    def in_order(self) -> "Run | None":
        """On data, one pass over the rows as they stand, with the same step-sizes."""
        if self.model.length:
            return self
        if not (model := self.model._in_file_order()) or not model.length:
            return None
        steps = min(model.length, MAX_POINTS // len(self.schedules))
        if any(callable(one) and not isinstance(one, schedules.Harmonic) for one in self.schedules):
            steps = min(steps, self.steps)  # a user's schedule need not go on
        return Run(Sampler(1, self.seed).run(model, self.mu, steps), schedules.is_list(self.mu))

    def _failures(self) -> list[str]:
        """A sentence for each step-size at which a run diverged or became undefined."""
        pairs = zip(map(schedules.describe, self.schedules), self.failed, strict=True)
        return [f"a run with mu = {mu} {failure}" for mu, failure in pairs if failure]

    def _passes(self) -> Iterator[tuple[str, dict[str, Any], Failure | None]]:
        """On data, for each step-size, how the squared error fares in one pass in file order."""
        if run := self.in_order:
            start = self.model.initial_error
            for schedule, m2, failure in zip(run.schedules, run.table[0], run.failed, strict=True):
                course = {"steps": run.steps, "start": start, "peak": max(start, m2.max())}
                course |= {"end": m2[-1], "diverged_at": failure and failure.step}
                yield schedules.describe(schedule), course, failure

    def _notes_on_rows(self) -> Iterator[str]:
        if self.model.rows and not self.model.length:
            yield "The rows are drawn independently, as the bounds assume."
        for mu, course, failure in self._passes():
            end = f"peaks at {course['peak']:.4g} and ends at {course['end']:.4g}"
            end = f"and the run {failure}" if failure else end
            yield (
                f"One pass over {course['steps']:,} rows in file order, with mu = {mu}: the squared"
                f" error starts at {course['start']:.4g}, {end}."
            )

    def __repr__(self) -> str:
        lines = [f"{self._extent} of {self.model.name}"]
        for k, (schedule, failure) in enumerate(zip(self.schedules, self.failed, strict=True)):
            m2, m4, se2, se4 = self.table[:, k, -1]
            end = f"m2 = {m2:.4g} +- {se2:.2g}, m4 = {m4:.4g} +- {se4:.2g} at the end"
            lines.append(f"  mu = {schedules.describe(schedule)}: {failure or end}")
        return "\n".join([*lines, *self._notes_on_rows()])

    @property
    def _extent(self) -> str:
        """The size of the simulation in words, such as "100 runs of 20 steps"."""
        return f"{self.runs:,} run{'s' * (self.runs > 1)} of {self.steps:,} steps"

    def to_csv(self, path: File, force: bool = False) -> None:
        """Write to `path` a row for each step-size and step, with any exact moments.

        On data, two more columns say how the rows are taken, and hold the pass in file order.
        Without `force`, only a file that sgaproof wrote is replaced.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sga.simulate(sga.Quadratic(1, 1), 0.1, runs=10, steps=5).to_csv(f"{folder}/run.csv")
        """
        check_outputs(path, force=force)
        text, model, steps = io.StringIO(), self.model, self.steps
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow([*RUN_COLUMNS, *(("rows", "in_order_m2") if model.rows else ())])
        for k, schedule in enumerate(self.schedules):
            columns = [
                [k + 1] * steps,
                range(1, steps + 1),
                schedules.values(schedule, steps).tolist(),
                *self.table[:, k].tolist(),
                *(model.exact_moments(schedule, steps, order).tolist() for order in (2, 4)),
            ]
            if model.rows:
                one_pass = self.in_order.table[0, k, :steps].tolist() if self.in_order else []
                columns += [[model.rows] * steps, one_pass]
            writer.writerows(zip_longest(*columns))
        write_output(path, text.getvalue(), force)

    def plot(self, path: File | None = None, force: bool = False) -> "Figure":
        """Draw the run with its bounds, and save it to any `path`; `force` is as for `to_csv`.

        >>> figure = sga.simulate(sga.Quadratic(H=1, w_o=1), mu=0.1, runs=10, steps=50).plot()
        >>> [panel.get_title() for panel in figure.axes]
        ['Learning curves', 'Steady state']
        """
        figure: Figure = plots.plot(self, self.in_order, path, force)
        return figure
