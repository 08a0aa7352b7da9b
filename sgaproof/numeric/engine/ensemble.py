"""Ensembles of runs, on threads or any executor, with the same bits either way."""

import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent import futures
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.numeric import inputs
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.compiled import LANES
from sgaproof.numeric.engine.jobs import Block, Job
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.engine.schedules import Schedule
from sgaproof.numeric.inputs import Array

STEPS = 2_000  # unless more or fewer are asked for
MAX_POINTS = 10**7  # steps times step-sizes
MAX_STATE = 10**6  # the state's entries times step-sizes
MAX_WORKERS = 1_024
PATIENCE = 2  # seconds before a progress bar appears
IN_FLIGHT = 200 * 2**20  # bytes of results that may wait for their turn to be added
HUGE = 1e250  # an error that overflows is surely past this, by more than chance could explain
GROWTH = 1e10  # by which an error has grown before an overflow inside a step is divergence
TRANSIENT = "an overflow in its transient"


@dataclass(frozen=True)
class Failure:
    """Why a run left the floating-point numbers: it diverged, or one operation failed."""

    step: int
    cause: str = ""  # empty if the run diverged
    reached: float = 0.0  # what the squared error of a run that diverged has surely passed

    def __str__(self) -> str:
        return f"{f'met {self.cause}' if self.cause else 'diverged'} at step {self.step}"


def _failure(start: float, before: Array, cause: str) -> Failure:
    """The failure that follows the mean squared errors `before`.

    `cause` is the operation that failed, or empty if it is the squared error that overflowed.
    """
    step, last = len(before) + 1, before[-1] if len(before) else start
    if not cause and (start < HUGE or last > start):
        return Failure(step, reached=HUGE)
    if "overflow" in cause and cause != TRANSIENT and last > GROWTH * max(start, 1):
        return Failure(step, reached=last / GROWTH)
    return Failure(step, cause or "an overflow of the squared error")


@dataclass(eq=False, repr=False)
class Averages:
    """The mean of the squared error and of its square, over the runs, at each step."""

    model: Model
    schedules: Sequence[Schedule]
    sizes: Array  # by step and schedule
    runs: int
    steps: int
    seed: int
    table: Array  # m2, m4 and their two standard errors, each by schedule and step
    failed: Sequence[Failure | None]  # by schedule
    beside: Array | None = None  # the excess risk and its standard error, if they were measured


class Sampler:
    """Makes the runs of one call. They share a seed, so they can be repeated for a closer look."""

    def __init__(self, runs: int, seed: int, workers: int = 1, executor: Executor | None = None):
        self.runs, self.seed, self.executor = runs, inputs.whole("seed", seed, least=0), executor
        self.workers = inputs.whole("workers", workers)
        inputs.limited("workers is {}", self.workers, MAX_WORKERS)
        if executor is not None and not isinstance(executor, Executor):
            raise InputError(
                "executor must be a concurrent.futures.Executor, such as client.get_executor()"
            )
        self._prepared: dict[Model, Model] = {}

    def run(
        self,
        model: Model,
        mu: schedules.StepSizes,
        steps: int | None,
        marks: tuple[int, ...] = (),
        watch: Callable[[Array], None] = lambda squared: None,
    ) -> Averages:
        """Make the runs, and show `watch` each block's squared errors at the steps in `marks`."""
        runs, steps, each = check_job(model, mu, self.runs, steps)
        sizes = np.column_stack([schedules.values(schedule, steps) for schedule in each])
        if model not in self._prepared:
            self._prepared[model] = model._prepared(runs * sizes.size, runs)
        prepared = self._prepared[model]
        # In a pass in order, the runs of one group share out the rows that its cost is a mean over.
        runs = LANES if model.length and prepared.held else runs
        job = Job(prepared, sizes, runs, self.seed, marks)
        sums, lost = np.zeros((*sizes.shape, job.columns)), np.full((len(each), 2), (steps, 0))
        blocks = _in_order(job, self.workers, self.executor)
        with closing(blocks), np.errstate(all="ignore"):
            for number, block in enumerate(_with_progress(blocks, job.blocks)):
                sums += block.sums
                if not (finite := np.isfinite(sums[:, :, 0])).all():
                    first = np.where(finite.all(axis=0), steps, finite.argmin(axis=0))
                    sooner = first < lost[:, 0]
                    lost[sooner, 0], lost[sooner, 1] = first[sooner], number
                watch(block.marked)
            means, start = sums.T / runs, model.initial_error
            certain = bool(model.length) and not prepared.held_at_random
            table = _with_errors(means[:3], runs, certain)
            beside = _with_errors(means[3:], runs, certain) if job.columns > 3 else None
        failed: list[Failure | None] = [None] * len(each)
        for k, (step, number) in enumerate(lost.tolist()):
            if step < steps:
                cause = _transient(model, each[k], sizes[-1, k]) or job.fault(number, k, step)
                failed[k] = found = _failure(start, means[0, k, :step], cause)
                for part in [table] if beside is None else [table, beside]:
                    part[:, k, step:] = np.nan if found.cause else np.inf
        return Averages(model, each, sizes, runs, steps, self.seed, table, failed, beside)


