"""Share out the work: to this process, and to one worker for each further core."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from time import monotonic
from typing import Any, TypeVar
from uuid import UUID, uuid4

from sgaproof.papers.judging import questions, reviews
from sgaproof.papers.judging.claims import Extend, Paper, Unreadable
from sgaproof.papers.judging.evidence import Evidence
from sgaproof.papers.judging.findings import Findings
from sgaproof.papers.judging.store import Entry, Store
from sgaproof.papers.statements import Outline
from sgaproof.search import budget, worker

Task = TypeVar("Task")
Done = TypeVar("Done")
PATIENCE = 30 * questions.SECONDS  # by the wall clock, after which a worker is taken to hang


class Judge:
    """What one process knows of a paper."""

    def __init__(self, outline: Outline, extend: Extend | None) -> None:
        self.paper, self.evidence = Paper(outline, extend), Evidence(Store())
        self.seen: set[reviews.Part] = set()
        self.begin_again()

    def begin_again(self) -> None:
        self.findings = Findings(self.paper, self.evidence)
        self.evidence.wanted.clear()

    def review(self, part: reviews.Part) -> reviews.Review | None:
        self.seen.add(part)
        return reviews.review(self.findings, part)

    def answer(self, question: questions.Question) -> Entry:
        return questions.answer(self.paper.at(question.position), question)


class Workers:
    """They begin at the far end of the paper, so that few settings are built twice."""

    def __init__(self, here: Judge) -> None:
        self.here, self.threads, self.run = here, list[Thread](), uuid4()
        self.waiting, self.unclaimed = deque[tuple[Any, Any]](), Semaphore(0)
        self.done, self.over = SimpleQueue[tuple[Any, Any]](), Event()

    def each(
        self, job: Callable[[Judge, Task], Done], tasks: Sequence[Task]
    ) -> Iterator[tuple[Task, Done]]:
        """Each task with what comes of it, as soon as that is known."""
        self.waiting += ((job, task) for task in tasks)
        for _ in tasks:
            self.unclaimed.release()
        for _ in tasks:
            if self.done.empty() and self.unclaimed.acquire(blocking=False):
                _, task = self.waiting.popleft()
                yield task, job(self.here, task)
            else:
                yield self.done.get()

    def start(self) -> None:
        paper = self.here.paper
        # An `extend` that is a closure cannot be sent, and then this process does it all.
        with suppress(pickle.PicklingError, AttributeError, TypeError, RecursionError):
            if count := worker.cores() - 1 - len(self.threads):
                parcel = pickle.dumps((paper.outline, paper.extend))
            for _ in range(count):
                self.threads.append(thread := Thread(target=self._feed, args=[parcel], daemon=True))
                thread.start()

    def _feed(self, parcel: bytes) -> None:
        """A worker that cannot read the paper costs nothing. One that dies costs one question."""
        with suppress(Exception):
            self._run(parcel, _prepare, None)
            while self.unclaimed.acquire() and not self.over.is_set():
                job, task = self.waiting.pop()
                try:
                    [done] = self._run(b"", job, task) or self._run(parcel, job, task)
                except Exception as error:
                    message = f"the search failed ({questions.fault(error)})"
                    failed = questions.NOT_FOUND | {"message": message, "passing": True}
                    done = failed if job is Judge.answer else None
                self.done.put((task, done))

    def _run(self, parcel: bytes, job: Callable[[Judge, Any], Any], task: object) -> list[Any]:
        allowed = budget.Budget(inf, monotonic() + PATIENCE)
        arguments = self.run, parcel, job, task
        return list(worker.stream(_do, *arguments, allowed=allowed, cancel=self.over))

    def close(self) -> None:
        self.over.set()
        self.unclaimed.release(len(self.threads) + 1)
        for thread in self.threads:
            thread.join()


_judges: dict[UUID, Judge] = {}  # in a worker: that of the present run


def _do(run: UUID, parcel: bytes, job: Callable[[Judge, Task], Done], task: Task) -> list[Done]:
    """Nothing, if this worker has not read the paper and the `parcel` is empty."""
    with budget.collecting_seldom():
        if run not in _judges and parcel:
            _judges.clear()
            _judges[run] = Judge(*pickle.loads(parcel))  # from the process that started this one
        return [job(_judges[run], task)] if run in _judges else []


def _prepare(judge: Judge, _: None) -> None:
    """Do what any task would wait for."""
    with suppress(Unreadable):
        for statement in judge.paper.outline.statements[-1:]:
            judge.paper.reading(statement)
