"""Learning curves and steady states, of the MSD and the excess risk, beside their bounds."""

import io
import math
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.files import File, write_output
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.ensemble import MAX_POINTS, Averages, Sampler
from sgaproof.numeric.engine.model import Line, Model
from sgaproof.numeric.inputs import Array

POINTS = 1_000  # drawn of a curve, however long the run
STYLES = {"exact": ("-", "black"), "printed": ("--", "tab:red"), "sharper": ("-.", "tab:green")}
STYLES["first order"] = ":", "tab:orange"
IN_ORDER = "tab:purple"
COLOURS = ["C0", "C1", "C4", "C5", "C6", "C8", "C9", "C7"]


def format_of(path: File | None) -> str:
    """The format that a path's suffix asks for, if a plot can be drawn and saved in it."""
    if not find_spec("matplotlib"):
        raise InputError("plots need matplotlib: pip install matplotlib")
    kind = Path(path or "").suffix[1:].lower() or "png"
    if kind not in ("png", "pdf", "svg", "jpg", "jpeg", "eps"):
        raise InputError(f"cannot save a plot as .{kind}; use .png, .pdf or .svg")
    return kind


Row = tuple[Averages, Averages | None]  # an ensemble, and any pass in file order


def plot(rows: Sequence[Row], path: File | None, force: bool) -> Any:
    """The figure of the MSD and, below it, of any excess risk. It is saved if a path is given."""
    from matplotlib.figure import Figure

    class Shown(Figure):
        def _repr_png_(self) -> bytes:
            """Jupyter shows a figure that pyplot does not know only through this."""
            return _render(self, "png")

    run, one_pass = rows[0]
    constant = not any(map(callable, run.schedules))
    # A setting's results give no curve against the step, and one point would say nothing.
    steady = constant and (len(run.schedules) > 1 or not run.model.own_results)
    size = 11 if steady else 6.5, 0.8 + 3.6 * len(rows)
    figure = Shown(figsize=size, dpi=130, layout="constrained")
    panels = figure.subplots(len(rows), 1 + steady, squeeze=False, sharex="col")
    title = f"{run.model.name}, {run.runs:,} run{'s' * (run.runs > 1)}"
    figure.suptitle(title, parse_math=False, wrap=True)
    with np.errstate(all="ignore"):
        sweep = _Sweep(run, one_pass) if steady else None
        for (curves, *levels), row in zip(panels, rows, strict=True):
            terms = run.model._results().first_order(row[0].model.is_excess) if constant else []
            _learning_curves(curves, *row, terms)
            if sweep:
                _steady_state(levels[0], row[0], terms, sweep)
            for panel in curves, *levels:
                panel.set_ylabel(f"{row[0].model.error_name} (dB)", parse_math=False)
                panel.grid(alpha=0.25)
                for text in panel.legend(fontsize="small", framealpha=0.9).get_texts():
                    text.set_parse_math(False)
    headings = ("Learning curves", "updates"), ("Steady state", f"step-size {run.model.step_name}")
    for column, (heading, axis) in zip(panels.T, headings, strict=False):
        column[0].set_title(heading)
        column[-1].set_xlabel(axis, parse_math=False)
    if path is not None:
        write_output(path, _render(figure, format_of(path)), force)
    return figure


def _render(figure: Any, kind: str) -> bytes:
    figure.savefig(content := io.BytesIO(), format=kind)
    return content.getvalue()


def _decibels(values: Any) -> Array:
    return np.asarray(10 * np.log10(np.where(np.isfinite(values), values, np.nan)))


def _exact(model: Model) -> str:
    return "exact for independent rows" if model.rows else "exact"


def _learning_curves(
    panel: Any, run: Averages, one_pass: Averages | None, terms: Sequence[Line]
) -> None:
    model, logarithmic = run.model, any(map(callable, run.schedules))
    spacing: Any = np.geomspace if logarithmic else np.linspace
    steps = np.unique(spacing(1, run.steps, POINTS).round().astype(int))
    several, legend = len(run.schedules) > 1, {}
    for k, schedule in enumerate(run.schedules):
        colour, (mean, _, error, _) = COLOURS[k % len(COLOURS)], run.table[:, k, steps - 1]
        name = f"{model.step_name} = {schedules.describe(schedule)}"
        name += ", ensemble" * bool(one_pass) + (f", {run.failed[k]}" if run.failed[k] else "")
        panel.plot(steps, _decibels(mean), color=colour, linewidth=2, alpha=0.8, label=name)
        band = _decibels(np.maximum(mean - 2 * error, mean / 100)), _decibels(mean + 2 * error)
        panel.fill_between(steps, *band, color=colour, alpha=0.25, linewidth=0)
        if one_pass:
            taken, own = steps[steps <= one_pass.steps], "gray" if several else IN_ORDER
            errors, shown = _decibels(one_pass.table[0, k, taken - 1]), colour if several else own
            panel.plot(taken, errors, color=shown, linewidth=0.7, alpha=0.6, zorder=1.5)
            legend["one pass in file order"] = "-", own
        lines = [Line("exact", _exact(model), model.exact_moments(schedule, run.steps))]
        lines += [] if model.is_excess else model._results(schedule, run.steps).learning_bounds()
        lines += [term._replace(values=np.full(run.steps, term.values(schedule))) for term in terms]
        for kind, label, values, _ in lines:
            if len(values) == run.steps:
                dashes, own = STYLES[kind]
                shown = colour if several and kind != "exact" else own
                heights = _decibels(values[steps - 1])
                panel.plot(steps, heights, linestyle=dashes, color=shown, linewidth=1.2)
                legend[label] = dashes, "black" if several else own
    if run.runs > 1:
        shade = {"color": "gray", "alpha": 0.25, "linewidth": 0}
        panel.fill_between([], [], **shade, label="±2 standard errors")
    for label, (dashes, colour) in legend.items():
        panel.plot([], [], linestyle=dashes, color=colour, linewidth=1.2, label=label)
    # A diverging curve leaves by the top, and does not flatten the others.
    start = _decibels(run.table[0, :, 0])
    settled = _decibels(run.table[0][[not failure for failure in run.failed]])
    soars = one_pass and one_pass.table[0].max() > 1e3 * run.table[0].max()
    if (any(run.failed) or soars) and np.isfinite(settled).any():
        low, high = settled[np.isfinite(settled)].min(), np.nanmax([*start, np.nanmax(settled)])
        panel.set_ylim(low - 3, high + 20)
    panel.set_xscale("log" if logarithmic else "linear")


