"""Learning curves, and the steady state against the step-size, beside their bounds."""

import io
import math
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.files import File, check_outputs, write_output
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.ensemble import MAX_POINTS, Averages, Sampler
from sgaproof.numeric.engine.model import Line
from sgaproof.numeric.inputs import Array

POINTS = 1_000  # drawn of a curve, however long the run
STYLES = {"exact": ("-", "black"), "printed": ("--", "tab:red"), "sharper": ("-.", "tab:green")}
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


def plot(run: Averages, one_pass: Averages | None, path: File | None, force: bool) -> Any:
    """The figure of a run and of any pass in file order, saved if a path is given."""
    kind = format_of(path)
    check_outputs(path, force=force)
    from matplotlib.figure import Figure

    class Shown(Figure):
        def _repr_png_(self) -> bytes:
            """Jupyter shows a figure that pyplot does not know only through this."""
            return _render(self, "png")

    constant = not any(map(callable, run.schedules))
    # A setting's results give no curve against the step, and one point would say nothing.
    informative = len(run.schedules) > 1 or not run.model.own_results
    steady = constant and informative and not run.model.length
    figure = Shown(figsize=(11 if steady else 6.5, 4.4), dpi=130, layout="constrained")
    panels = figure.subplots(1, 1 + steady, squeeze=False)[0]
    figure.suptitle(f"{run.model.name}, {run.runs:,} run{'s' * (run.runs > 1)}", parse_math=False)
    with np.errstate(all="ignore"):
        _learning_curves(panels[0], run, one_pass)
        if steady:
            _steady_state(panels[1], run, one_pass)
    for panel in panels:
        panel.set_ylabel("mean-square error (dB)")
        panel.grid(alpha=0.25)
        for text in panel.legend(fontsize="small", framealpha=0.9).get_texts():
            text.set_parse_math(False)
    if path is not None:
        write_output(path, _render(figure, kind), force)
    return figure


def _render(figure: Any, kind: str) -> bytes:
    figure.savefig(content := io.BytesIO(), format=kind)
    return content.getvalue()


def _decibels(values: Any) -> Array:
    return np.asarray(10 * np.log10(np.where(np.isfinite(values), values, np.nan)))


def _exact(run: Averages) -> str:
    return "exact for independent rows" if run.model.rows and not run.model.length else "exact"


def _learning_curves(panel: Any, run: Averages, one_pass: Averages | None) -> None:
    logarithmic = any(map(callable, run.schedules))
    spacing: Any = np.geomspace if logarithmic else np.linspace
    steps = np.unique(spacing(1, run.steps, POINTS).round().astype(int))
    several, legend = len(run.schedules) > 1, {}
    for k, schedule in enumerate(run.schedules):
        colour, (m2, _, se2, _) = COLOURS[k % len(COLOURS)], run.table[:, k, steps - 1]
        name = f"{run.model.step_name} = {schedules.describe(schedule)}"
        name += f", {run.failed[k]}" if run.failed[k] else ""
        panel.plot(steps, _decibels(m2), color=colour, linewidth=2, alpha=0.8, label=name)
        band = _decibels(np.maximum(m2 - 2 * se2, m2 / 100)), _decibels(m2 + 2 * se2)
        panel.fill_between(steps, *band, color=colour, alpha=0.25, linewidth=0)
        if one_pass and one_pass is not run:
            taken = steps[steps <= one_pass.steps]
            errors = _decibels(one_pass.table[0, k, taken - 1])
            panel.plot(taken, errors, ":", color=colour if several else IN_ORDER, linewidth=1.5)
            legend["one pass in file order"] = ":", "black" if several else IN_ORDER
        exact = Line("exact", _exact(run), run.model.exact_moments(schedule, run.steps))
        bounds = run.model._results(schedule, run.steps).learning_bounds()
        for kind, label, values, _ in exact, *bounds:
            if len(values) == run.steps:
                dashes, own = STYLES[kind]
                shown = colour if several and kind != "exact" else own
                panel.plot(steps, _decibels(values[steps - 1]), dashes, color=shown, linewidth=1)
                legend[label] = dashes, "black" if several else own
    if run.runs > 1:
        shade = {"color": "gray", "alpha": 0.25, "linewidth": 0}
        panel.fill_between([], [], **shade, label="±2 standard errors")
    for label, (dashes, colour) in legend.items():
        panel.plot([], [], dashes, color=colour, linewidth=1, label=label)
    # A diverging curve leaves by the top, and does not flatten the others.
    start = _decibels(run.table[0, :, 0])
    settled = _decibels(run.table[0][[not failure for failure in run.failed]])
    soars = one_pass and one_pass.table[0].max() > 1e3 * run.table[0].max()
    if (any(run.failed) or soars) and np.isfinite(settled).any():
        low, high = settled[np.isfinite(settled)].min(), np.nanmax([*start, np.nanmax(settled)])
        panel.set_ylim(low - 3, high + 20)
    panel.set(xscale="log" if logarithmic else "linear", xlabel="updates", title="Learning curves")