def _with_errors(means: Array, runs: int, certain: bool) -> Array:
    """Each row but the last, and then their standard errors. A row's squares are in the next."""
    errors = np.sqrt(np.maximum(means[1:] - means[:-1] ** 2, 0) / (runs - 1))
    errors[np.isnan(errors)] = np.inf
    return np.concatenate([means[:-1], np.zeros(errors.shape) if certain else errors])


def _transient(model: Model, schedule: Schedule, last: float) -> str:
    """Large early steps may overflow a recursion that is known to converge."""
    late = schedule(10**12) if isinstance(schedule, schedules.Harmonic) else last
    with np.errstate(all="ignore"):
        level = model.steady_state(late) if callable(schedule) else None
    return TRANSIENT if level is not None and level < np.inf else ""


def check_job(model: Model, mu: Any, runs: int, steps: Any) -> tuple[int, int, list[Schedule]]:
    """The runs, the steps and the schedules. A pass in order is the same in every run."""
    if not isinstance(model, Model):
        raise InputError(f"a model such as LMS(...) or Update(...) is needed, not {model!r}")
    runs, each = inputs.whole("runs", runs), schedules.schedules(mu)
    steps = (model.length or STEPS) if steps is None else inputs.whole("steps", steps)
    if model.length and steps > model.length:
        raise InputError(f"one pass over the rows has {model.length:,} steps, not {steps:,}")
    limits = ("steps", steps, MAX_POINTS), ("entries", model.state.size, MAX_STATE)
    for what, count, limit in limits:
        if count * len(each) > limit:
            asked = f"{count:,} {what} for {len(each):,} step-size(s)"
            raise LimitError(f"{asked}; the limit is {limit:,} in all")
    return 1 if model.length else runs, steps, each


def _in_order(job: Job, workers: int, executor: Executor | None) -> Generator[Block, None, None]:
    """The job's blocks, with few enough under way that memory does not grow with the runs."""
    numbers = range(job.blocks)
    if executor is None and (workers == 1 or job.blocks == 1):
        for number in numbers:
            yield from job.run(numbers[number : number + 1])
        return
    try:
        if isinstance(executor, futures.ProcessPoolExecutor):
            pickle.dumps(job.model)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"the model cannot be sent to other processes ({error}); define its functions with "
            "def at the top of a module, or use workers= in place of the executor"
        ) from None
    room = max(IN_FLIGHT // job.block_bytes, workers)
    tasks = min(4 * workers if executor is None else max(2 * workers, 64), room)
    # A task that travels takes the model along, so it should be worth the journey.
    bundle = 1 if executor is None else max(min(job.blocks // 16, 64, room // tasks), 1)
    waiting: deque[futures.Future[list[Block]]] = deque()
    with ExitStack() as stack:
        pool = executor or stack.enter_context(futures.ThreadPoolExecutor(workers))
        stack.callback(lambda: [future.cancel() for future in waiting])
        try:
            for first in numbers[::bundle]:
                waiting.append(pool.submit(Job.run, job, numbers[first : first + bundle]))
                if len(waiting) >= tasks:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()
        except futures.BrokenExecutor:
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