def _exact_limit(model: Model) -> list[Line]:
    if (recursion := model._recursion(2)) and recursion.ceiling:
        return [Line("exact", _exact(model), np.vectorize(recursion.limit), recursion.ceiling)]
    return []


class _Sweep:
    """The step-sizes that the steady state is drawn over, and a pass in file order at each.

    A time series may blow up at a far smaller step than the same rows drawn independently.
    """

    def __init__(self, run: Averages, one_pass: Averages | None) -> None:
        self.bounds = run.model._results().steady_bounds()
        ceilings = [line.ceiling for line in _exact_limit(run.model) + self.bounds]
        marked = [*run.sizes[0], *ceilings]
        self.mu = np.geomspace(min(marked) / 10, max(marked), 100)
        # For the MSD and for the excess risk, the mean over the last quarter of each pass.
        self.ends: dict[bool, list[float]] = {False: [], True: []}
        if not one_pass:
            return
        self.steps, peaks = min(one_pass.steps, MAX_POINTS // 100), list[float]()
        for some in np.split(self.mu, 10):
            passes = Sampler(1, run.seed).run(one_pass.model, some, self.steps)
            peaks += passes.table[0].max(axis=1).tolist()
            for excess, table in (False, passes.table), (True, passes.beside):
                self.ends[excess] += [] if table is None else _end(table[0]).tolist()
        usual = max(run.model.initial_error, float(np.median(peaks[:10])))
        self.blown = self.mu[~(np.array(peaks) < 1e4 * usual)][:1]


def _end(curves: Array, share: float = 1 / 4) -> Array:
    """The mean over the last `share` of each curve."""
    return np.asarray(curves[:, -max(int(curves.shape[1] * share), 1) :].mean(axis=1))


def _steady_state(panel: Any, run: Averages, terms: Sequence[Line], sweep: _Sweep) -> None:
    model, used = run.model, run.sizes[0]
    for line in _exact_limit(model) + ([] if model.is_excess else sweep.bounds):
        (dashes, colour), ceiling = STYLES[line.style], line.ceiling
        near = ceiling * (1 - np.geomspace(0.5, 0.01, 20))
        mu = np.append(np.geomspace(sweep.mu[0], ceiling / 2, 25), near)
        style = {"linestyle": dashes, "color": colour, "linewidth": 1.2}
        panel.plot(
            mu, _decibels(line.values(mu)), **style, label=f"{line.label}, ceiling {ceiling:.3g}"
        )
        panel.axvline(ceiling, color=colour, linestyle=":", linewidth=0.6)
    for line in terms:
        dashes, colour = STYLES[line.style]
        style = {"linestyle": dashes, "color": colour, "linewidth": 1.5}
        panel.plot(sweep.mu, _decibels(line.values(sweep.mu)), **style, label=line.label)
    half, last, eighth = (_end(run.table[0], share) for share in (1 / 2, 1 / 4, 1 / 8))
    settled = ((abs(half / last - 1) < 0.05) | (abs(last / eighth - 1) < 0.025)) & (run.steps >= 40)
    if recursion := model._recursion(2):
        settled &= abs(last / [recursion.limit(mu) for mu in used] - 1) < 0.25
    else:  # a curve is also level if the step is too small to move it
        settled &= abs(np.log(last / run.table[0, :, 0])) > math.log(2)
    kinds = (settled, "tab:blue", "simulated"), (~settled, "none", "not yet settled")
    for mask, face, label in kinds:
        if (mask := mask & np.isfinite(_decibels(last))).any():
            points = used[mask], _decibels(last[mask])
            panel.plot(*points, "o", color="tab:blue", markerfacecolor=face, label=label)
    if ends := sweep.ends[model.is_excess]:
        label = f"end of {sweep.steps:,} rows in file order"
        for step in sweep.blown:
            label += f",\nwhich blows up at {step:.2g}"
            panel.axvline(step, color=IN_ORDER, linestyle=":", linewidth=0.6)
        usual = max(model.initial_error, float(np.median(ends[:10])))
        top = np.fmax(panel.get_ylim()[1], _decibels(usual) + 20)
        heights = np.minimum(_decibels(ends), top + 10)
        panel.plot(sweep.mu, heights, color=IN_ORDER, linewidth=1.2, label=label)
        panel.set_ylim(top=top)
    panel.set_xscale("log")
