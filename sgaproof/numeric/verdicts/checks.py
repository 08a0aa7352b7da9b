"""The verdict on one bound: on its values at each step, or on its limit.

An exact moment decides a step by itself. A sampled one decides it only through a confidence limit,
and where a bound and a moment differ by less than rounding, the step decides nothing.
"""

import math
from dataclasses import replace

import numpy as np

from sgaproof.numeric import inputs
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.ensemble import HUGE
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.verdicts.bounds import SHARE, Bound, Comparison, Settling, Status, in_words
from sgaproof.numeric.verdicts.estimates import Estimates, upper_limits

ROUNDING = 1e-9  # the relative excess that double precision may show where a bound is attained
RESOLUTION = 1e-6  # the share of a bound that rounding may hide, if it is to be confirmed
CLEARLY = 6  # standard errors by which a sample mean is clearly above a bound
MARKS = 2_048  # steps whose samples are looked at in one repeat of the runs

UNTESTED = "the limit is not known exactly, and sampling cannot test it"


def _no_verdict(bound: Bound, reason: str) -> Comparison:
    return Comparison(bound.label, "not_applicable", reason=reason)


def _diverged(bound: Bound, step: int) -> Comparison:
    lost = f"step {step}", f"a run diverged at step {step}"
    return Comparison(bound.label, "violated", 0.0, None, math.inf, "sampled", *lost, step=step)


def _ratio(bound: Array | float, moment: Array | float) -> Array:
    return np.where(bound == moment, 1.0, np.divide(bound, moment))


