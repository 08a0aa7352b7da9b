"""Which results of the lectures speak of a model, and `confirm`, which holds them against it."""

from collections.abc import Collection
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric.approximation_claims import LEMMA, ApproximationClaims
from sgaproof.numeric.claims import Claims
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.formulas import formula
from sgaproof.numeric.verdicts.compare import compare
from sgaproof.numeric.verdicts.comparisons import Bound, Comparisons
from sgaproof.numeric.verdicts.settling import in_words

if TYPE_CHECKING:
    from sgaproof.instances.instance import Instance

# For each label: how it becomes a bound, and its order or the recursions behind it.
Table = dict[str, tuple[Any, ...]]

REAL: Table = {
    "3.37": (Claims.one_step,),
    "3.46": (Claims.curve,),
    "3.47": (Claims.limit, "3.37"),
    "3.39": (Claims.limit, "3.37"),
    "3.76": (Claims.one_step, 4),
    "3.80": (Claims.unrolled, "3.37", "3.76"),
    "3.90": (Claims.limit, "3.37", "3.76"),
}
COMPLEX: Table = {
    "3.141": (Claims.one_step,),
    "3.141-unrolled": (Claims.curve,),
    "3.156": (Claims.limit, "3.141"),
    "3.143": (Claims.limit, "3.141"),
    "3.166-recursion": (Claims.one_step, 4),
    "3.166": (Claims.limit, "3.141", "3.166-recursion"),
}
SHARPER: Table = {
    "sharper-a-step": (Claims.one_step,),
    "sharper-a": (Claims.limit, "sharper-a-step"),
    "sharper-b-step": (Claims.one_step, 4),
    "sharper-b-explicit": (Claims.limit, "sharper-a-step", "sharper-b-step"),
    "sharper-b": (Claims.limit, "sharper-a-step", "sharper-b-step"),
}
VARYING: Table = {"3.100": (Claims.recursion,), "3.109": (Claims.late_step,)}
RATES: Table = {
    f"sharper-c{regime}": (Claims.sharper_rate,) for regime in ("", "-critical", "-slow")
}
APPROXIMATION: Table = {
    f"{LEMMA}-1": (ApproximationClaims.downhill,),
    f"{LEMMA}-2": (ApproximationClaims.direction_power,),
    "sa-drift": (Claims.recursion,),
    "sa-ode": (ApproximationClaims.approach,),
    "sa-ode-rate": (ApproximationClaims.flow_rate,),
}


def table(model: Model, schedule: schedules.Schedule) -> Table:
    """The results that speak of this kind of model and schedule. Nothing is derived here."""
    if model.theory != "gradient":
        return APPROXIMATION if model.theory else {}
    if not callable(schedule):
        return (REAL if model.h == 1 else COMPLEX) | SHARPER
    if not isinstance(schedule, schedules.Harmonic):
        return VARYING
    rate = "3.111" if model.h == 1 else "3.170"
    return VARYING | {"3.112": (Claims.late_step,), rate: (Claims.printed_rate,)} | RATES


def _claims(model: Model, schedule: schedules.Schedule, steps: int) -> Claims:
    return (Claims if model.theory == "gradient" else ApproximationClaims)(model, schedule, steps)


def lecture_bounds(
    model: Model, schedule: schedules.Schedule, steps: int, labels: Collection[str] | None = None
) -> list[Bound]:
    claims = _claims(model, schedule, steps)
    bounds: list[Bound] = []
    for label, (how, *more) in table(model, schedule).items():
        if labels is None or label in labels:
            failed = claims.refusal()
            with np.errstate(all="ignore"):
                bounds += [Bound(label, outside=failed)] if failed else how(claims, label, *more)
    return bounds


