"""Holding bounds against a recursion: exactly where possible, and else within one error budget."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric import inputs
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.ensemble import Sampler, check_job
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.engine.run import Run
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.verdicts.bounds import Bound, Comparison, for_json
from sgaproof.numeric.verdicts.checks import UNTESTED, CurveCheck, LimitCheck
from sgaproof.numeric.verdicts.estimates import LIMITS, Estimates

if TYPE_CHECKING:
    from sgaproof.screen import Screen


class Comparisons(list[Comparison]):
    """One verdict for each bound and step-size; `run` is the simulation behind them."""

    run: Run
    advice: str = ""  # how long a run with the default step needs, if it is too short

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

    def notes(self) -> list[str]:
        """What a reader of the verdicts has to know of the run."""
        return [*self.run._failures(), *self.run._notes_on_rows(), *filter(None, [self.advice])]

    def __repr__(self) -> str:
        several = len({one.mu for one in self}) > 1
        lines = [f"mu = {one.mu}  " * several + repr(replace(one, rows="")) for one in self]
        return "\n".join(lines + self.notes())

    def _repr_markdown_(self) -> str:
        from sgaproof.language import escape_markdown

        rows = [("bound", "mu", "status", "slack", ""), (":--", "--:", ":--", "--:", ":--")]
        for one in self:
            slack = "" if one.slack is None else f"{one.slack:.4g}"
            where = one.reason or one.grounds
            rows.append((one.label, one.mu, one.status.replace("_", " "), slack, where))
        table = "\n".join(f"| {' | '.join(map(escape_markdown, row))} |" for row in rows)
        return "\n\n".join([table, *map(escape_markdown, self.notes())])

    def to_dicts(self) -> Iterator[dict[str, Any]]:
        """Each verdict as plain data for JSON, with the run's end and any pass in file order."""
        ends, one_pass = self.run._ends(), self.run.in_order
        passes = {mu: course for mu, course, _ in self.run._passes()}
        for mu, end in one_pass._ends().items() if one_pass else ():
            passes[mu] = for_json(passes[mu] | {"excess": end["excess"]})
        for one in self:
            more = {
                "end": for_json(ends[one.mu]),
                "in_order": passes.get(one.mu),
                "advice": self.advice,
            }
            yield one.to_dict() | {key: value for key, value in more.items() if value}

    def screen(self, width: int | None = None) -> "Screen":
        from sgaproof.screen import Screen, verdict

        run, screen = self.run, Screen(width)
        screen.add((run.model.name, "bold"), body=f": {run._extent}")
        if run.model.columns:
            screen.add(body=run.model.columns, style="dim")
        numbers = (f"{name} = {x:.4g}" for name, x in run.model.constants.items() if not np.ndim(x))
        screen.add(body="; ".join(numbers), style="dim")
        ends = run._ends()
        column = max((len(comparison.label) for comparison in self), default=0)
        digits = max([6, *(len(f"{one.slack:.4g}") for one in self if one.slack is not None)])
        for mu, group in groupby(self, lambda comparison: comparison.mu):
            screen.heading(f"mu = {mu}")
            screen.add("  ", body=f"at the last step: {_levels(run.model, ends[mu])}")
            verdicts = list(group)
            reasons = {(one.status, one.reason) for one in verdicts}
            if verdicts[1:] and reasons == {("not_applicable", verdicts[0].reason)}:
                screen.add(
                    "  each bound  ", verdict("not_applicable"), "  ", body=verdicts[0].reason
                )
                continue
            for one in verdicts:
                head = f"  {one.label:{column}}  ", verdict(one.status, 10), "  "
                if one.reason:
                    screen.add(*head, body=one.reason)
                else:
                    screen.add(*head, f"slack {one.slack:<{digits}.4g} ", body=one.grounds)
        screen.gap()
        for note in self.notes():
            screen.add(body=note, style="bold red" if note in run._failures() else "")
        screen.add(body="Slack is the bound over the moment, where that is least.", style="dim")
        return screen


def _levels(model: Model, end: dict[str, float]) -> str:
    """Such as "MSD 0.0001 (-40.0 dB), EMSE 0.001 (-30.0 dB)"."""
    found = []
    for name, key in (model.error_name, "m2"), (model.excess_name, "excess"):
        if (level := end.get(key)) is not None:
            decibels = f" ({10 * math.log10(level):.1f} dB)" if 0 < level < math.inf else ""
            short = re.sub(r"^([A-Z]+), .*", r"\1", name)
            found.append(f"{short} {level:.4g}{decibels}")
    return ", ".join(found)