class CurveCheck:
    """A bound on the moment after 1, 2, ... updates. Each array has an entry for each of them."""

    def __init__(self, bound: Bound, estimates: Estimates, values: Array) -> None:
        self.bound, self.estimates, self.values = bound, estimates, values
        order, steps = bound.order, np.arange(len(values))
        self.rounding = estimates.rounding(values, order, steps + 1)
        self.start = np.float64(estimates.model.initial_error) ** (order / 2)
        if bound.observed is None:
            self.exact = estimates.exact(order, len(values))
            # An exact step's rounding is relative to the moment before it, which may be far larger.
            before = np.append(self.start, self.exact)[:-1]
            self.rounding[: len(before)] += 1e-13 * np.nan_to_num(before, posinf=0)
        else:
            self.exact = inputs.vector("observed", bound.observed, len(values))
        self.claimed = values < math.inf
        self.sampled = steps[self.claimed & (steps >= len(self.exact))]
        self.allowed = values + ROUNDING * abs(values) + self.rounding
        self.moments, self.errors = np.zeros(len(values)), np.zeros(len(values))
        self.moments[: len(self.exact)] = self.exact

    def verdict(self, risk: float) -> Comparison:
        if len(self.sampled):
            rest = slice(len(self.exact), len(self.values))
            means, errors = self.estimates.sampled(self.bound.order)
            self.moments[rest], self.errors[rest] = means[rest], errors[rest]
        known = np.logical_and.accumulate(np.isfinite(self.moments))
        compared = self.claimed & known
        excess = compared & (self.moments > self.allowed)
        surely = excess & ((np.arange(len(known)) < len(self.exact)) | (self.allowed < 0))
        if surely.any():
            return self._where_tightest("violated", surely)
        lost = None if known[self.claimed].all() else self._not_finite(int(known.argmin()))
        if lost and lost.status == "violated":
            return lost
        if (broken := self._refuted_by_samples(excess, risk)).any():
            return self._where_tightest("violated", broken)
        if lost:
            return lost
        if (clear := excess & (self.moments - CLEARLY * self.errors > self.allowed)).any():
            worst = self._where_tightest("consistent", clear)
            seen = f"the sample mean is {worst.observed:.4g} at step {worst.step}, above the bound"
            reason = f"{seen} {worst.bound:.4g}, but the runs are too few to decide"
            return _no_verdict(self.bound, reason)
        return self._without_violation(risk)

    def _not_finite(self, k: int) -> Comparison:
        """The verdict if, from the index k on, the moment overflows or is undefined."""
        model, mu, order = self.estimates.model, self.estimates.mu, self.bound.order
        if model._recursion(order) and self.start < HUGE:
            # A linear recursion overflows only by growing, and under a constant step it stays up.
            unstable = not callable(mu) and model.steady_state(mu, order) == math.inf
            past = np.zeros(len(self.values), bool)
            past[k : None if unstable else k + 1] = True
            if (past := past & (self.values < HUGE)).any():
                return self._where_tightest("violated", past)
        if not (failure := self.estimates.failure) or failure.step > k + 1:
            fault = "is undefined on a rare path" if np.isnan(self.moments[k]) else "overflows"
            return _no_verdict(self.bound, f"the moment {fault} at step {k + 1}")
        if self.values[failure.step - 1] < min(np.float64(failure.reached) ** (order / 2), HUGE):
            return _diverged(self.bound, failure.step)
        return _no_verdict(self.bound, f"a run {failure}")

    def _refuted_by_samples(self, excess: Array, risk: float) -> Array:
        """A lower limit lies well below the sample mean, so most steps need none to be drawn.

        `risk` is spent on every step all the same, so the samples may choose where to look.
        """
        gap = self.moments - self.allowed
        suspects = np.flatnonzero(excess & (gap > np.minimum(4 * self.errors, self.allowed / 2)))
        suspects = suspects[np.argsort(self.allowed[suspects] / self.moments[suspects])]
        broken = np.zeros(len(excess), bool)
        for marks in map(np.sort, np.split(suspects, range(16, len(suspects), MARKS))):
            if len(marks) and not broken.any():
                bounds = self.allowed[marks]
                lower = self.estimates.lower_limits(self.bound.order, marks, bounds, risk)
                broken[marks] = lower > bounds
        return broken

    def _without_violation(self, risk: float) -> Comparison:
        """Confirmed if each step is surely under the bound, by more than rounding could hide."""
        estimates, upper, sampled = self.estimates, self.moments.copy(), self.sampled
        if len(sampled):
            ceilings = estimates.model._reach(estimates.sizes)[sampled] ** self.bound.order
            sample = self.moments[sampled], self.errors[sampled]
            upper[sampled] = upper_limits(*sample, ceilings, estimates.sample[0].runs, risk)
        # A run that starts at its target and stays there has no rounding.
        at_rest = np.array_equal(estimates.model.state, estimates.model.centre) and not upper.any()
        rounding = 0 * self.rounding if at_rest else self.rounding
        blurred = self.claimed & (2 * rounding > RESOLUTION * self.values)
        blurred &= abs(self.moments - self.values) < rounding
        if not (resolved := self.claimed & ~blurred).any():
            where = self.bound.place or _span(blurred)
            reason = f"the bound and the moment differ by less than rounding ({where})"
            return Comparison(self.bound.label, "consistent", reason=reason)
        holds = (upper <= self.allowed)[resolved].all() and not blurred.any()
        found = self._where_tightest("confirmed" if holds else "consistent", resolved)
        scope = []
        if not self.bound.place and self.claimed.sum() < estimates.steps:
            scope.append(f"it covers {_span(self.claimed)}")
        if len(sampled) and self.claimed[: len(self.exact)].any():
            scope.append(f"exact to step {len(self.exact)}")
        if blurred.any():
            scope.append(f"rounding hides {_span(blurred)}")
        basis = "sampled" if len(sampled) else "exact"
        return replace(found, basis=basis, scope="; ".join(scope))

    def _where_tightest(self, status: Status, among: Array) -> Comparison:
        slack, steps = _ratio(self.values, self.moments), np.flatnonzero(among)
        k, last = int(steps[slack[steps].argmin()]), np.flatnonzero(self.claimed)[-1]
        ends = self.claimed.sum() > 1 and self.rounding[last] < self.moments[last] < math.inf
        return Comparison(
            *(self.bound.label, status),
            *(float(slack[k]), float(self.values[k]), float(self.moments[k])),
            basis="exact" if k < len(self.exact) else "sampled",
            place=self.bound.place or f"step {k + 1}",
            final_slack=float(slack[last]) if ends else None,
            step=None if self.bound.place else k + 1,
        )


def _span(among: Array) -> str:
    steps = np.flatnonzero(among) + 1
    if len(steps) == 1:
        return f"step {steps[0]}"
    some = f"{len(steps)} of " * bool(len(steps) <= steps[-1] - steps[0])
    return f"{some}steps {steps[0]} to {steps[-1]}"


