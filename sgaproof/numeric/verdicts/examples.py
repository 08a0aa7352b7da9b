"""Run the example of a setting, with the setting's own results as the bounds."""

import dataclasses
import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.instances.checking.findings import Finding
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.tree import ANY
from sgaproof.kernel import normal
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, all_of, norm
from sgaproof.kernel.terms import Term, as_term, subterms, variable
from sgaproof.numeric.engine import exact, schedules
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.models.proved import Proved
from sgaproof.numeric.verdicts.compare import compare
from sgaproof.numeric.verdicts.comparisons import Bound, Comparison, Comparisons
from sgaproof.proof.engine.logic import at, occurrences, replace
from sgaproof.proof.result import Result
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Irrational, Undecided, to_float
from sgaproof.semantics.compiled import Program
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.frames import Frame

EARLIER = variable("_earlier")
SECOND_LOOK = 1_000_000  # work for the exact evaluator to overrule a violation
FAR = 2**100  # a mean at which a recursion's slope is read, so that its constant cannot hide it


class Curve(NamedTuple):
    """E[quantity] <= bound at the present index; `bound` may hold the mean one index EARLIER."""

    result: Result
    quantity: Term
    bound: Term


def _is_moment(term: Term, k: Term) -> bool:
    return term.op == "expect" and term.args[1] is TRIVIAL and k in term.variables


def _curves(instance: Instance) -> Iterator[Curve]:
    k = instance.setting.index
    for result in instance.argued:
        if result.statement.op in ("le", "lt") and _is_moment(result.lhs, k):
            for back in (0, -1):  # a recursion may be written for the next index
                mean, bound = (at(side, k, k + back) for side in result.statement.args)
                earlier = occurrences(at(mean, k, k - 1), bound)
                bound = replace(bound, dict.fromkeys(earlier, EARLIER))
                ahead = bool(earlier) and not instance.model.lag
                if ahead == bool(back) and not any(_is_moment(t, k) for t in subterms(bound)):
                    yield Curve(result, mean.args[0], bound)


def _watched(instance: Instance) -> Term:
    """What the user chose; else what the last result bounds; else the distance to a minimiser."""
    if instance.watched is not None:
        return instance.watched
    if curves := list(_curves(instance)):
        return curves[-1].quantity
    S, processes = instance.setting, list(instance.model.recursions)
    if not processes:
        raise InputError("the setting has no update to run")
    best = [a.solution for a in S._assumptions if a.solution is not None]
    x = processes[0](S.now)
    return norm(x - best[0] if best and x.sort == VECTOR else x) ** 2


def _in_the_index(instance: Instance, term: Term) -> Term:
    """A term in the index alone, with rational numbers."""
    k = instance.setting.index
    frame = Frame(instance.tree, None, {k: ANY})

    def rounded(part: Term) -> Term | None:
        fixed = part.sort == REAL and k not in part.variables and not part.random
        irrational = fixed and isinstance(frame(part), Irrational)
        return as_term(Fraction(to_float(frame(part)))) if irrational else None

    return scalars.symbolic(frame(replace(term, rounded)))


def _by_index(instance: Instance, term: Term, indices: Array) -> Array:
    """In double precision; or with many digits, if that overflows or is seen to cancel."""
    from mpmath import mp

    term = _in_the_index(instance, term)
    quick, precise = (Program("k", {ANY: "k"}, term, x).function() for x in (False, True))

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


def _own_schedule(instance: Instance) -> schedules.Schedule:
    step = instance.setting.step
    if step is None or step.op != "call":
        return 1.0 if step is None else to_float(instance.value(step))
    function = Program("k", {ANY: "k"}, _in_the_index(instance, step)).function()

    def schedule(i: int) -> float:
        with np.errstate(all="ignore"):
            return float(function(np.float64(i)))

    schedule.__name__ = str(step)
    return schedule


def model_and_step(instance: Instance, mu: schedules.StepSizes | None) -> tuple[Proved, Any]:
    if not isinstance(instance, Instance):
        raise InputError(f"a model such as LMS(...) or S.example(...) is needed, not {instance!r}")
    model = Proved(instance, _watched(instance), steered=mu is not None)
    return model, _own_schedule(instance) if mu is None else mu


def _at_step(model: Proved, schedule: schedules.Schedule) -> Instance | None:
    """The instance that a run is of; None if its schedule is a Python function."""
    instance, step = model.instance, model.instance.setting.step
    if not model.steered or step is None:
        return instance
    sizes: Any = schedule
    if isinstance(schedule, schedules.Harmonic) and step.op == "call":
        sizes = Fraction(str(schedule.tau)) / (instance.setting.index + 1)
    elif callable(schedule):
        return None
    return instance.but(**{(step.args[0] if step.args else step).name: sizes})


