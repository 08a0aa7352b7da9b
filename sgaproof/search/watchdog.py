"""A thread that looks at running jobs from outside, and can interrupt them.

A signal would reach only the main thread, and only on POSIX. This thread lives only while there
is something to watch.
"""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType

TICK = 0.02  # seconds between two looks
# An exception in the middle of these could leave a lock held, or a module half loaded.
FRAGILE = ("importlib", "_frozen_importlib", "threading", "weakref", "_weakrefset", "z3", "numba")
BOOKKEEPING = ("contextlib.py", "budget.py", "watchdog.py")

# Where one thread cannot read another's clock, all go by that of the process.
_PER_THREAD = hasattr(time, "pthread_getcpuclockid")
clock = time.thread_time if _PER_THREAD else time.process_time


def clock_of_this_thread() -> Callable[[], float]:
    """`clock`, for another thread to read."""
    if _PER_THREAD:
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return clock


def memory_in_use(pid: int | None = None) -> int:
    """The resident bytes of a process, by default this one; 0 if it is gone."""
    import psutil

    with suppress(psutil.Error):
        return int(psutil.Process(pid).memory_info().rss)
    return 0


class _Watchdog:
    def __init__(self) -> None:
        self.looks: set[Callable[[], object]] = set()
        self.lock = threading.Lock()
        self.running = False

    def run(self) -> None:
        while True:
            time.sleep(TICK)
            with self.lock:
                if not (looks := list(self.looks)):
                    self.running = False
                    return
            for look in looks:
                with suppress(OSError):  # its thread has just ended
                    look()


_watchdog = _Watchdog()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(_Watchdog.__init__, _watchdog))


def watch(look: Callable[[], object]) -> None:
    """Call `look` at each tick from now on."""
    with _watchdog.lock:
        _watchdog.looks.add(look)
        if not _watchdog.running:
            threading.Thread(target=_watchdog.run, name="sgaproof watchdog", daemon=True).start()
            _watchdog.running = True


def forget(look: Callable[[], object]) -> None:
    with _watchdog.lock:
        _watchdog.looks.discard(look)


@contextmanager
def watching(look: Callable[[], object]) -> Iterator[None]:
    watch(look)
    try:
        yield
    finally:
        forget(look)


def interrupt(thread: int, caller: object, error: type[BaseException]) -> None:
    """Raise an error in a thread, if it is beneath the frame `caller` and at a safe place."""
    with _watchdog.lock:  # so that the thread cannot get past `forget` meanwhile
        if _can_stop(sys._current_frames().get(thread), caller):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(error)
            )


def _can_stop(frame: FrameType | None, caller: object) -> bool:
    if frame is None or os.path.basename(frame.f_code.co_filename) in BOOKKEEPING:
        return False
    while frame is not None and frame is not caller:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package in FRAGILE or frame.f_code.co_name == "__del__":
            return False
        frame = frame.f_back
    return frame is not None
