"""The outcome of a simulation."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from sgaproof.files import File, check_outputs, write_output
from sgaproof.numeric.engine import plots, schedules
from sgaproof.numeric.engine.compiled import LANES
from sgaproof.numeric.engine.ensemble import MAX_POINTS, Averages, Failure, Sampler
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.inputs import Array
from sgaproof.provenance import run_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENSEMBLE_WORK = 10**9  # numbers that the ensemble beside a pass in order may draw


class Run(Averages):
    """The averages after 1, 2, ..., `steps` updates, with a leading axis if `mu` is a list.

    `m2` is the MSD `E|error|^2` and `m4` is `E|error|^4`, with the standard errors `se2` and `se4`.
    `diverged_at` is the step at which some run had grown until it overflowed, or None; the averages
    are infinite from there on. `undefined_at` is the same for 0/0 or the like, which gives NaN.

    >>> run = sga.simulate(sga.Quadratic(H=1, w_o=1, sigma_s=0), mu=0.5, runs=1, steps=3)
    >>> run.m2, run.excess
    (array([0.25    , 0.0625  , 0.015625]), array([0.125    , 0.03125  , 0.0078125]))
    """

    def __init__(
        self, sampler: Sampler, model: Model, mu: schedules.StepSizes, steps: int | None
    ) -> None:
        super().__init__(**vars(sampler.run(model, mu, steps)))
        self._listed, self._asked = schedules.is_list(mu), (sampler.runs, sampler.workers)
        self.m2, self.m4, self.se2, self.se4 = map(self._shaped, self.table)
        self.mu: Any = self._shaped(list(self.schedules))
        diverged = [one.step if one and not one.cause else None for one in self.failed]
        undefined = [one.step if one and one.cause else None for one in self.failed]
        self.diverged_at: Any = self._shaped(diverged)
        self.undefined_at: Any = self._shaped(undefined)
        # Later, the executor may be gone, and what a user's functions read may have changed.
        if sampler.executor or model.cost:
            self._of_excess = self._measure_excess(sampler)

    def _shaped(self, by_schedule: Any) -> Any:
        return by_schedule if self._listed else by_schedule[0]

    @property
    def excess(self) -> Array:
        """The excess risk `E J(w) - J(w_o)` at each step, which for LMS is the EMSE.

        Unless the cost is a built-in quadratic one, the runs are repeated for it on the same draws.
        A model with no cost raises `InputError`.
        """
        return np.asarray(self._shaped(self._required_excess().table[0]))

    @property
    def se_excess(self) -> Array:
        """The standard error of `excess`."""
        return np.asarray(self._shaped(self._required_excess().table[2]))

    def _required_excess(self) -> Averages:
        self.model._required_excess()
        assert self._of_excess
        return self._of_excess

    @cached_property
    def _of_excess(self) -> Averages | None:
        """The same runs, with the excess risk in place of the squared error."""
        return self._measure_excess(Sampler(self.runs, self.seed, self._asked[1]))

    def _measure_excess(self, sampler: Sampler) -> Averages | None:
        if not (model := self.model._excess()):
            return None
        if self.beside is not None:
            table = np.full(self.table.shape, np.nan)
            table[::2] = self.beside
            job = self.schedules, self.sizes, self.runs, self.steps, self.seed
            return Averages(model, *job, table, self.failed)
        # A user's schedule is not called again, since it too may have changed.
        pairs = zip(self.schedules, self.sizes.T, strict=True)
        same = [sizes.item if schedules.is_custom(one) else one for one, sizes in pairs]
        return replace(sampler.run(model, same, self.steps), schedules=self.schedules)

    @cached_property
    def in_order(self) -> "Run | None":
        """On data, one pass over the rows as they stand, with the same step-sizes."""
        if self.model.length:
            return self
        if not (model := self.model._other_order()) or not model.length:
            return None
        steps = min(model.length, MAX_POINTS // len(self.schedules))
        if any(map(schedules.is_custom, self.schedules)):
            steps = min(steps, self.steps)  # a user's schedule need not go on
        return Run(Sampler(self.runs, self.seed, self._asked[1]), model, self.mu, steps)

    @cached_property
    def ensemble(self) -> "Run":
        """Beside a pass in order, runs that draw the same rows independently; else this run.

        Beside a long pass they are fewer than was asked for.
        """
        if not self.model.length or not (model := self.model._other_order()):
            return self
        runs, workers = self._asked
        runs = min(runs, max(ENSEMBLE_WORK // (self.sizes.size * (model._width + 2)), LANES))
        return Run(Sampler(runs, self.seed, workers), model, self.mu, self.steps)

    def _failures(self) -> list[str]:
        """A sentence for each step-size at which a run diverged or became undefined."""
        pairs = zip(map(schedules.describe, self.schedules), self.failed, strict=True)
        return [f"a run with mu = {mu} {failure}" for mu, failure in pairs if failure]

    def _ends(self) -> dict[str, dict[str, float]]:
        """For each step-size, the MSD and any excess risk at the last step, with their errors."""
        parts = {"m2": self.table[0], "se2": self.table[2]}
        if excess := self._of_excess:
            parts |= {"excess": excess.table[0], "se_excess": excess.table[2]}
        return {
            schedules.describe(schedule): {name: float(x[k, -1]) for name, x in parts.items()}
            for k, schedule in enumerate(self.schedules)
        }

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
            end = f"m2 = {m2:.4g} +- {se2:.2g}, m4 = {m4:.4g} +- {se4:.2g}"
            if self.beside is not None:
                end += ", excess = {:.4g} +- {:.2g}".format(*self.beside[:, k, -1])
            lines.append(f"  mu = {schedules.describe(schedule)}: {failure or f'{end} at the end'}")
        return "\n".join([*lines, *self._notes_on_rows()])

    @property
    def _extent(self) -> str:
        """The size of the simulation in words, such as "100 runs of 20 steps"."""
        return f"{self.runs:,} run{'s' * (self.runs > 1)} of {self.steps:,} steps"

    def to_csv(self, path: File, force: bool = False) -> None:
        """Write to `path` a row for each step-size and step, with any exact moments.

        A model with a cost has columns for its excess risk. On data, further columns say how the
        rows are taken, and hold the pass in file order. Without `force`, only a file that sgaproof
        wrote is replaced.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sga.simulate(sga.Quadratic(1, 1), 0.1, runs=10, steps=5).to_csv(f"{folder}/run.csv")
        """
        check_outputs(path, force=force)
        text, model, steps, excess = io.StringIO(), self.model, self.steps, self._of_excess
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(names := run_columns(on_data=bool(model.rows), with_cost=bool(excess)))
        for k, schedule in enumerate(self.schedules):
            found: dict[str, Any] = {"schedule": np.full(steps, k + 1), "mu": self.sizes[:, k]}
            found |= {"step": np.arange(1, steps + 1), "rows": np.full(steps, model.rows, object)}
            found |= dict(zip(("m2", "m4", "se2", "se4"), self.table[:, k], strict=True))
            found |= {f"exact_m{p}": model.exact_moments(schedule, steps, p) for p in (2, 4)}
            if excess:
                found |= {"excess": excess.table[0, k], "se_excess": excess.table[2, k]}
                found["exact_excess"] = excess.model.exact_moments(schedule, steps)
            if one_pass := self.in_order:
                found["in_order_m2"] = one_pass.table[0, k, :steps]
                found["in_order_excess"] = one_pass._required_excess().table[0, k, :steps]
            writer.writerows(zip_longest(*(found[x].tolist() if x in found else [] for x in names)))
        write_output(path, text.getvalue(), force)

    def plot(self, path: File | None = None, force: bool = False) -> "Figure":
        """Draw the MSD and any excess risk, and save the figure to any `path`.

        On data it shows the ensemble and the pass in file order. `force` is as for `to_csv`.

        >>> figure = sga.simulate(sga.Quadratic(H=1, w_o=1), mu=0.1, runs=10, steps=50).plot()
        >>> [panel.get_ylabel() for panel in figure.axes[::2]]
        ['MSD, mean-square deviation (dB)', 'excess risk (dB)']
        """
        plots.format_of(path)
        check_outputs(path, force=force)
        run, one_pass = self.ensemble, self.in_order
        rows: list[plots.Row] = [(run, one_pass)]
        if run._of_excess:
            rows.append((run._of_excess, one_pass and one_pass._of_excess))
        figure: Figure = plots.plot(rows, path, force)
        return figure