def _values(
    instance: Instance, curve: Curve, model: Proved, steps: int, mu: schedules.Schedule | None
) -> Array:
    """The bound after 1, 2, ... updates; infinite where the result claims nothing.

    Given `mu`, a recursion bounds each mean by the exact one before it, as far as those are known.
    From there on it is unrolled, which gives a weaker claim.
    """
    k, indices = instance.setting.index, np.arange(1, steps + 1) + model.shift
    conditions = all_of(h for h in curve.result.hypotheses if k in h.variables)
    if conditions.random:
        raise Undecided("a condition on the state")
    if EARLIER not in curve.bound.variables:
        values = _by_index(instance, curve.bound, indices)
        return np.where(_by_index(instance, conditions, indices) > 0, values, math.inf)
    added, once, far = (
        _by_index(instance, replace(curve.bound, {EARLIER: as_term(n)}), indices)
        for n in (0, 1, FAR)
    )
    rates, stated = (far - added) / float(FAR), np.arange(steps)
    if not _by_index(instance, conditions, stated).all() or (rates < 0).any():
        raise Undecided("the recursion cannot be unrolled")
    if not np.allclose(added + rates, once, atol=0):
        raise Undecided("the recursion is not linear")
    start = Frame(instance.tree, None, {k: Fraction(model.shift)})(E(curve.quantity))
    means = np.append(to_float(start), [] if mu is None else model.exact_moments(mu, steps))
    n = int(np.logical_and.accumulate(np.isfinite(means)).sum()) - 1
    return np.append(
        rates[:n] * means[:n] + added[:n], exact.unroll(rates[n:], added[n:], means[n])
    )


def _bounds(
    model: Proved,
    instance: Instance,
    steps: int,
    labels: Collection[str] | None = None,
    mu: schedules.Schedule | None = None,
) -> Iterator[Bound]:
    """The results that bound a whole curve, where their hypotheses hold."""
    for curve in _curves(instance):
        result, k = curve.result, instance.setting.index
        general = [h for h in result.hypotheses if h in result._context and k not in h.variables]
        if (labels is None or result.label in labels) and all(map(instance.meets, general)):
            with suppress(Undecided, Undefined, InputError), np.errstate(all="ignore"):
                same = normal.same(model.watched, curve.quantity)
                own = model if same else Proved(model.instance, curve.quantity, model.steered)
                values = _values(instance, curve, own, steps, mu)
                if (values > -math.inf).all():
                    yield Bound(result.label, values, model=None if same else own)


def learning_bounds(
    model: Any, schedule: schedules.Schedule, steps: int
) -> list[tuple[str, str, Array]]:
    """The last bound on the curve that a run follows."""
    instance = _at_step(model, schedule)
    bounds = [b for b in _bounds(model, instance, steps) if not b.model] if instance else []
    return [("printed", f"bound ({bound.label})", bound.values) for bound in bounds[-1:]]


def _comparison(finding: Finding) -> Comparison:
    if finding.status in ("unknown", "not_applicable"):
        return Comparison(finding.label, "not_applicable", reason=finding.reason)
    bound, seen = (None if x is None else to_float(x) for x in (finding.right, finding.left))
    place = finding.sides if finding.status == "violated" else finding.scope
    reason = "" if finding.slack is not None else f"exactly ({place})"
    return Comparison(
        finding.label, finding.status, finding.slack, bound, seen, "exact", place, reason
    )


def _verdict(
    instance: Instance, result: Result, along: Comparison | None, shift: int
) -> Comparison:
    """From the exact check of the first indices, and from the run if it speaks of the result."""
    early = _comparison(instance.check(result))
    found = early if early.status == "violated" or not along else along
    if found.status != "violated":
        return found
    k = instance.setting.index
    general = [h for h in result.hypotheses if h in result._context and k not in h.variables]
    if not instance.realises(general):
        doubt = "a hypothesis was checked only at some indices or points, and may fail too"
    elif found.step and _holds_exactly(instance, result, found.step + shift):
        doubt = "only in floating point: in exact arithmetic it does not"
    else:
        return found
    reason = f"it fails ({found.place}), but {doubt}"
    return Comparison(found.label, "not_applicable", reason=reason)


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


def confirm(
    instance: Instance,
    mu: schedules.StepSizes | None,
    *job: Any,
    labels: Collection[str] | None,
    **options: Any,
) -> Comparisons:
    """Each result exactly on the first steps, and each bound on a curve along the whole run."""
    model, mu = model_and_step(instance, mu)
    labels = [labels] if isinstance(labels, str) else labels
    results = [r for r in instance.argued if labels is None or r.label in labels]
    if not results:
        raise InputError("the setting has no labelled result" + " of that name" * bool(labels))
    each, covered = {}, {}
    for schedule in schedules.schedules(mu):
        if (own := _at_step(model, schedule)) is None:
            raise InputError("the hypotheses cannot be checked on this mu; give it in the example")
        each[schedule] = own

    def bounds(schedule: schedules.Schedule, steps: int) -> list[Bound]:
        found = _bounds(model, each[schedule], steps, labels, schedule)
        claims = [bound for bound in found if (bound.values < math.inf).any()]
        covered[schedule] = {
            bound.label: getattr(bound.model, "shift", model.shift) for bound in claims
        }
        return claims

    verdicts = compare(model, mu, bounds, *job, **options)
    of_the_runs = iter(list(verdicts))
    verdicts.clear()
    for schedule in schedules.schedules(mu):
        along = {label: next(of_the_runs) for label in covered[schedule]}
        for result in results:
            shift = covered[schedule].get(result.label, 0)
            found = _verdict(each[schedule], result, along.get(result.label), shift)
            verdicts.append(dataclasses.replace(found, mu=schedules.describe(schedule)))
    return verdicts
