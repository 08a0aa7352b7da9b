"""Bounds held against a model, as JSON and as a table."""

from __future__ import annotations

from dataclasses import asdict
from itertools import groupby
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

from sgaproof.screen import Screen, verdict

if TYPE_CHECKING:
    from sgaproof.numeric.verdicts import Comparison, Comparisons


class Trial(NamedTuple):
    """A bound held against one model."""

    model: str
    comparison: Comparison

    def to_dict(self) -> dict[str, Any]:
        data = asdict(self.comparison) | {"model": self.model}
        # JSON has no infinity.
        return {k: None if isinstance(v, float) and not isfinite(v) else v for k, v in data.items()}


def screen(comparisons: Comparisons, width: int | None = None) -> Screen:
    run, screen = comparisons.run, Screen(width)
    screen.add((run.model.name, "bold"), body=f": {run.runs:,} runs of {run.steps:,} steps")
    constants = (f"{name} = {value:.4g}" for name, value in run.model.constants.items())
    screen.add(body="; ".join(constants), style="dim")
    column = max((len(comparison.label) for comparison in comparisons), default=0)
    for mu, group in groupby(comparisons, lambda comparison: comparison.mu):
        screen.heading(f"mu = {mu}")
        for one in group:
            head = f"  {one.label:{column}}  ", verdict(one.status, 10), "  "
            if one.reason:
                screen.add(*head, body=one.reason)
            else:
                screen.add(*head, f"slack {one.slack:<6.4g} ", body=f"{one.basis}, {one.place}")
    screen.gap()
    for divergence in run.divergences():
        screen.add(body=divergence, style="bold red")
    screen.add(body="Slack is the bound over the moment, where that is least.", style="dim")
    return screen
