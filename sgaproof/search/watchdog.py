"""A thread that reads the clocks of running jobs, and can interrupt them at their backstop.

A signal would reach only the main thread, and only on POSIX. This thread lives only while there is
something to watch.
"""

import ctypes
import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

TICK = 0.02  # seconds between two looks
# An exception in the middle of these could leave a lock held, or a module half loaded.
FRAGILE = {"importlib", "threading", "weakref", "_weakrefset", "z3", "numba"}
BOOKKEEPING = ("contextlib.py", "budget.py", "watchdog.py")


class Clock:
    """The processor time of the thread that makes it, which any thread can read.

    It leaves out what the watchdog has seen go into imports, so that the first call of a solver
    has as much time as the second.
    """

    def __init__(self) -> None:
        self.thread = threading.get_ident()
        self._read = time.process_time  # where one thread cannot read the clock of another
        if hasattr(time, "pthread_getcpuclockid"):
            self._read = partial(time.clock_gettime, time.pthread_getcpuclockid(self.thread))
        self._excused = self._seen = 0.0

    def __call__(self) -> float:
        return self._read() - self._excused

    def excuse_imports(self, caller: object) -> None:
        now = self._read()
        if "importlib" in _packages(self.thread, caller):
            self._excused += min(now - self._seen, 2 * TICK)
        self._seen = now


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


def interrupt(thread: int, caller: object, error: type[BaseException]) -> bool:
    """Raise an error in a thread, if it is beneath the frame `caller` and at a safe place."""
    with _watchdog.lock:  # so that the thread cannot get past `forget` meanwhile
        if not (packages := _packages(thread, caller)) or packages & FRAGILE:
            return False
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))
        return True


def _packages(thread: int, caller: object) -> set[str]:
    """The packages whose code a thread is running for `caller`; none if it must not be stopped."""
    # In Python 3.11 a collection can start while a frame object is made, and let the other thread
    # free that very frame.
    collecting = gc.isenabled()
    gc.disable()
    try:
        callbacks = [getattr(callback, "__code__", None) for callback in gc.callbacks]
        frame, packages = sys._current_frames().get(thread), set()
        if frame is None or os.path.basename(frame.f_code.co_filename) in BOOKKEEPING:
            return set()
        while frame is not None and frame is not caller:
            if frame.f_code.co_name == "__del__" or frame.f_code in callbacks:
                return set()  # an exception would be printed there, and go no further
            packages.add(str(frame.f_globals.get("__name__")).partition(".")[0])
            frame = frame.f_back
        return set() if frame is None else packages
    finally:
        if collecting:
            gc.enable()
