"""Ensembles of runs, on threads or any executor, with the same bits either way."""

import pickle
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.numeric.engine import inputs, schedules
from sgaproof.numeric.engine.failures import TRANSIENT, Failure, failure
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.jobs import Block, Job
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.engine.run import Run

if TYPE_CHECKING:
    from sgaproof.instances.instance import Instance

STEPS = 2_000  # unless more or fewer are asked for
MAX_POINTS = 10**7  # steps times step-sizes
MAX_STATE = 10**6  # the state's entries times step-sizes
MAX_WORKERS = 1_024
PATIENCE = 2  # seconds before a progress bar appears
IN_FLIGHT = 200 * 2**20  # bytes of results that may wait for their turn to be added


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
    """Run a recursion `runs` times, and average the squared error and its square at each step.

    `mu` is a constant, `Harmonic(tau)`, a function of the index i = 0, 1, ..., or a list of these,
    which then share their draws. `workers` threads, or an `executor`, share the runs; neither
    changes a bit of the result. There are 2,000 `steps` by default, or one for each row of a pass
    in order. A run that diverges, or meets an operation such as 0/0, is warned of, with its step.

    The model may be a setting's example. Its own step-size is then the default.

    >>> from sgaproof.numeric.models.lms import LMS
    >>> run = simulate(LMS(R_u=1, w_o=[1, -1], sigma_v2=0.01), mu=[0.01, 0.02], steps=500)
    >>> run.m2.shape
    (2, 500)
    """
    if not isinstance(model, Model):
        from sgaproof.numeric.verdicts.examples import model_and_step

        model, mu = model_and_step(model, mu)
    run = ensemble(model, mu, runs, steps, seed, workers, executor)
    for note in run.failures():
        warnings.warn(note, RuntimeWarning, stacklevel=2)
    return run


def ensemble(
    model: Model,
    mu: schedules.StepSizes,
    runs: int,
    steps: int | None,
    seed: int,
    workers: int,
    executor: Executor | None,
    marks: tuple[int, ...] = (),
    watch: Callable[[Array], None] = lambda squared: None,
    *,
    prepared: Model | None = None,
) -> Run:
    """`simulate`, which also shows `watch` each block's squared errors at the marked steps."""
    runs, steps, each = check_job(model, mu, runs, steps)
    seed, workers = inputs.whole("seed", seed, least=0), inputs.whole("workers", workers)
    if workers > MAX_WORKERS:
        raise LimitError(f"workers is {workers:,}; the limit is {MAX_WORKERS:,}")
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            "executor must be a concurrent.futures.Executor, such as client.get_executor()"
        )
    sizes = np.column_stack([schedules.values(schedule, steps) for schedule in each])
    job = Job(prepared or model.prepared(runs * sizes.size), sizes, runs, seed, marks)
    if isinstance(executor, ProcessPoolExecutor):
        _check_that_it_travels(job.model)
    sums, lost = np.zeros((*sizes.shape, 3)), np.full((len(each), 2), (steps, 0))
    with closing(_in_order(job, workers, executor)) as blocks, np.errstate(all="ignore"):
        for number, block in enumerate(_with_progress(blocks, job.blocks)):
            sums += block.sums
            if not (finite := np.isfinite(sums[:, :, 0])).all():
                first = np.where(finite.all(axis=0), steps, finite.argmin(axis=0))
                sooner = first < lost[:, 0]
                lost[sooner, 0], lost[sooner, 1] = first[sooner], number
            watch(block.marked)
        means, start = sums.T / runs, model.squared_error(model.state)
    failed: list[Failure | None] = [None] * len(each)
    for k, (step, number) in enumerate(lost.tolist()):
        if step < steps:
            cause = _passing_overflow(model, each[k], sizes[-1, k]) or job.fault(number, k, step)
            failed[k] = failure(start, means[0, k, :step], cause)
    return Run(model, each, schedules.is_list(mu), runs, seed, means, failed)


def _passing_overflow(model: Model, schedule: schedules.Schedule, last: float) -> str:
    """Large early steps may overflow a recursion that is known to converge."""
    late = schedule(10**12) if isinstance(schedule, schedules.Harmonic) else last
    with np.errstate(all="ignore"):
        level = model.steady_state(late) if callable(schedule) else None
    return TRANSIENT if level is not None and level < np.inf else ""


def _check_that_it_travels(model: Model) -> None:
    try:
        pickle.dumps(model)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"the model cannot be sent to other processes ({error}); define its functions with "
            "def at the top of a module, or use workers= in place of the executor"
        ) from None


def check_job(
    model: Model, mu: schedules.StepSizes, runs: int, steps: int | None
) -> tuple[int, int, list[schedules.Schedule]]:
    """The runs, the steps and the schedules. A pass in order is the same in every run."""
    if not isinstance(model, Model):
        raise InputError(f"a model such as LMS(...) or Update(...) is needed, not {model!r}")
    runs, each = inputs.whole("runs", runs), schedules.schedules(mu)
    steps = (model.length or STEPS) if steps is None else inputs.whole("steps", steps)
    if model.length and steps > model.length:
        raise InputError(f"one pass over the rows has {model.length:,} steps, not {steps:,}")
    for what, count, limit in (
        ("steps", steps, MAX_POINTS),
        ("entries", model.state.size, MAX_STATE),
    ):
        if count * len(each) > limit:
            raise LimitError(
                f"{count:,} {what} for {len(each):,} step-size(s); the limit is {limit:,} in all"
            )
    return 1 if model.length else runs, steps, each


def _in_order(job: Job, workers: int, executor: Executor | None) -> Generator[Block, None, None]:
    """The job's blocks, with few enough under way that memory does not grow with the runs."""
    numbers = range(job.blocks)
    if executor is None and (workers == 1 or job.blocks == 1):
        for number in numbers:
            yield from job.run(numbers[number : number + 1])
        return
    room = max(IN_FLIGHT // job.block_bytes, workers)
    tasks = min(4 * workers if executor is None else max(2 * workers, 64), room)
    # A task that travels takes the model along, so it should be worth the journey.
    bundle = 1 if executor is None else max(min(job.blocks // 16, 64, room // tasks), 1)
    waiting: deque[Future[list[Block]]] = deque()
    with ExitStack() as stack:
        pool = executor or stack.enter_context(ThreadPoolExecutor(workers))
        stack.callback(lambda: [future.cancel() for future in waiting])
        try:
            for first in numbers[::bundle]:
                waiting.append(pool.submit(Job.run, job, numbers[first : first + bundle]))
                if len(waiting) >= tasks:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()
        except BrokenExecutor:
            raise InputError(
                "a worker of the executor stopped; each must be able to import the model's "
                "functions, and a script needs the guard if __name__ == '__main__'"
            ) from None


def _with_progress(blocks: Iterator[Block], count: int) -> Iterator[Block]:
    """On a terminal, a bar appears once the job has taken a while."""
    began = time.monotonic()
    for done, block in enumerate(blocks, start=1):
        yield block
        if time.monotonic() - began >= PATIENCE and sys.stderr and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            console = Console(stderr=True)
            yield from track(blocks, "Simulating", count, done, console=console, transient=True)
