"""The one budget of every search and step. No other module of the search reads a clock.

It counts the processor time of the present thread, so that a busy machine changes no verdict.
Budgets nest, and an inner one ends no later than those around it. There are two kinds:

- Under `limit`, a search asks for what is `left`, and gives up by itself when it is `spent`.
- Under `enforce`, a job is ended wherever it is, so that a search which was cut short can never
  be taken for one that found nothing.

>>> with limit(60), limit(3600):
...     0 < left() <= 60
True
>>> enforce(0.01, lambda: any(n < 0 for n in range(10**12)))
Traceback (most recent call last):
sgaproof.search.budget.OutOfBudget: the time limit of 0.01 s was reached
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from math import inf
from time import monotonic
from typing import NamedTuple, Self, TypeVar

from sgaproof.errors import LimitError
from sgaproof.search import watchdog

T = TypeVar("T")

MEMORY = 2 * 2**30  # bytes, for each enforced job and each worker
GRACE = 0.4  # seconds in which a job may still end by itself
PAUSE = 0.2  # seconds that an interrupted job has to clean up, before it is interrupted again


class OutOfBudget(LimitError):
    """A job was ended for lack of time or memory, which says nothing about its claim."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds  # if it was time that ran out


class _Interrupt(BaseException):
    """No handler of errors stops this on its way up to `enforce`."""


class Timeout(NamedTuple):
    """So many seconds of processor time, with as many of the wall clock as a backstop.

    A search plans by the first alone, so that load can end it early but never changes its course.
    """

    seconds: float
    deadline: float  # by `time.monotonic`, which all the processes of a machine share

    @classmethod
    def start(cls, seconds: float) -> Self:
        return cls(seconds, monotonic() + seconds)

    def left(self) -> float:
        """The seconds until the backstop, which are negative once it has passed."""
        return self.deadline - monotonic()


class _Budget(NamedTuple):
    end: float = inf  # of the innermost limit, by the thread's clock
    last: float = inf  # of the innermost enforced job
    deadline: float = inf  # of a `Timeout`

    def left(self, now: float) -> float:
        return max(self.end - now, 0) if monotonic() < self.deadline else 0


class _Thread(threading.local):
    def __init__(self) -> None:
        self.budget, self.clock = _Budget(), watchdog.Clock()


_thread = _Thread()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Thread.__init__(_thread))


def left() -> float:
    """The seconds that remain, which are infinite outside any budget."""
    return _thread.budget.left(_thread.clock())


def spent() -> bool:
    return not left()


def check() -> None:
    """End the enforced job around this call, if its time is up."""
    if _thread.clock() >= _thread.budget.last:
        raise _Interrupt


def limit(seconds: float, deadline: float = inf) -> AbstractContextManager[None]:
    """Allow a block at most `seconds` of what is left. `limit(*timeout)` keeps a `Timeout`.

    In a generator, the block must hold no `yield`: the limit would bind the caller too.
    """
    end, last, backstop = _thread.budget
    return _under(_Budget(min(end, _thread.clock() + seconds), last, min(deadline, backstop)))


def overtime(seconds: float) -> AbstractContextManager[None]:
    """Allow a block `seconds` whatever its `limit` has left, to finish with what was found."""
    _, last, backstop = _thread.budget
    return _under(_Budget(min(last, _thread.clock() + seconds), last, backstop))


@contextmanager
def _under(budget: _Budget) -> Iterator[None]:
    outer, _thread.budget = _thread.budget, budget
    try:
        yield
    finally:
        _thread.budget = outer
    check()


def when_spent(stop: Callable[[], object]) -> AbstractContextManager[None]:
    """Have another thread call `stop` once nothing is left, for a solver outside Python."""
    budget, now = _thread.budget, _thread.clock
    return watchdog.watching(lambda: budget.left(now()) or stop())


def is_enforced() -> bool:
    """Whether this call is part of a job that `enforce` runs."""
    return _thread.budget.last < inf


def enforce(seconds: float, job: Callable[[], T]) -> T:
    """What job() gives, or `OutOfBudget` past `seconds` or past `MEMORY` more bytes."""
    outer, start = _thread.budget, _thread.clock()
    last = start + min(seconds, sys.float_info.max)
    guard = _Guard(start, last)
    try:
        try:
            _thread.budget = _Budget(min(outer.end, last), min(outer.last, last), outer.deadline)
            watchdog.watch(guard.look)
            return job()
        finally:
            guard.leave(outer)
    except MemoryError:
        failure = OutOfBudget("the memory ran out")
    except _Interrupt:
        guard.leave(outer)  # again, since it may have come in the middle of that
        if not guard.full and outer.last <= last:
            raise  # it is meant for a job around this one
        failure = OutOfBudget(f"the time limit of {seconds:g} s was reached", seconds)
        if guard.full:
            failure = OutOfBudget(f"the memory limit of {MEMORY // 2**20:,} MB was reached")
    check()
    raise failure


class _Guard:
    """Interrupts a job that does not end by itself. `look` runs in the watchdog's thread."""

    def __init__(self, start: float, last: float) -> None:
        self.start, self.overdue = start, last + GRACE
        self.clock = _thread.clock
        self.caller: object = sys._getframe(1)
        self.memory: int | None = None  # in use near the start
        self.full, self.interrupted = False, -inf

    def look(self) -> None:
        self.clock.excuse_imports(self.caller)
        now = self.clock()
        if now > self.start + GRACE / 2:  # most jobs are over sooner, and then cost nothing
            used = watchdog.memory_in_use()
            self.memory = self.memory or used
            self.full |= used > self.memory + MEMORY
        due = (self.full or now > self.overdue) and now > self.interrupted + PAUSE
        if due and watchdog.interrupt(self.clock.thread, self.caller, _Interrupt):
            self.interrupted = now

    def leave(self, outer: _Budget) -> None:
        watchdog.forget(self.look)
        self.caller, _thread.budget = None, outer