def compare(
    model: Model,
    mu: schedules.StepSizes,
    bounds: Sequence[Bound] | Callable[[schedules.Schedule, int], Sequence[Bound]],
    runs: int = 10_000,
    steps: int | None = None,
    seed: int = 0,
    workers: int = 1,
    *,
    executor: Executor | None = None,
    false_alarm: float = 1e-6,
) -> Comparisons:
    """Hold `bounds` of your own against a `model`, at every step that they cover.

    They are a list of `Bound`, or a function of the schedule and `steps` that returns one. If all
    hold, the chance of any "violated" is at most `false_alarm`, which also covers a false
    "confirmed". `mu`, `runs`, `steps`, `seed`, `workers` and `executor` are as for `simulate`.

    >>> sga.compare(sga.Quadratic(H=1, w_o=1, sigma_s=0), 0.5, [sga.Bound("mine", [0.2])], steps=1)
    mine: violated, slack 0.8 (exact, step 1)
    """
    _, steps, each = check_job(model, mu, runs, steps)
    if not 0 < inputs.nonnegative("false_alarm", false_alarm) < 1:
        raise InputError(f"false_alarm must lie between 0 and 1, not {false_alarm}")
    given: list[Any] = [bounds(one, steps) if callable(bounds) else bounds for one in each]
    claims = [list(own) if np.iterable(own) else [own] for own in given]
    if not all(isinstance(bound, Bound) for own in claims for bound in own):
        raise InputError('the bounds must be a list, such as [Bound("mine", values)]')
    sampler = Sampler(runs, seed, workers, executor)
    along = [Estimates(sampler, model, schedule, steps) for schedule in each]
    with np.errstate(all="ignore"):
        checks = [
            [check for bound in own if not bound.outside for check in _checks(bound, estimates)]
            for estimates, own in zip(along, claims, strict=True)
        ]
        points = sum(len(check.sampled) for own in checks for check in own)
        risk = float(false_alarm) / max(LIMITS * points, 1)
        results = Comparisons()
        results.run = Run(sampler, model, mu, steps)
        for variant, estimates in enumerate(along):
            estimates.sample = results.run, variant
            found = [check.verdict(risk) for check in checks[variant]]
            for label in dict.fromkeys(bound.label for bound in claims[variant]):
                named = [bound for bound in claims[variant] if bound.label == label]
                outside = [bound.outside for bound in named if bound.outside]
                worst = _worst(label, [one for one in found if one.label == label], outside)
                worst = named[0].review(worst) if named[0].review else worst
                step = schedules.describe(estimates.mu)
                results.append(replace(worst, mu=step, rows=model.rows, model=model.name))
    return results


def _checks(bound: Bound, along: Estimates) -> list[CurveCheck | LimitCheck]:
    """The bound's curve and its limit, as far as it claims either."""
    values, limit = _numbers(bound, along.steps)
    estimates = along
    if bound.model is not None or bound.mu is not None:
        mu = along.mu if bound.mu is None else schedules.schedules(bound.mu)[0]
        model = bound.model or along.model
        estimates = Estimates(along.sampler, model, mu, len(values) or along.steps)
    estimates = estimates.of_excess if bound.excess else estimates
    if bound.observed is None and len(values) > estimates.steps:
        raise InputError(
            f"the bound {bound.label} covers {len(values)} steps, but {along.steps} are run; "
            "its first value is for the moment after one update"
        )
    curves = [CurveCheck(bound, estimates, values)] if (values < math.inf).any() else []
    return [*curves, LimitCheck(bound, estimates, limit)] if limit < math.inf else [*curves]


def _numbers(bound: Bound, steps: int) -> tuple[Array, float]:
    """The values at each step, and the limit, which is infinite if there is none."""
    subject = f"the bound {bound.label}"
    try:
        values = np.asarray(bound.values)
        values = values.astype(float, casting="unsafe" if values.dtype == object else "same_kind")
        limit = math.inf if bound.limit is None else float(bound.limit)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{subject} needs real numbers for its values and its limit") from None
    if bound.order not in (2, 4) or values.ndim > 1:
        raise InputError(f"{subject} needs the order 2 or 4, and a flat list of numbers")
    if bound.excess and bound.order != 2:
        raise InputError(f"{subject} is on the excess risk, which has no order")
    if bound.around is not None:
        inputs.nonnegative(f"`around` of {subject}", bound.around)
        if bound.limit is None:
            raise InputError(f"{subject} needs a limit, for the distance from `around`")
    values = values if values.ndim else np.full(steps, values)
    for k in np.flatnonzero(~(values > -math.inf))[:1]:
        raise InputError(f"{subject} is {values[k]} at step {k + 1}")
    if not limit > -math.inf:
        raise InputError(f"{subject} has the limit {limit}")
    return values, limit


def _worst(label: str, found: list[Comparison], outside: list[str]) -> Comparison:
    """The weakest status, with the least slack among the comparisons that could decide it."""
    tested = [one for one in found if one.reason != UNTESTED]
    if not tested:
        reasons = *outside, *(one.reason for one in found), "it claims nothing within these steps"
        return Comparison(label, "not_applicable", reason=reasons[0])
    order = "violated", "not_applicable", "consistent", "confirmed"
    status = min((one.status for one in tested), key=order.index)
    same = [one for one in tested if one.status == status]
    worst = min(same, key=lambda one: math.inf if one.slack is None else one.slack)
    if status in ("violated", "not_applicable"):
        return worst
    if any(one.basis == "sampled" for one in tested):
        worst = replace(worst, basis="sampled")
    if len(tested) < len(found):
        scope = "; ".join(filter(None, [worst.scope, "the limit is not tested"]))
        worst = replace(worst, status="consistent", scope=scope)
    return worst