def confirm(
    model: "Model | Instance",
    mu: Any = None,
    runs: int = 10_000,
    steps: int | None = None,
    seed: int = 0,
    workers: int = 1,
    *,
    executor: Executor | None = None,
    false_alarm: float = 1e-6,
    labels: Collection[str] | None = None,
) -> Comparisons:
    """Hold each derived bound against the model, and give its status and slack.

    The arguments are those of `simulate`; without `mu`, a step that the bounds cover is chosen, and
    the list's `advice` says how long the run needs, if it is too short to settle. If
    every bound holds, the chance that the call reports any as violated is at most `false_alarm`.
    `labels` keeps only the bounds so named. The list's `run` is the simulation behind it. On a
    setting's example, the bounds are its results.

    >>> from sgaproof import LMS
    >>> confirm(LMS(R_u=1, w_o=1, sigma_v2=0.01), mu=0.02, labels=["3.47"])
    3.47: confirmed, slack 1 (exact, steady state)
    """
    job = runs, steps, seed, workers
    if not isinstance(model, Model):
        from sgaproof.numeric.verdicts import examples

        options = {"executor": executor, "false_alarm": false_alarm}
        return examples.confirm(model, mu, *job, labels=labels, **options)
    if model.theory is None:
        raise InputError("the lectures have no bound for an Update; give your own to `compare`")
    mu = suggested_step(model) if (by_default := mu is None) else mu
    if labels is not None:
        labels = [labels] if isinstance(labels, str) else labels
        known = {label: None for one in schedules.schedules(mu) for label in table(model, one)}
        if not known.keys() & labels:
            raise InputError(
                f"none of these labels applies here; those that do are {', '.join(known)}"
            )
    bounds = partial(lecture_bounds, model, labels=labels)
    found = compare(model, mu, bounds, *job, executor=executor, false_alarm=false_alarm)
    if by_default:
        found.advice = _advice(model, mu, found.run.steps)
    return found


def _advice(model: Model, mu: float, steps: int) -> str:
    """The step that every bound covers may be so small that the run hardly moves."""
    claims = _claims(model, mu, 1)
    if claims.refusal() or (needed := claims.steps_to_settle()) <= steps:
        return ""
    return (
        f"With the default mu = {mu:g}, the run needs {in_words(needed)} to be sure to settle. "
        "Give more steps, or a larger mu, which fewer bounds may cover."
    )


def suggested_step(model: Model) -> float:
    """A round constant step-size that is well inside the range of every bound."""
    if model.theory == "fixed point":
        return 0.02
    claims = _claims(model, 1.0, 1)
    if not all(map(np.isfinite, model.constants.values())):
        raise InputError("the fourth powers of the model's numbers overflow; rescale it")
    labels = [label for label, (how, *_) in table(model, 1.0).items() if how is Claims.limit]
    ceiling = min((formula(x).ceiling(**claims.values(x)) for x in labels), default=np.inf)
    if not 0 < ceiling < np.inf:
        raise InputError("this model has no constants from which to choose a step; give mu")
    return float(f"{ceiling / 4:.0e}")


def learning_bounds(
    model: Model, schedule: schedules.Schedule, steps: int
) -> list[tuple[str, str, Array]]:
    """The bounds on the second moment's whole curve: their kind, their name and their values."""
    if model.own_results:
        from sgaproof.numeric.verdicts import examples

        return examples.learning_bounds(model, schedule, steps)
    wanted = ("3.46", "3.141-unrolled", "3.100", "sa-drift")
    found = [("printed", b) for b in lecture_bounds(model, schedule, steps, wanted) if not b.model]
    if "sharper-a" in table(model, schedule):
        claims = _claims(model, schedule, steps)
        if not claims.refusal() and not claims.outside("sharper-a"):
            found += [("sharper", b) for b in claims.unrolled("sharper-a", "sharper-a-step")]
    return [(kind, f"bound ({b.label})", b.values) for kind, b in found if not b.outside]


def steady_bounds(model: Model) -> list[tuple[str, str, Any, float]]:
    """The bounds on the steady state: their kind, their name, their values by mu, their ceiling."""
    claims, found = _claims(model, 1.0, 1), []
    for kind, label in ("printed", "3.47"), ("printed", "3.156"), ("sharper", "sharper-a"):
        if label in table(model, 1.0) and not claims.refusal():
            values = claims.values(label)
            ceiling = formula(label).ceiling(**values)
            if 0 < ceiling < np.inf and not formula(label).outside(**values, mu=ceiling / 2):
                function = partial(_at_steps, claims, label)
                found.append((kind, f"bound ({label})", function, ceiling))
    return found


def _at_steps(claims: Claims, label: str, mu: Array) -> Array:
    return np.array([formula(label).exact(**claims.values(label), mu=step) for step in mu])
