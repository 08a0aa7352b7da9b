"""The example of a setting as a model, with the setting's own results as its bounds.

Each result is checked exactly on the first indices. One that bounds a mean at every index, or by a
recursion, is also held against the whole run.
"""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.instances.instance import Instance
from sgaproof.kernel import normal
from sgaproof.kernel.syntax import E, all_of
from sgaproof.kernel.terms import Term, as_term, substitute
from sgaproof.numeric.engine.model import Line
from sgaproof.numeric.engine.schedules import Harmonic, Schedule
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.models.proved import Proved, squared_error
from sgaproof.numeric.verdicts.bounds import Bound, Comparison
from sgaproof.numeric.verdicts.valuation import EARLIER, MomentBound, Table, Valuation, read
from sgaproof.proof.result import Result
from sgaproof.search import budget
from sgaproof.semantics.algebraic import Undecided, to_float
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.floating import Program

SECOND_LOOK = 1_000_000  # work for the exact evaluator to overrule a violation


class Example(Proved):
    """The update of a setting at an instance. With `steered`, mu replaces its step-size.

    A run follows what the user chose to watch, or else what the last result bounds, or else the
    distance to a minimiser.
    """

    def __init__(self, instance: Instance, steered: bool) -> None:
        if not isinstance(instance, Instance):
            wanted = "a model such as LMS(...) or S.example(...)"
            raise InputError(f"{wanted} is needed, not {instance!r}")
        if (watched := instance.watched) is None:
            for claim in filter(None, map(_along_a_run, reversed(instance._argued))):
                with suppress(InputError):  # it may be no function of the state
                    return super().__init__(instance, claim.quantity, steered)
            watched = squared_error(instance)
        super().__init__(instance, watched, steered)

    def _results(self, schedule: Schedule = 1.0, steps: int = 1) -> Valuation:
        return _AtInstance(self, schedule, steps)


def _along_a_run(result: Result) -> MomentBound | None:
    """The bound on a mean at every index, or the recursion of that mean alone, if it states one."""
    match read(result):
        case [claim] if claim.kind in ("curve", "step") and result.statement.op != "and":
            return claim if claim.is_closed and not claim.conditional else None
    return None


class _AtInstance(Valuation):
    """The values of an instance.

    A recursion bounds each mean by the exact one before it, as far as those are known. From there
    on, or from the start if `unrolled`, it is unrolled, which gives a weaker claim.
    """

    def __init__(self, run: Example, mu: Schedule, steps: int, unrolled: bool = False) -> None:
        self.run, self.mu, self.steps, self.unrolled = run, mu, steps, unrolled
        self._models: dict[Term, Proved] = {}

    @cached_property
    def instance(self) -> Instance:
        """The example, at the step-size of the run."""
        instance, step = self.run.instance, self.run.instance.setting.step
        if not self.run.steered or step is None:
            return instance
        if not self._is_a_formula():
            raise InputError("the hypotheses cannot be checked on this mu; give it in the example")
        sizes: Any = self.mu
        if isinstance(sizes, Harmonic):
            sizes = Fraction(str(sizes.tau)) / (instance.setting.index + 1)
        return instance.but(**{(step.args[0] if step.args else step).name: sizes})

    def _is_a_formula(self) -> bool:
        """Whether the setting can take the run's step-sizes, unlike those of a Python function."""
        step = self.run.instance.setting.step
        if not self.run.steered or step is None or not callable(self.mu):
            return True
        return isinstance(self.mu, Harmonic) and step.op == "call"

    def default_step(self) -> Schedule:
        instance, step = self.run.instance, self.run.instance.setting.step
        if step is None or step.op != "call":
            return 1.0 if step is None else to_float(instance.value(step))
        if not instance.model.symbols_needed(step).isdisjoint(instance.model.recursions):
            return 1.0  # the state holds it
        inputs = {instance.setting.index: "k"}
        function = Program("k", inputs, instance._in_the_index(step)).function()

        def schedule(i: int) -> float:
            with np.errstate(all="ignore"):
                return float(function(np.float64(i)))

        schedule.__name__ = str(step)
        return schedule

    def table(self) -> Table:
        if not self.run.instance._argued:
            raise InputError("the setting has no labelled result")
        return {result.label: [] for result in self.run.instance._argued}

    def all_bounds(self, labels: Collection[str] | None) -> list[Bound]:
        wanted, bounds = self.table() if labels is None else labels, []
        for result in (result for result in self.instance._argued if result.label in wanted):
            bound = self.on_the_curve(result)
            shift = getattr(bound.model, "shift", self.run.shift) if bound else None
            review = partial(_review, self.instance, result, shift)
            bounds.append(replace(bound or Bound(result.label), review=review))
        return bounds

    def learning_bounds(self) -> list[Line]:
        """The last bound on the quantity that a run follows."""
        unrolled = _AtInstance(self.run, self.mu, self.steps, unrolled=True)
        results = unrolled.instance._argued if self._is_a_formula() else []
        for bound in map(unrolled.on_the_curve, reversed(results)):
            if bound and not bound.model:
                return [Line("printed", f"bound ({bound.label})", bound.values)]
        return []

    def on_the_curve(self, result: Result) -> Bound | None:
        """The result as a bound along the run, if it is one and claims anything there."""
        if _along_a_run(result):
            with suppress(Undecided, Undefined, InputError), np.errstate(all="ignore"):
                (bound,) = self.bounds(result)
                values = np.asarray(bound.values)
                if (values > -math.inf).all() and (values < math.inf).any():
                    return bound
        return None

    def unmet(self, result: Result) -> str:
        failed = (h for h in _general(result) if not self.instance._meets(h))
        return next((f"the hypothesis {self.instance._text(h)} is not met" for h in failed), "")

    def _model(self, quantity: Term) -> Proved:
        """The run, or the same update with another quantity as its error."""
        if quantity not in self._models:
            run, same = self.run, normal.same(self.run.watched, quantity)
            self._models[quantity] = run if same else Proved(run.instance, quantity, run.steered)
        return self._models[quantity]

    def moment(self, claim: MomentBound) -> tuple[int, Proved | None]:
        model = self._model(claim.quantity)
        return 2, None if model is self.run else model

    def numbers(self, claim: MomentBound, earlier: Any = 0, **given: Any) -> Array:
        """Infinite at an index that fails the result's conditions."""
        instance, k = self.instance, self.instance.setting.index
        indices = np.arange(1, self.steps + 1) + self._model(claim.quantity).shift - claim.ahead
        conditions = all_of(h for h in claim.result.hypotheses if k in h.variables)
        if conditions.random:
            raise Undecided("a condition on the state")
        bound = substitute(claim.bound, {EARLIER: as_term(Fraction(earlier))})
        applies = _by_index(instance, conditions, indices) > 0
        return np.where(applies, _by_index(instance, bound, indices), math.inf)

    def known_means(self, claim: MomentBound) -> Array:
        model = self._model(claim.quantity)
        first = {self.instance.setting.index: as_term(model.shift)}
        later = np.zeros(0) if self.unrolled else model.exact_moments(self.mu, self.steps)
        return np.append(to_float(self.instance.value(substitute(E(claim.quantity), first))), later)


