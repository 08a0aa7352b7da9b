"""The one budget of every search and step: it counts work, and the clock is only a backstop.

A search calls `charge` wherever it spends, with an amount that depends on the problem alone: the
terms of a polynomial, the iterations of a solver. So it takes the same course on every machine and
under any load. A cache that outlives a search must charge nothing, or be `remembered`.

- Under `limit`, a search asks for what is `left`, and gives up by itself when it is `spent`.
- Under `within`, a job is ended once its work is used up, so that a search which was cut short is
  never taken for one that found nothing.
- `enforce` and `Budget` turn the user's seconds into work, and also end the whole job when those
  seconds have passed. The clock never chooses a method.

>>> with limit(1000), limit(5000):
...     charge(400)
...     left()
600
>>> enforce(0.01, lambda: any(n < 0 for n in range(10**12)))
Traceback (most recent call last):
sgaproof.search.budget.OutOfBudget: the time limit of 0.01 s was reached
"""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from math import inf
from numbers import Real
from time import monotonic
from typing import NamedTuple, TypeVar, TypeVarTuple

from sgaproof.errors import InputError, LimitError
from sgaproof.search import watchdog

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

SELDOM = 50_000, 50, 100  # thresholds of the garbage collector

WORK_PER_SECOND = 800_000  # a little under what one core does; see `benchmarks/work.py`
MEMORY = 2 * 2**30  # bytes, for each enforced job and each worker
GRACE = 0.4  # seconds in which a late job may still end by itself
PAUSE = 0.2  # seconds that an interrupted job has to clean up, before it is interrupted again
LONGEST = 1e6  # seconds; a longer timeout is cut to this


class OutOfBudget(LimitError):
    """A job was ended for lack of work, time or memory, which says nothing about its claim."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds  # that the user allowed, unless it was memory that ran out


class _Interrupt(BaseException):
    """Carries a job up to the call that set its budget, past every handler of errors."""


class _Meter(threading.local):
    def __init__(self) -> None:
        self.used = 0
        self.end = inf  # the value of `used` at which the innermost `limit` is spent
        self.last = inf  # and that at which the innermost `within` ends its job
        self.backstop: _Backstop | None = None
        self.clock = watchdog.Clock()


_meter = _Meter()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Meter.__init__(_meter))


def work_for(seconds: float) -> float:
    """The work that so many of the user's seconds allow."""
    return min(seconds, LONGEST) * WORK_PER_SECOND // 1


def charge(work: int) -> None:
    """Count some work, in units of about a microsecond."""
    _meter.used += work
    check()


def check() -> None:
    """End the job around this call, if its work is used up or its backstop is reached."""
    if _meter.used >= _meter.last or ((backstop := _meter.backstop) and backstop.reached):
        raise _Interrupt


def used() -> int:
    """All the work that this thread has been charged."""
    return _meter.used


def left() -> float:
    """The work that remains, which is infinite outside any budget."""
    return max(_meter.end - _meter.used, 0)


def spent() -> bool:
    return _meter.used >= _meter.end


@contextmanager
def limit(work: float) -> Iterator[None]:
    """Allow a block at most this much of what is left.

    In a generator, the block must hold no `yield`: the limit would bind the caller too.
    """
    outer = _meter.end
    if work < left():
        _meter.end = _meter.used + int(work)  # so that no rounding depends on earlier jobs
    try:
        yield
    finally:
        _meter.end = outer
    check()


@contextmanager
def uncharged() -> Iterator[None]:
    """For work that is done once in a process, and so must not sway the job that asks first."""
    before = _meter.used, _meter.end, _meter.last
    _meter.end = _meter.last = inf
    try:
        yield
    finally:
        _meter.used, _meter.end, _meter.last = before


def within(work: float, job: Callable[[], T], reason: OutOfBudget | None = None) -> T:
    """What job() gives, or `OutOfBudget` once it has been charged this much work."""
    end, last = _meter.end, _meter.last
    own = _meter.used + int(work) if work < inf else inf
    try:
        _meter.end, _meter.last = min(end, own), min(last, own)
        return job()
    except _Interrupt:
        if _meter.used < own:
            raise  # it is meant for a job around this one
    finally:
        _meter.end, _meter.last = end, last
    check()
    raise reason or OutOfBudget("the limit on work was reached")


