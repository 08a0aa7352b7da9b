"""The two entry points, which take a model or the example of a setting."""

import warnings
from collections.abc import Collection
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING, Any

from sgaproof.errors import InputError
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.ensemble import Sampler
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.engine.run import Run
from sgaproof.numeric.verdicts.bounds import Bound
from sgaproof.numeric.verdicts.compare import Comparisons, compare

if TYPE_CHECKING:
    from sgaproof.instances.instance import Instance


def _model_and_step(model: "Model | Instance", mu: Any) -> tuple[Model, Any]:
    """An example becomes a model, and by default keeps its own step-size."""
    if isinstance(model, Model):
        return model, mu
    from sgaproof.numeric.verdicts.examples import Example

    example = Example(model, steered=mu is not None)
    return example, example._results().default_step() if mu is None else mu


def simulate(
    model: "Model | Instance",
    mu: Any = None,
    runs: int = 10_000,
    steps: int | None = None,
    seed: int = 0,
    workers: int = 1,
    *,
    executor: Executor | None = None,
) -> Run:
    """Run a `model` `runs` times, and average `|error|^2`, `|error|^4` and the excess risk.

    `mu` is a constant, `Harmonic(tau)`, a function of the index i = 0, 1, ..., or a list of these,
    which then share their draws. The example of a setting is a model too, with its own default
    `mu`. There are 2,000 `steps` by default, or one for each row of a pass in order. `workers`
    threads, or an `executor`, share the runs; one `seed` gives the same bits either way. It warns
    of a run that diverges or meets an operation such as 0/0.

    >>> sga.simulate(sga.Quadratic(H=1, w_o=1), mu=[0.01, 0.02], runs=100, steps=500).m2.shape
    (2, 500)
    """
    model, mu = _model_and_step(model, mu)
    run = Run(Sampler(runs, seed, workers, executor), model, mu, steps)
    for note in run._failures():
        warnings.warn(note, RuntimeWarning, stacklevel=2)
    return run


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
    """Hold each result that speaks of a `model` against it, and list their status and slack.

    These are the lectures' results for a built-in model, and a setting's own for its example;
    `labels` keeps only some. `runs`, `steps`, `seed`, `workers` and `executor` are as for
    `simulate`, and `false_alarm` as for `compare`. Without `mu`, a step that the bounds cover is
    taken, and the list's `advice` says if the run is too short. Its `run` is the simulation.

    >>> sga.confirm(sga.LMS(R_u=1, w_o=1, sigma_v2=0.01), mu=0.02, runs=100, labels=["3.47"])
    3.47: confirmed, slack 1 (exact, steady state)
    """
    from sgaproof.numeric.verdicts.valuation import results_of

    built, mu = _model_and_step(model, mu)
    results = partial(results_of, built)
    mu = results().default_step() if (by_default := mu is None) else mu
    if labels is not None:
        labels = [labels] if isinstance(labels, str) else labels
        known = {label: None for one in schedules.schedules(mu) for label in results(one).covers()}
        if not known.keys() & labels:
            those = ", ".join(known)
            raise InputError(f"none of these labels applies here; those that do are {those}")

    def bounds(schedule: schedules.Schedule, steps: int) -> list[Bound]:
        return results(schedule, steps).all_bounds(labels)

    job = runs, steps, seed, workers
    found = compare(built, mu, bounds, *job, executor=executor, false_alarm=false_alarm)
    if by_default:
        found.advice = results(mu, found.run.steps).advice()
    return found