def _general(result: Result) -> list[Term]:
    """The result's hypotheses, less its admitted steps and its conditions on the index."""
    k = result._setting.index
    return [h for h in result.hypotheses if h in result._context and k not in h.variables]


def _by_index(instance: Instance, term: Term, indices: Array) -> Array:
    """In double precision; or with many digits, if that overflows or is seen to cancel."""
    from mpmath import mp

    inputs, term = {instance.setting.index: "k"}, instance._in_the_index(term)
    quick, precise = (Program("k", inputs, term, x).function() for x in (False, True))

    def rounded(index: float) -> float:
        with np.errstate(all="ignore"):
            return float(quick(np.float64(index)))

    def exactly(index: float) -> float:
        try:
            with mp.workdps(60):
                return float(precise(mp.mpf(index)))
        except (ZeroDivisionError, TypeError):  # in a branch that is not taken, or else here too
            return rounded(index)

    with suppress(FloatingPointError), np.errstate(all="ignore", over="raise"):
        values = np.array([quick(index) for index in indices.astype(float)], float)
        spots = np.unique(np.geomspace(1, len(indices), 8).round().astype(int)) - 1
        checks = [exactly(index) for index in indices[spots].tolist()]
        if np.allclose(values[spots], checks, rtol=1e-10, atol=1e-305):
            return values
    return np.array([exactly(index) for index in indices.tolist()])


def _review(instance: Instance, result: Result, shift: int | None, along: Comparison) -> Comparison:
    """The verdict from the exact check of the first indices, and from the run.

    Step n of the run is at the index n + `shift`, which is None if the run says nothing here.
    """
    found = _checked_exactly(instance, result)
    found = found if found.status == "violated" or shift is None else along
    if found.status != "violated":
        return found
    if not instance._realises(_general(result)):
        doubt = "a hypothesis was checked only at some indices or points, and may fail too"
    elif found.step and _holds_exactly(instance, result, found.step + (shift or 0)):
        doubt = "only in floating point: in exact arithmetic it does not"
    else:
        return found
    reason = f"it fails ({found.place}), but {doubt}"
    return Comparison(found.label, "not_applicable", reason=reason)


def _checked_exactly(instance: Instance, result: Result) -> Comparison:
    finding = instance.check(result)
    if finding.status in ("unknown", "not_applicable"):
        return Comparison(finding.label, "not_applicable", reason=finding.reason)
    bound, seen = (None if x is None else to_float(x) for x in (finding.right, finding.left))
    place = finding.sides if finding.status == "violated" else finding.scope
    reason = "" if finding.slack is not None else f"exactly ({place})"
    numbers = finding.slack, bound, seen
    return Comparison(finding.label, finding.status, *numbers, "exact", place, reason)


def _holds_exactly(instance: Instance, result: Result, index: int) -> bool:
    """At a tie, as of sign(0), rounding takes the other branch, and a small error becomes large.

    A recursion may be written for the index before.
    """

    def check() -> bool:
        findings = (instance.check(result, at=n) for n in (index, index - 1) if n >= 0)
        return all(found.status in ("confirmed", "not_applicable") for found in findings)

    try:
        return budget.within(SECOND_LOOK, check)
    except LimitError:
        return False
