"""The property tests of a report's results, shared out among the cores.

This process takes results from the front, and each worker from the back, so that a worker derives
only some sections. The cases of a result depend on the seed alone, and not on who tests it.
"""

import gc
import os
import shlex
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Event, Thread

from sgaproof.errors import InputError, LimitError
from sgaproof.proof.context import READER
from sgaproof.report import sources
from sgaproof.report.records import PropertyTest, Record
from sgaproof.search import budget
from sgaproof.search.budget import LONGEST, SELDOM, Budget
from sgaproof.search.worker import Stopped, stream
from sgaproof.strategies.testing import examination, is_testable

MAX_EXAMPLES = 100_000
MAX_PROCESSES = 8
SECONDS = 60, 2  # that one result may take: at first, and for each case
WORTH_A_WORKER = 120  # cases in all, below which a worker would start too late to help


def check_options(examples: object, seed: object) -> None:
    if type(examples) is not int or examples < 1:
        raise InputError(f"the number of property tests must be 1 or more, not {examples!r}")
    if examples > MAX_EXAMPLES:
        raise LimitError(f"the limit is {MAX_EXAMPLES:,} property tests of each result")
    if type(seed) is not int:
        raise InputError(f"the seed must be a whole number, not {seed!r}")


def testable(records: Sequence[Record]) -> list[Record]:
    """Those with a statement that is more than a hypothesis or a definition."""
    return [r for r in records if r.result and not r.failure and is_testable(r.result)]


def examine(
    records: Sequence[Record], examples: int, seed: int, advance: Callable[[], object] = int
) -> None:
    """Give each testable record its `property_test`, and call `advance` after each."""
    waiting, cancel = deque(wanted := testable(records)), Event()

    def here(record: Record) -> None:
        record.property_test = _tested(record, examples, seed)
        advance()

    def elsewhere() -> None:
        with suppress(IndexError, Stopped, RuntimeError, InputError):
            while not cancel.is_set():
                record = waiting.pop()
                job = _in_worker, record.file, record.label, examples, seed
                [record.property_test] = stream(*job, allowed=Budget.of(LONGEST), cancel=cancel)
                advance()

    # A proof file may check itself, and a worker that ran it would start workers in its turn.
    useful = len(wanted) * (examples + 2) // WORTH_A_WORKER if READER.get() is None else 0
    count = min(_cores() - 1, MAX_PROCESSES - 1, len(wanted) - 1, useful)
    threads = [Thread(target=elsewhere, daemon=True) for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        for record in _from_the_front(waiting):
            here(record)
        for thread in threads:
            thread.join()
    finally:
        cancel.set()
    for record in wanted:
        if record.property_test is None:  # its worker was lost
            here(record)


def _from_the_front(waiting: deque[Record]) -> Iterator[Record]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_worker(file: str, label: str, examples: int, seed: int) -> Iterator[PropertyTest]:
    gc.set_threshold(*SELDOM)  # as on the command line
    [record] = (r for r in _gathered(Path(file) if file else label) if r.label == label)
    yield _tested(record, examples, seed)


@cache
def _gathered(target: sources.Target) -> list[Record]:
    return sources.gather([target])


def _tested(record: Record, examples: int, seed: int) -> PropertyTest:
    result, (first, each) = record.result, SECONDS
    assert result is not None
    job = examination(result, seed=seed, settings={"max_examples": examples})
    try:
        coverage = budget.enforce(first + each * examples, job)
    except AssertionError as failure:
        again = ["sgaproof", "check", record.file or record.label, "--symbolic"]
        again += ["--property-tests", str(examples), "--seed", str(seed)]
        return PropertyTest("failed", seed, failure=str(failure), command=shlex.join(again))
    except InputError as error:
        return PropertyTest("untested", seed, untested=[str(error)])
    untested = [f"{result.text(goal)}: {why}" for goal, why in coverage.untested.items()]
    cases, dimensions = min(coverage.cases.values(), default=0), sorted(coverage.dimensions)
    return PropertyTest("untested" if untested else "passed", seed, cases, dimensions, untested)
