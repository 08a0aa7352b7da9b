"""Run a job in another process, under caps on time and memory.

A solver or an expansion cannot be interrupted from inside, but a process can be killed. Workers
are fresh interpreters, never forks, and do not import the caller's script; they are kept for reuse.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import IO, Any, TypeVar

from sgaproof.errors import InputError, Rejected
from sgaproof.search import budget
from sgaproof.search.budget import GRACE, Budget, OutOfBudget
from sgaproof.search.watchdog import memory_in_use

T = TypeVar("T")

POLL = 0.05
MAX_CORES = 8
# The caller's path comes last, since it may begin with a folder that has its own `random.py`.
_SERVE = """
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
sys.path += sys.argv[3:]
spec = PathFinder.find_spec("sgaproof", sys.argv[1:2])
spec.loader.exec_module(sys.modules.setdefault("sgaproof", module_from_spec(spec)))
from sgaproof.search.worker import _serve
_serve(sys.argv[2])
"""
_STARTED = b"sgaproof's messages follow\n"  # Python may print before, as from `sitecustomize`
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Stopped(Exception):
    """The job was cut short; the message says why."""


class _Worker:
    def __init__(self, module: str = __name__) -> None:
        path = [entry for entry in sys.path if isinstance(entry, str) and entry]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, Path(__file__).parents[2], module, *path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the caller, who then stops the worker
        )
        self.pid = 0  # on Windows, `process` may be only a launcher
        self.memory = 0
        self.inbox: SimpleQueue[bytes] = SimpleQueue()
        self.printed = b""  # before it was ready
        Thread(target=self._listen, args=(self.process.stdout,), daemon=True).start()

    def _listen(self, pipe: IO[bytes]) -> None:
        while (line := pipe.readline()) and not line.endswith(_STARTED):
            self.printed = (self.printed + line)[-2000:]
        self.pid = int(pipe.readline() or 0)
        _forward(pipe, self.inbox)

    def receive(self, allowed: Budget, cancel: Event | None) -> Any:
        """The next reply: its kind, which is "item", "done" or "error", and its content."""
        while allowed.seconds_left() > -GRACE and not (cancel and cancel.is_set()):
            try:
                message = self.inbox.get(timeout=POLL)
            except Empty:
                self.memory = memory_in_use(self.pid) if self.pid else 0
                if self.memory > budget.MEMORY:
                    limit = f"{budget.MEMORY // 2**20:,} MB"
                    raise Stopped(f"the memory limit of {limit} was reached") from None
                continue
            if message:
                return pickle.loads(message)
            if self.pid:
                raise Stopped("the search process ended unexpectedly")
            cause = self.printed.decode(errors="replace").strip().rpartition("\n")[2]
            raise Stopped(f"the search process did not start: {cause or 'it gave no reason'}")
        raise Stopped("the time limit was reached")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()  # type: ignore[union-attr]


_idle: list[_Worker] = []
_inherited: list[_Worker] = []


def cores() -> int:
    """How many processes may search at once. The variable SGAPROOF_JOBS may say."""
    if (chosen := os.environ.get("SGAPROOF_JOBS", "")).isdecimal():
        return max(int(chosen), 1)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_CORES)


def warm_up(module: str = __name__) -> None:
    """Let a worker start, and import a module of this package, while the caller reads its input."""
    if not _idle:
        _idle.append(_Worker(module))


def stream(
    job: Callable[..., Iterable[T]], *arguments: Any, allowed: Budget, cancel: Event | None = None
) -> Iterator[T]:
    """What job(*arguments) yields, until it ends or `Stopped` is raised. Its errors are passed on.

    The job shares out the work that is `allowed`, and is killed if it outlasts the deadline.
    """
    request = pickle.dumps((job, arguments, allowed))
    worker, reusable = _take(), False
    try:
        # From a thread, since a full pipe would block past the deadline.
        Thread(target=_send, args=(worker.process.stdin, request), daemon=True).start()
        while (reply := worker.receive(allowed, cancel))[0] == "item":
            yield reply[1]
        reusable = worker.memory < budget.MEMORY / 4 and len(_idle) < (os.cpu_count() or 1)
        if reply[0] == "error":
            raise reply[1]
    finally:
        if reusable:
            _idle.append(worker)
        else:
            worker.stop()


def _take() -> _Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    return _Worker()


@atexit.register
def stop_workers() -> None:
    """Stop the workers that are kept for reuse."""
    with suppress(IndexError):
        while True:
            _idle.pop().stop()


def _disown() -> None:
    """In a fork: the workers belong to the parent, and must see their input end when it does."""
    with open(os.devnull, "wb") as nowhere:
        for worker in _idle:
            os.dup2(nowhere.fileno(), worker.process.stdin.fileno())  # type: ignore[union-attr]
    _inherited.extend(_idle)
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def _send(pipe: IO[bytes], message: bytes) -> None:
    with suppress(OSError, ValueError):  # the other end is gone, which its reader notices
        pipe.write(len(message).to_bytes(8) + message)
        pipe.flush()


def _forward(pipe: IO[bytes], inbox: SimpleQueue[bytes]) -> None:
    """Pass on each whole message, and then an empty one."""
    with pipe:
        while (size := int.from_bytes(pipe.read(8))) and len(message := pipe.read(size)) == size:
            inbox.put(message)
    inbox.put(b"")


def _serve(module: str) -> None:
    # Keep the pipes to ourselves: a solver may print.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    replies.write(b"%s%d\n" % (_STARTED, os.getpid()))
    replies.flush()
    inbox: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        _forward(requests, inbox)
        os._exit(0)  # the caller is gone

    def reply(kind: str, content: object = None) -> None:
        _send(replies, pickle.dumps((kind, content)))

    def reply_with_items(job: Callable[..., Iterable[object]], arguments: Any) -> None:
        for item in job(*arguments):
            reply("item", item)

    Thread(target=listen, daemon=True).start()
    sys.setrecursionlimit(5000)
    with budget.collecting_seldom():
        import_module(module)
    while request := inbox.get():
        try:
            job, arguments, allowed = pickle.loads(request)
            # This timer needs no interpreter lock, so it ends an orphan even inside C code.
            seconds = max(allowed.seconds_left(), 0) + 5 * GRACE
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            allowed.run(partial(reply_with_items, job, arguments))
            reply("done")
        except OutOfBudget as reason:
            reply("error", Stopped(str(reason)))
        except (InputError, Rejected) as error:
            reply("error", error)
        except Exception:
            reply("error", RuntimeError(f"the search failed:\n{traceback.format_exc()}"))
        faulthandler.cancel_dump_traceback_later()