def _steady_state(panel: Any, run: Averages, one_pass: Averages | None) -> None:
    model, used = run.model, np.array(run.schedules, dtype=float)
    curves = model._results().steady_bounds()
    if (recursion := model._recursion(2)) and recursion.ceiling:
        limit = np.vectorize(recursion.limit)
        curves.insert(0, Line("exact", _exact(run), limit, recursion.ceiling))
    curves = [curve for curve in curves if 0 < curve.ceiling < math.inf]
    lowest = min([*used, *(curve.ceiling for curve in curves)]) / 10
    for kind, label, function, ceiling in curves:
        (dashes, colour), near = STYLES[kind], ceiling * (1 - np.geomspace(0.5, 0.01, 20))
        mu = np.append(np.geomspace(lowest, ceiling / 2, 25), near)
        label += f", ceiling {ceiling:.3g}"
        panel.plot(mu, _decibels(function(mu)), dashes, color=colour, linewidth=1, label=label)
        panel.axvline(ceiling, color=colour, linestyle=":", linewidth=1)
    quarter = max(run.steps // 4, 1)
    last = run.table[0, :, -quarter:].mean(axis=1)
    before = run.table[0, :, -2 * quarter :].mean(axis=1)
    settled = (abs(before / last - 1) < 0.05) & (run.steps >= 40)
    if recursion:
        settled &= abs(last / [recursion.limit(mu) for mu in used] - 1) < 0.25
    else:  # a curve is also level if the step is too small to move it
        settled &= abs(np.log(last / run.table[0, :, 0])) > math.log(2)
    kinds = (settled, "tab:blue", "simulated"), (~settled, "none", "not yet settled")
    for mask, face, label in kinds:
        if (mask := mask & np.isfinite(_decibels(last))).any():
            points = used[mask], _decibels(last[mask])
            panel.plot(*points, "o", color="tab:blue", markerfacecolor=face, label=label)
    if one_pass:
        _passes_in_order(panel, one_pass, lowest, max([*used, *(c.ceiling for c in curves)]))
    panel.set_xscale("log")
    panel.set_xlabel(f"step-size {model.step_name}", parse_math=False)
    panel.set_title("Steady state")


def _passes_in_order(panel: Any, one_pass: Averages, lowest: float, highest: float) -> None:
    """A time series may blow up at a far smaller step than the same rows drawn independently."""
    model, steps = one_pass.model, min(one_pass.steps, MAX_POINTS // 100)
    mu = np.geomspace(lowest, highest, 100)
    errors = Sampler(1, one_pass.seed).run(model, mu, steps).table[0]
    ends = _decibels(errors[:, -max(steps // 4, 1) :].mean(axis=1))
    label = f"end of one pass over {steps:,} rows in file order"
    start = model.initial_error
    usual = max(start, np.median(errors.max(axis=1)[:10]))
    for k in np.flatnonzero(~(errors.max(axis=1) < 1e4 * usual))[:1]:
        label += f",\nwhich blows up at {mu[k]:.2g}"
        panel.axvline(mu[k], color=IN_ORDER, linestyle=":", linewidth=1)
    top = max(panel.get_ylim()[1], _decibels(usual) + 20)
    panel.plot(mu, np.minimum(ends, top + 10), ":", color=IN_ORDER, linewidth=1.5, label=label)
    panel.set_ylim(top=top)