class LimitCheck:
    """A bound on the steady state, or under steps tau/(i+1) on the limit of i times the moment.

    It holds if that lies between `floor` and `limit`.
    """

    def __init__(self, bound: Bound, estimates: Estimates, limit: float) -> None:
        self.bound, self.estimates, self.allowance = bound, estimates, limit
        self.floor = -math.inf if bound.around is None else bound.around - limit
        self.limit = limit = limit + (bound.around or 0)
        self.harmonic = isinstance(estimates.mu, schedules.Harmonic)
        self.place = "i times the moment, in the limit" if self.harmonic else "steady state"
        self.exact = self._exact_limit()
        self.last_step, self.sampled = None, np.zeros(0, int)
        if self.exact is None and bound.settling:
            # What may be left of the transient is allowed for, so that it is never a violation.
            values = np.full(estimates.steps, math.inf)
            values[-1] = max(bound.settling.envelope, limit / self._scale(estimates.steps))
            self.last_step = CurveCheck(bound, estimates, values)
            self.sampled = self.last_step.sampled

    def _scale(self, step: int) -> int:
        return step if self.harmonic else 1

    def _exact_limit(self) -> float | None:
        estimates, order, mu = self.estimates, self.bound.order, self.estimates.mu
        if not (recursion := estimates.model._recursion(order)):
            return None
        if isinstance(mu, schedules.Harmonic) and order == 2:
            limit = recursion.harmonic_limit(mu.tau)
        elif not callable(mu):
            limit = recursion.limit(mu)
        else:
            return None
        if limit == math.inf and not recursion.is_driven:
            # An unstable mode stays at rest, unless the start or the noise has a part in it.
            curve = estimates.exact(order, estimates.steps)
            late, halfway = (curve[n - 1] * self._scale(n) for n in (len(curve), len(curve) // 2))
            return limit if late > self.limit and late >= 1.001 * halfway else None
        return None if math.isnan(limit) else limit

    def verdict(self, risk: float) -> Comparison:
        estimates, bound = self.estimates, self.bound
        if self.exact is not None:
            rounding = estimates.rounding(np.array(self.limit), bound.order, estimates.steps)
            broken = self._is_outside(self.exact, ROUNDING * abs(self.limit) + float(rounding))
            status: Status = "violated" if broken else "confirmed"
            return self._at(self.exact, status, "exact", bound.place or self.place)
        if self.limit < 0:
            return Comparison(bound.label, "violated", reason="a moment cannot be negative")
        if failure := estimates.failure:
            if not failure.cause and not callable(estimates.mu):
                return _diverged(bound, failure.step)
            return _no_verdict(bound, f"a run {failure}")
        if self.last_step and bound.settling:
            return self._once_settled(self.last_step, bound.settling, risk)
        moment, error = self._sampled_at(estimates.steps)
        if self._is_outside(moment, CLEARLY * error):
            return self._unrefuted(moment)
        return _no_verdict(bound, UNTESTED)

    def _is_outside(self, level: float, margin: float) -> bool:
        return level > self.limit + margin or level < self.floor - margin

    def _unrefuted(self, level: float) -> Comparison:
        above = level > self.limit
        side = f"above the limit {self.limit:.4g}" if above else f"below the limit {self.floor:.4g}"
        reason = f"the run ends at {level:.4g}, {side}, but no finite run can refute a limit"
        return _no_verdict(self.bound, reason)

    def _at(self, level: float, status: Status, basis: str | None, place: str) -> Comparison:
        around = self.bound.around
        seen = level if around is None else abs(level - around)
        numbers = float(_ratio(self.allowance, seen)), self.allowance, seen
        found = Comparison(self.bound.label, status, *numbers, basis, place)
        return found if around is None else replace(found, level=level, around=around)

    def _sampled_at(self, step: int) -> tuple[float, float]:
        means, errors = self.estimates.sampled(self.bound.order)
        return means[step - 1] * self._scale(step), errors[step - 1] * self._scale(step)

    def _once_settled(self, last_step: CurveCheck, settling: Settling, risk: float) -> Comparison:
        bound, steps = self.bound, self.estimates.steps
        if not self.limit:
            return _no_verdict(bound, "the limit is 0, which a run only approaches")
        second_moment = self.estimates.sampled(2)[0][-1]
        if (needed := settling.steps_needed(second_moment)) > steps:
            enough = settling.steps_needed(min(second_moment, settling.expected))
            return _no_verdict(bound, f"the run has not settled; it needs {in_words(enough)}")
        (earlier, spread), (moment, error) = map(self._sampled_at, (math.ceil(needed), steps))
        if abs(moment - earlier) > 0.1 * moment + CLEARLY * (spread + error):
            return _no_verdict(bound, "the run has not settled, though its constants say it should")
        found = last_step.verdict(risk)
        if found.observed is None:
            return found
        moment = found.observed * self._scale(steps)
        status: Status = "violated" if found.status == "violated" else "consistent"
        # The envelope is far above a claim from both sides, and no sample bounds a mean from above.
        is_doubtful = self._is_outside(moment, CLEARLY * error + 2 * SHARE * moment)
        if status == "consistent" and bound.around is not None and is_doubtful:
            return self._unrefuted(moment)
        place = f"{'i times the moment, ' * self.harmonic}settled at step {steps}"
        return self._at(moment, status, found.basis, place)
