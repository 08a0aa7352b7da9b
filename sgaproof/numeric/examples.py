"""Run the example of a setting, with the setting's own results as the bounds."""

import dataclasses
import math
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from sgaproof.calculus import Result
from sgaproof.calculus.instances import scalars
from sgaproof.calculus.instances.findings import Finding
from sgaproof.calculus.instances.frames import Frame
from sgaproof.calculus.instances.instance import Instance
from sgaproof.calculus.instances.tree import ANY
from sgaproof.calculus.logic import at, replace, spellings
from sgaproof.errors import InputError
from sgaproof.kernel import normal
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, all_of, norm
from sgaproof.kernel.terms import Term, as_term, subterms, variable
from sgaproof.numeric import exact, schedules
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.models.proved import Proved
from sgaproof.numeric.programs import Program
from sgaproof.numeric.verdicts import Bound, Comparison, Comparisons, compare
from sgaproof.search.algebraic import Irrational, Undecided, to_float
from sgaproof.search.exact import Undefined

EARLIER = variable("_earlier")
RESOLUTION, ROUNDING = 1e-9, 1e-14  # as shares of the scale of a model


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
                earlier = spellings(at(mean, k, k - 1), bound)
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
    best = [law[1] for (_, kind), law in S.laws.items() if kind == "minimised"]
    x = processes[0](S.now)
    return norm(x - best[0] if best and x.sort == VECTOR else x) ** 2


def _of_the_index(instance: Instance, term: Term) -> Callable[[float], float]:
    """A term in the index alone, in floating point."""
    k = instance.setting.index
    frame = Frame(instance.tree, None, {k: ANY})

    def rounded(part: Term) -> Term | None:
        fixed = part.sort == REAL and k not in part.variables and not part.random
        irrational = fixed and isinstance(frame(part), Irrational)
        return as_term(Fraction(to_float(frame(part)))) if irrational else None

    return Program("k", {ANY: "k"}, scalars.symbolic(frame(replace(term, rounded)))).function()


def _by_index(instance: Instance, term: Term, indices: Any) -> Array:
    function = _of_the_index(instance, term)
    with np.errstate(all="ignore"):
        return np.array([function(index) for index in np.asarray(indices, float)], float)


def _own_schedule(instance: Instance) -> schedules.Schedule:
    step = instance.setting.step
    if step is None or step.op != "call":
        return 1.0 if step is None else to_float(instance.value(step))
    function = _of_the_index(instance, step)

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


def _values(instance: Instance, curve: Curve, shift: int, steps: int) -> Array:
    """The bound after 1, 2, ... updates; infinite where the result claims nothing."""
    k, indices = instance.setting.index, np.arange(1, steps + 1) + shift
    conditions = all_of(h for h in curve.result.hypotheses if k in h.variables)
    if conditions.random:
        raise Undecided("a condition on the state")
    if EARLIER not in curve.bound.variables:
        values = _by_index(instance, curve.bound, indices)
        return np.where(_by_index(instance, conditions, indices) > 0, values, math.inf)
    added, once, twice = (
        _by_index(instance, replace(curve.bound, {EARLIER: as_term(n)}), indices) for n in (0, 1, 2)
    )
    rates, stated = once - added, np.arange(steps)
    if not _by_index(instance, conditions, stated).all() or (rates < 0).any():
        raise Undecided("the recursion cannot be unrolled")
    if not np.allclose(twice - once, rates):
        raise Undecided("the recursion is not linear")
    start = Frame(instance.tree, None, {k: Fraction(shift)})(E(curve.quantity))
    return exact.unroll(rates, added, to_float(start))


def _bounds(
    model: Proved, instance: Instance, steps: int, labels: Collection[str] | None = None
) -> Iterator[Bound]:
    """The results that bound a whole curve, where their hypotheses hold."""
    for curve in _curves(instance):
        result, k = curve.result, instance.setting.index
        general = [h for h in result.hypotheses if h in result.context and k not in h.variables]
        if (labels is None or result.label in labels) and all(map(instance.meets, general)):
            with suppress(Undecided, Undefined, InputError):
                same = normal.same(model.watched, curve.quantity)
                own = model if same else Proved(model.instance, curve.quantity, model.steered)
                values = _values(instance, curve, own.shift, steps)
                if not np.isnan(values).any():
                    yield Bound(result.label, values, model=None if same else own)


def learning_bounds(
    model: Any, schedule: schedules.Schedule, steps: int
) -> list[tuple[str, str, Array]]:
    """The last bound on the curve that a run follows."""
    instance = _at_step(model, schedule)
    bounds = [b for b in _bounds(model, instance, steps) if not b.model] if instance else []
    return [("printed", f"bound ({bound.label})", bound.values) for bound in bounds[-1:]]


def _resolved(bound: Bound, model: Any) -> Bound:
    """A bound so small that rounding could break it claims nothing."""
    clear = np.abs(bound.values) > RESOLUTION * model.scale
    values = np.where(clear, bound.values + ROUNDING * model.scale, math.inf)
    return Bound(bound.label, values, model=bound.model)


def _comparison(finding: Finding, schedule: schedules.Schedule) -> Comparison:
    mu = schedules.describe(schedule)
    if finding.status in ("unknown", "not_applicable"):
        return Comparison(finding.label, "not_applicable", reason=finding.reason, mu=mu)
    bound, seen = (None if x is None else to_float(x) for x in (finding.right, finding.left))
    place = finding.sides if finding.status == "violated" else finding.scope
    reason = "" if finding.slack is not None else f"exactly ({place})"
    return Comparison(
        finding.label, finding.status, finding.slack, bound, seen, "exact", place, reason, mu
    )


def confirm(
    instance: Instance,
    mu: schedules.StepSizes | None,
    *job: int,
    labels: Collection[str] | None,
    **options: Any,
) -> Comparisons:
    """Each result exactly on the first steps, and each bound on a curve along the whole run."""
    model, mu = model_and_step(instance, mu)
    labels = [labels] if isinstance(labels, str) else labels
    results = [r for r in instance.argued if labels is None or r.label in labels]
    if not results:
        raise InputError("the setting has no labelled result" + " of that name" * bool(labels))
    each = {}
    for schedule in schedules.schedules(mu):
        if (own := _at_step(model, schedule)) is None:
            raise InputError("the hypotheses cannot be checked on this mu; give it in the example")
        each[schedule] = own

    def bounds(schedule: schedules.Schedule, steps: int) -> list[Bound]:
        found = _bounds(model, each[schedule], steps, labels)
        return [_resolved(bound, bound.model or model) for bound in found]

    verdicts = compare(model, mu, bounds, *job, **options)
    along = {(one.label, one.mu): one for one in verdicts if one.status != "not_applicable"}
    verdicts.clear()
    for schedule, own in each.items():
        for result in results:
            early = _comparison(own.check(result), schedule)
            late = along.get((early.label, early.mu), early)
            assumed = [h for h in result.hypotheses if h in result.context]
            if late.status == "violated" and not own.realises(assumed):
                doubt = "a hypothesis was checked only at some indices or points, and may fail"
                late = dataclasses.replace(late, reason=doubt)
            verdicts.append(early if early.status == "violated" else late)
    return verdicts
