"""The ways in which a derived result becomes a bound on one model under one schedule."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from sgaproof.numeric.engine import exact, schedules
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.formulas import formula
from sgaproof.numeric.verdicts.comparisons import Bound
from sgaproof.numeric.verdicts.settling import Settling

# Computed constants are eased past their rounding, which a step near a ceiling would magnify.
_EASED = dict.fromkeys(("delta", "beta", "beta_4"), 1 + 1e-14) | {"nu": 1 - 1e-14}
_HALVED = ("nu", "delta", "beta", "beta_4")


class Claims:
    needs: tuple[str, ...] = ("nu", "delta", "beta", "sigma_s")

    def __init__(self, model: Model, schedule: schedules.Schedule, steps: int) -> None:
        self.model, self.schedule = model, schedule
        self.mu, self.index = schedules.values(schedule, steps), np.arange(steps)
        self.start = model.squared_error(model.state)

    def values(self, label: str) -> dict[str, Any]:
        """The constants for a result. A real result applies to the real form of a complex model."""
        values = {name: x * _EASED.get(name, 1) for name, x in self.model.constants.items()}
        if not formula(label).is_complex:
            values |= {name: values[name] / values["h"] for name in _HALVED if name in values}
        if isinstance(self.schedule, schedules.Harmonic):
            values["tau"] = self.schedule.tau
        return values

    def outside(self, label: str, i: int | None = None) -> str:
        """The hypothesis that fails at step i, or else at the largest step."""
        i = int(self.mu.argmax()) if i is None else i
        return formula(label).outside(**self.values(label), mu=self.mu[i], i=i, t=i)

    def refusal(self) -> str:
        """What keeps the model from every result of its kind, if anything does."""
        if self.model.length:
            return "it assumes independent rows, and these are in file order"
        if not all(map(math.isfinite, [*self.model.constants.values(), self.start * self.start])):
            return "the fourth powers of the model's numbers overflow; rescale it"
        missing = [name for name in self.needs if name not in self.model.constants]
        return f"the model does not state {', '.join(missing)}" if missing else ""

    def at(self, label: str, slope_in: str = "", **values: Any) -> Any:
        return formula(label)(slope_in, **{**self.values(label), **values})

    @cached_property
    def states(self) -> dict[str, Model]:
        """The model at the target, at the start, and near and far where bounds may be tight."""
        model = self.model
        noise = model.constants.get("sigma_s") or model.constants.get("A", 0) ** 0.5 or 1
        radii = noise * math.sqrt(self.mu.max()), 100 * (math.sqrt(self.start) or noise)
        states = {"the target": model.centre, "the start": model.state}
        for k, way in enumerate(model.directions(), start=1):
            states |= {f"{r:.3g} away in direction {k}": model.centre + r * way for r in radii}
        return {place: model.started_at(state) for place, state in states.items()}

    def one_step(self, label: str, order: int = 2, i: int | None = None) -> list[Bound]:
        """A recursive inequality at fixed states, for step i or else the largest step."""
        i = int(self.mu.argmax()) if i is None else i
        if failed := self.outside(label, i) or ("" if self.mu[i] else "the step is zero"):
            return [Bound(label, outside=failed)]
        bounds = []
        for place, model in self.states.items():
            squared = model.squared_error(model.state)
            value = self.at(label, mu=self.mu[i], i=i, m2=squared, m4=squared * squared)
            where = f"one step from {place}"
            bounds.append(Bound(label, [value], order, model=model, mu=self.mu[i], place=where))
        return bounds

    def recursion(self, label: str) -> list[Bound]:
        """A recursive inequality of the second moment, both at fixed states and unrolled."""
        return self.one_step(label) + self.unrolled(label, label)

    def late_step(self, label: str) -> list[Bound]:
        """An inequality for small steps alone, at the last step of the run."""
        return self.one_step(label, i=len(self.mu) - 1)

    def curve(self, label: str) -> list[Bound]:
        """A bound in terms of the index and the starting error."""
        if failed := self.outside(label):
            return [Bound(label, outside=failed)]
        return [Bound(label, self.at(label, mu=self.mu, i=self.index, m2=self.start))]

    def unrolled(self, label: str, *recursions: str) -> list[Bound]:
        """The recursion of the second moment, or those of both, run from the start."""
        if failed := self.outside(recursions[-1]):
            return [Bound(label, outside=failed)]
        return [Bound(label, self.unroll(recursions), 2 * len(recursions))]

    def limit(self, label: str, *recursions: str) -> list[Bound]:
        """A bound on the steady state, or on i times the moment under harmonic steps."""
        if failed := self.outside(label):
            return [Bound(label, outside=failed)]
        limit = formula(label).exact(**self.values(label), mu=self.mu[0], i=0, t=0)
        settling = self.settling(*recursions)
        return [Bound(label, order=2 * len(recursions), limit=limit, settling=settling)]

    def settling(self, *recursions: str) -> Settling:
        """How a run approaches its limit, by the recursion of one moment or those of both."""
        rates = [
            self.coefficients(label, moment, m2=0 * self.mu)[0]
            for label, moment in zip(recursions, ("m2", "m4"), strict=False)
        ]
        decay = None
        if isinstance(self.schedule, schedules.Harmonic):
            decay = 2 * self.schedule.tau * self.model.constants["nu"] / self.model.h - 1
        return Settling(rates, self.start, self.unroll(recursions)[-1], self.low_level, decay)

    def steps_to_settle(self) -> float:
        """Under a constant step that the bounds cover. Without noise, until the error is tiny."""
        settling = Settling([self.contraction()], self.start, math.inf, self.low_level)
        return settling.steps_needed(self.low_level or 1e-12 * self.start or 1)

    def contraction(self) -> Array:
        return np.asarray(self.coefficients("3.37" if self.model.h == 1 else "3.141", "m2")[0])

    @cached_property
    def low_level(self) -> float:
        """The second moment at which the last step-size would settle, or a low estimate of it."""
        model, mu = self.model, self.mu[-1]
        if (level := model.steady_state(mu)) is not None and level < math.inf:
            return level / (2 if callable(self.schedule) else 1)
        # The noise of one step at the target, as it builds up along the steepest direction.
        stated = mu**2 * (model.constants.get("sigma_s", 0) ** 2 or model.constants.get("A", 0))
        noise = min([stated, *model.started_at(model.centre).exact_moments(mu, 1)])
        return float(noise / (4 * mu * model.constants.get("delta", 2)))

    def printed_rate(self, label: str) -> list[Bound]:
        """(3.111). Its slow regimes have no constant, so the recursion behind them stands in."""
        if not self.outside(label) or self.outside("3.100"):
            return self.limit(label, "3.100")
        late = bisect_left(self.index, True, key=lambda i: not self.outside("3.112", int(i)))
        early, later = self.coefficients("3.100", "m2"), self.coefficients("3.112", "m2")
        rates, added = np.where(self.index < late, early, later)
        return [Bound(label, exact.unroll(rates, added, self.start), place="its recursion (3.112)")]

    def sharper_rate(self, label: str) -> list[Bound]:
        """The rate of the regime in force, if it is this one."""
        values, regime = self.values("sharper-c"), "sharper-c"
        if self.outside(regime):  # a tau within rounding of the threshold counts as on it
            below = formula(regime).outside(**values | {"tau": values["tau"] * (1 + 1e-12)})
            regime += "-slow" if below else "-critical"
        if regime != label:
            return []
        if label == "sharper-c":
            return self.limit(label, "3.100")
        return [replace(*self.unrolled(label, "3.100"), place="its recursion (3.100)")]

    def coefficients(self, label: str, moment: str, **before: Array) -> Array:
        values: dict[str, Any] = {"mu": self.mu, "i": self.index, **before, moment: 0}
        parts = self.at(label, moment, **values), self.at(label, **values), self.mu
        return np.array(np.broadcast_arrays(*parts)[:2])

    def unroll(self, recursions: Sequence[str]) -> Array:
        rates, added = self.coefficients(recursions[0], "m2")
        path = exact.unroll(rates, added, self.start)
        if len(recursions) == 2:
            rates, added = self.coefficients(
                recursions[1], "m4", m2=np.append(self.start, path[:-1])
            )
            path = exact.unroll(rates, added, self.start * self.start)
        return path