def enforce(seconds: float, job: Callable[[], T]) -> T:
    """Run a whole job within the work for `seconds`, and within that much processor time."""
    late = OutOfBudget(f"the time limit of {seconds:g} s was reached", seconds)
    backstop = _Backstop(late, end=_meter.clock() + min(seconds, LONGEST))
    with collecting_seldom():
        return backstop.run(lambda: within(work_for(seconds), job, late))


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Proofs are many small objects that live long. Looking among them took a quarter of a step."""
    before = gc.get_threshold()
    if seldom := 0 < before[0] < SELDOM[0]:
        gc.set_threshold(*SELDOM)
    try:
        yield
    finally:
        if seldom:
            gc.set_threshold(*before)


def remembered(search: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """Cache a search. Each later call is charged what the first was, as if it had run again."""
    answers = lru_cache(maxsize=1 << 13)(lambda *_: list[tuple[int, T]]())

    @wraps(search)
    def recall(*arguments: *Arguments) -> T:
        start, known = used(), answers(*arguments)
        for work, answer in known:
            if work < left():
                charge(work)
                return answer
        answer = search(*arguments)
        if not spent():  # or else more work might have given another answer
            known[:] = [(used() - start, answer)]
        return answer

    return recall


def is_enforced() -> bool:
    """Whether this call is part of a job that is ended when its work is used up."""
    return _meter.last < inf


@contextmanager
def at_backstop(stop: Callable[[], object]) -> Iterator[None]:
    """Have another thread call `stop` once the backstop is reached, for a solver outside Python."""
    backstop = _meter.backstop
    watchdog.watch(look := lambda: backstop and backstop.reached and stop())
    try:
        yield
    finally:
        watchdog.forget(look)


class Budget(NamedTuple):
    """What a user's `timeout` allows, in a form that can be sent to a worker process."""

    work: float
    deadline: float  # by the wall clock, which all the processes of a machine share

    @staticmethod
    def of(timeout: object) -> Budget:
        """The budget of a job that starts now."""
        if isinstance(timeout, bool) or not isinstance(timeout, Real) or not float(timeout) > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
        seconds = min(float(timeout), LONGEST)
        return Budget(work_for(seconds), monotonic() + seconds)

    def seconds_left(self) -> float:
        """The seconds until the deadline, which are negative once it has passed."""
        return self.deadline - monotonic()

    def run(self, job: Callable[[], T]) -> T:
        """Run a job that shares out this work by itself; `OutOfBudget` ends it at the deadline."""
        with limit(self.work):
            late = OutOfBudget("the time limit was reached")
            return _Backstop(late, deadline=self.deadline).run(job)


class _Backstop:
    """Ends a job at `end` by its processor time, at a `deadline`, or past `MEMORY` more bytes.

    The job ends at its next `check`. If that does not come within `GRACE`, it is interrupted.
    """

    def __init__(self, late: OutOfBudget, end: float = inf, deadline: float = inf) -> None:
        self.late, self.end, self.deadline = late, end, deadline
        self.outer, self.clock = _meter.backstop, _meter.clock
        self.start, self.interrupted = self.clock(), -inf
        self.memory: int | None = None  # in use near the start
        self.failure: OutOfBudget | None = None
        self.reached = False  # this backstop, or one around it
        self.caller: object = None

    def run(self, job: Callable[[], T]) -> T:
        try:
            try:
                _meter.backstop, self.caller = self, sys._getframe()
                watchdog.watch(self._look)
                return job()
            finally:
                self._leave()
        except MemoryError:
            self.failure = OutOfBudget("the memory ran out")
        except _Interrupt:
            self._leave()  # again, since it may have come in the middle of that
            if self.failure is None:
                raise  # it is meant for a job around this one
        check()
        raise self.failure

    def _leave(self) -> None:
        watchdog.forget(self._look)
        self.caller, _meter.backstop = None, self.outer

    def _look(self) -> None:
        """Runs in the watchdog's thread."""
        self.clock.excuse_imports(self.caller)
        now = self.clock()
        overdue = max(now - self.end, monotonic() - self.deadline)
        if overdue >= 0:
            self.failure = self.failure or self.late
        if now > self.start + GRACE / 2:  # most jobs are over sooner, and then cost nothing
            in_use = watchdog.memory_in_use()
            self.memory = self.memory or in_use
            if in_use > self.memory + MEMORY:
                reason = f"the memory limit of {MEMORY // 2**20:,} MB was reached"
                self.failure, overdue = OutOfBudget(reason), inf
        self.reached = bool(self.failure or (self.outer and self.outer.reached))
        due = overdue > GRACE and now > self.interrupted + PAUSE
        if due and watchdog.interrupt(self.clock.thread, self.caller, _Interrupt):
            self.interrupted = now
