"""Holding bounds against a recursion: exactly where possible, and else within one error budget."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric import engine, inputs, schedules
from sgaproof.numeric.confidence import LIMITS, Tally
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.models.base import Model
from sgaproof.numeric.run import Run

Status = Literal["violated", "consistent", "confirmed", "not_applicable"]
STATUSES: tuple[Status, ...] = ("violated", "consistent", "confirmed", "not_applicable")

ROUNDING = 1e-9  # the relative excess that double precision may show where a bound is attained
HUGE = 1e250  # a run can overflow under a bound this large, so from there on it claims nothing
MARKS = 12  # steps at which a sampled curve is compared


@dataclass(frozen=True, eq=False)
class Bound:
    """A claim about E|error|^order. Several with one label are judged together.

    `values` bounds the moment after 1, 2, ... updates; an infinite entry claims nothing. `limit`
    bounds its steady state, or under steps tau/(i+1) the limit of i times the moment; `values` is
    then the form that holds at finite times, and serves where the limit is not known exactly.
    `model` and `mu` replace those of the call, as for a one-step inequality at a fixed state.
    """

    label: str
    values: Any = ()
    order: int = 2
    limit: float | None = None
    model: Model | None = None
    mu: schedules.Schedule | None = None
    observed: Any = None  # what `values` bound, if it is known beforehand and is no moment
    place: str = ""  # where the comparison is made, if not along the run
    outside: str = ""  # the hypothesis that fails, if any


@dataclass(frozen=True)
class Comparison:
    """The verdict on one bound.

    `slack` is `bound / observed` at the `place` where that is least, or where it is violated: 1
    for a bound that is attained, and None for one that does not apply. `final_slack` is the same
    ratio at the last step of a curve. `basis` is "exact" or "sampled". `reason` names the
    hypothesis that fails, or the step at which a run diverged.
    """

    label: str
    status: Status
    slack: float | None = None
    bound: float | None = None
    observed: float | None = None
    basis: str | None = None
    place: str = ""
    reason: str = ""
    mu: str = ""
    final_slack: float | None = None

    def __repr__(self) -> str:
        head = f"{self.label}: {self.status}"
        if self.reason or self.slack is None:
            return f"{head}, {self.reason}"
        end = "" if self.final_slack is None else f", {self.final_slack:.4g} at the end"
        return f"{head}, slack {self.slack:.4g} ({self.basis}, {self.place}){end}"


class Comparisons(list[Comparison]):
    """One verdict for each bound and step-size; `run` is the simulation behind them."""

    run: Run

    def __getitem__(self, key: Any) -> Any:
        """By position, or by label."""
        if isinstance(key, float):
            raise InputError(f'a label is text, such as "3.90"; got the number {key}')
        if not isinstance(key, str):
            return super().__getitem__(key)
        found = [one for one in self if one.label == key]
        if not found:
            raise KeyError(f"no bound {key}; there are {', '.join(one.label for one in self)}")
        return found[0] if len(found) == 1 else found

    def __repr__(self) -> str:
        several = len({one.mu for one in self}) > 1
        lines = [f"mu = {one.mu}  {one}" if several else repr(one) for one in self]
        return "\n".join(lines + self.run.divergences())

    def _repr_markdown_(self) -> str:
        from sgaproof.language import escape_markdown

        rows = [("bound", "mu", "status", "slack", ""), (":--", "--:", ":--", "--:", ":--")]
        for one in self:
            slack = "" if one.slack is None else f"{one.slack:.4g}"
            where = one.reason or f"{one.basis}, {one.place}"
            rows.append((one.label, one.mu, one.status.replace("_", " "), slack, where))
        table = "\n".join(f"| {' | '.join(map(escape_markdown, row))} |" for row in rows)
        return "\n\n".join([table, *map(escape_markdown, self.run.divergences())])


@dataclass
class _Trial:
    """One bound on its way to a verdict."""

    bound: Bound
    model: Model
    mu: schedules.Schedule
    values: Array
    exact: Array = field(default_factory=lambda: np.zeros(0))
    limit: float | None = None
    marks: Array = field(default_factory=lambda: np.zeros(0, int))  # the steps left to sampling
    tally: Tally | None = None

    def prepare(
        self, exact_moments: Callable[[Model, schedules.Schedule, int, int], Array]
    ) -> None:
        order = self.bound.order
        if self.bound.limit is not None and (recursion := self.model.recursion(order)):
            if isinstance(self.mu, schedules.Harmonic):
                self.limit = recursion.harmonic_limit(self.mu.tau)
            elif not callable(self.mu):
                self.limit = recursion.limit(self.mu)
        if self.limit is not None or not len(self.values):
            return
        if self.bound.observed is not None:
            self.exact = inputs.vector("observed", self.bound.observed, len(self.values))
            return
        self.exact = exact_moments(self.model, self.mu, len(self.values), order)
        claimed = np.flatnonzero(np.isfinite(self.values))
        claimed = claimed[claimed >= len(self.exact)]
        if len(claimed):
            spread = np.geomspace(1, len(claimed), 1 if self.bound.limit is not None else MARKS)
            picks = np.round(spread).astype(int) - 1 if len(spread) > 1 else [-1]
            self.marks = np.unique(claimed[picks])
            reach = self.model.reach(schedules.values(self.mu, len(self.values)))
            self.tally = Tally(self.values[self.marks], reach[self.marks] ** order)

    def verdicts(self, run: Run | None, variant: int, risk: float) -> list[Comparison]:
        order, found = self.bound.order, []
        if self.limit is not None:
            place = "i times the moment, in the limit" if callable(self.mu) else "steady state"
            seen, bound = np.array([self.limit]), np.array([self.bound.limit])
            found.append(self._judge(bound, seen, seen, seen, "exact", [place]))
        elif self.bound.limit is not None and not self.tally and not len(self.exact):
            reason = "the limit is not known exactly, and sampling cannot test it"
            found.append(Comparison(self.bound.label, "not_applicable", reason=reason))
        steps = np.flatnonzero(np.isfinite(self.values[: len(self.exact)]))
        if len(steps):
            # A step's rounding is relative to the moment before it, which may be far larger.
            before = np.append(
                self.model.squared_error(self.model.state) ** (order / 2), self.exact
            )
            seen, least = (
                self.exact[steps],
                self.exact[steps] - 1e-13 * np.nan_to_num(before[steps]),
            )
            found.append(self._judge(self.values[steps], seen, least, least, "exact", steps))
        if self.tally and run:
            seen = run.table[order // 2 - 1, variant, self.marks]
            lower, upper = self.tally.limits(risk)
            found.append(
                self._judge(self.values[self.marks], seen, lower, upper, "sampled", self.marks)
            )
        if self.bound.limit is not None and self.limit is None:
            # Finite times can refute a limit's finite-time form, but cannot confirm the limit.
            found = [one for one in found if one.status == "violated"] or found[-1:]
            found = [
                replace(one, status="consistent") if one.status == "confirmed" else one
                for one in found
            ]
        return found

    def _judge(
        self, bound: Array, seen: Array, lower: Array, upper: Array, basis: str, places: Any
    ) -> Comparison:
        allowed = bound + ROUNDING * abs(bound)
        broken = lower > allowed
        status: Status = (
            "violated"
            if broken.any()
            else "confirmed"
            if (upper <= allowed).all()
            else "consistent"
        )
        slack = np.where(bound == seen, 1.0, bound / seen)
        candidates = np.flatnonzero(broken) if broken.any() else np.arange(len(slack))
        k = candidates[slack[candidates].argmin()]
        place = self.bound.place or (
            places[k] if isinstance(places[k], str) else f"step {places[k] + 1}"
        )
        numbers = float(slack[k]), float(bound[k]), float(seen[k])
        final = float(slack[-1]) if len(slack) > 1 else None
        return Comparison(self.bound.label, status, *numbers, basis, place, final_slack=final)


def compare(
    model: Model,
    mu: schedules.StepSizes,
    bounds: Sequence[Bound] | Callable[[schedules.Schedule, int], Sequence[Bound]],
    runs: int = 10_000,
    steps: int = 2_000,
    seed: int = 0,
    workers: int = 1,
    *,
    executor: Executor | None = None,
    false_alarm: float = 1e-6,
) -> Comparisons:
    """Judge bounds that are given as numbers, or by a function of the schedule and `steps`.

    If every bound holds, the chance that sampling calls any of them violated is at most
    `false_alarm`; the same budget covers a false "confirmed".
    """
    runs, steps, each = engine.check_job(model, mu, runs, steps)
    if not 0 < inputs.nonnegative("false_alarm", false_alarm) < 1:
        raise InputError(f"false_alarm must lie between 0 and 1, not {false_alarm}")
    claims = [bounds(schedule, steps) if callable(bounds) else bounds for schedule in each]
    trials = [
        [_trial(bound, model, schedule, steps) for bound in own if not bound.outside]
        for schedule, own in zip(each, claims, strict=True)
    ]
    known: dict[tuple[int, ...], Array] = {}

    def exact_moments(model: Model, mu: schedules.Schedule, steps: int, order: int) -> Array:
        if (key := (id(model), id(mu), steps, order)) not in known:
            known[key] = model.exact_moments(mu, steps, order)
        return known[key]

    def sample(model: Model, mu: Any, steps: int, watched: list[tuple[int, _Trial]]) -> Run:
        marks = sorted({int(mark) for _, trial in watched for mark in trial.marks})

        def watch(squared: Array) -> None:
            for variant, trial in watched:
                if trial.tally:
                    rows = squared[np.searchsorted(marks, trial.marks), variant]
                    trial.tally.add(rows ** (trial.bound.order // 2))

        return engine.ensemble(model, mu, runs, steps, seed, workers, executor, tuple(marks), watch)

    with np.errstate(all="ignore"):
        everything = [(variant, trial) for variant, own in enumerate(trials) for trial in own]
        for _, trial in everything:
            trial.prepare(exact_moments)
        risk = float(false_alarm) / max(
            LIMITS * sum(len(trial.marks) for _, trial in everything), 1
        )
        along = [(k, t) for k, t in everything if t.bound.model is None and t.bound.mu is None]
        results = Comparisons()
        results.run = sample(model, mu, steps, along)
        for variant, schedule in enumerate(each):
            found = [
                Comparison(b.label, "not_applicable", reason=b.outside)
                for b in claims[variant]
                if b.outside
            ]
            for trial in trials[variant]:
                run, column = results.run, variant
                if trial.bound.model is not None or trial.bound.mu is not None:
                    column = 0
                    run = trial.tally and sample(
                        trial.model, trial.mu, len(trial.values), [(0, trial)]
                    )  # type: ignore[assignment]
                found += trial.verdicts(run, column, risk) + _divergence(trial, run, column)
            for label in dict.fromkeys(bound.label for bound in claims[variant]):
                worst = _worst(label, [one for one in found if one.label == label])
                results.append(replace(worst, mu=schedules.describe(schedule)))
    return results


def _trial(bound: Bound, model: Model, mu: schedules.Schedule, steps: int) -> _Trial:
    values = np.array(bound.values, dtype=float, ndmin=1)
    if (
        bound.order not in (2, 4)
        or values.ndim > 1
        or np.isnan(values).any()
        or bound.limit != bound.limit
    ):
        raise InputError(
            f"the bound {bound.label} needs the order 2 or 4, and a flat list of numbers"
        )
    own_mu = mu if bound.mu is None else schedules.schedules(bound.mu)[0]
    along = bound.model is None and bound.mu is None
    if along and bound.observed is None and len(values) > steps:
        raise InputError(f"the bound {bound.label} covers {len(values)} steps, but {steps} are run")
    values[np.logical_or.accumulate((values > HUGE) & (values < math.inf))] = math.inf
    model = bound.model or model
    # Each step may round a state by a few units in its last place, and tiny moments underflow.
    blur = 1e-15 * np.linalg.norm(model.centre) * np.arange(1, len(values) + 1)
    root = np.where(np.isfinite(values), abs(values), 0) ** (1 / bound.order)
    values += (root + blur) ** bound.order - root**bound.order + 1e-300
    return _Trial(bound, model, own_mu, values)


def _divergence(trial: _Trial, run: Run | None, variant: int) -> list[Comparison]:
    """A finite bound cannot hold for a run that has overflowed."""
    step = run and trial.bound.observed is None and run.lost_at[variant]
    settles = trial.bound.limit is not None and not callable(trial.mu)
    if not step or not (settles or np.isfinite(trial.values[step - 1 : step]).any()):
        return []
    lost = f"step {step}", f"a run diverged at step {step}"
    return [Comparison(trial.bound.label, "violated", 0.0, None, math.inf, "sampled", *lost)]


def _worst(label: str, found: list[Comparison]) -> Comparison:
    """The weakest status, with the least slack among the comparisons that could decide it."""
    if not found:
        return Comparison(label, "not_applicable", reason="it claims nothing within these steps")
    status = min((one.status for one in found), key=STATUSES.index)
    same = [one for one in found if one.status == status]
    return min(same, key=lambda one: math.inf if one.slack is None else one.slack)
