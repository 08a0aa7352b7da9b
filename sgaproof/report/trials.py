"""Bounds held against a model, as JSON and as a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

from sgaproof.screen import Screen, verdict

if TYPE_CHECKING:
    from sgaproof.numeric.engine.run import Run
    from sgaproof.numeric.verdicts.comparisons import Comparison, Comparisons


class Trial(NamedTuple):
    """A bound held against one model."""

    model: str
    comparison: Comparison

    def to_dict(self) -> dict[str, Any]:
        return _finite(asdict(self.comparison) | {"model": self.model})


def _finite(data: dict[str, Any]) -> dict[str, Any]:
    """JSON has no infinity."""
    return {k: None if isinstance(v, float) and not isfinite(v) else v for k, v in data.items()}


def lines(comparisons: Comparisons) -> Iterator[dict[str, Any]]:
    """A line of JSON for each verdict. On data it also holds the pass in file order."""
    run = comparisons.run
    passes = _passes(run.in_order) if run.in_order else {}
    for one in comparisons:
        more = {"in_order": passes.get(one.mu), "advice": comparisons.advice}
        yield Trial(run.model.name, one).to_dict() | {k: v for k, v in more.items() if v}


def _passes(run: Run) -> dict[str, dict[str, Any]]:
    from sgaproof.numeric.engine.schedules import describe

    start = run.model.squared_error(run.model.state)
    return {
        describe(schedule): _finite(
            {"steps": run.steps, "start": start, "peak": max(start, m2.max()), "end": m2[-1]}
            | {"diverged_at": failure and failure.step}
        )
        for schedule, m2, failure in zip(run.schedules, run.table[0], run.failed, strict=True)
    }


def screen(comparisons: Comparisons, width: int | None = None) -> Screen:
    run, screen = comparisons.run, Screen(width)
    screen.add((run.model.name, "bold"), body=f": {run.extent}")
    if run.model.columns:
        screen.add(body=run.model.columns, style="dim")
    constants = (f"{name} = {value:.4g}" for name, value in run.model.constants.items())
    screen.add(body="; ".join(constants), style="dim")
    column = max((len(comparison.label) for comparison in comparisons), default=0)
    digits = max([6, *(len(f"{one.slack:.4g}") for one in comparisons if one.slack is not None)])
    for mu, group in groupby(comparisons, lambda comparison: comparison.mu):
        screen.heading(f"mu = {mu}")
        for one in group:
            head = f"  {one.label:{column}}  ", verdict(one.status, 10), "  "
            if one.reason:
                screen.add(*head, body=one.reason)
            else:
                screen.add(*head, f"slack {one.slack:<{digits}.4g} ", body=one.grounds)
    screen.gap()
    for note in comparisons.notes():
        screen.add(body=note, style="bold red" if note in run.failures() else "")
    screen.add(body="Slack is the bound over the moment, where that is least.", style="dim")
    return screen
