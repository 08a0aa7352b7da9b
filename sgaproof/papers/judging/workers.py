"""Share out the work: to this process, and to one worker for each further core."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from time import monotonic
from typing import Any, TypeVar
from uuid import uuid4

from sgaproof.papers.judging import questions, reviews
from sgaproof.papers.judging.claims import Extend, Paper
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
        self.here, self.threads = here, list[Thread]()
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
                parcel = uuid4().bytes + pickle.dumps((paper.outline, paper.extend))
            for _ in range(count):
                self.threads.append(thread := Thread(target=self._feed, args=[parcel], daemon=True))
                thread.start()

    def _feed(self, parcel: bytes) -> None:
        """A worker that cannot read the paper costs nothing. One that dies costs one question."""
        with suppress(Exception):
            self._run(_read, parcel)
            while self.unclaimed.acquire() and not self.over.is_set():
                job, task = self.waiting.pop()
                try:
                    [done] = self._run(_do, parcel, job, task)
                except Exception as error:
                    message = f"the search failed ({questions.fault(error)})"
                    failed = questions.NOT_FOUND | {"message": message, "passing": True}
                    done = failed if job is Judge.answer else None
                self.done.put((task, done))

    def _run(self, job: Callable[..., list[object]], *arguments: object) -> list[object]:
        allowed = budget.Budget(inf, monotonic() + PATIENCE)
        return list(worker.stream(job, *arguments, allowed=allowed, cancel=self.over))

    def close(self) -> None:
        self.over.set()
        self.unclaimed.release(len(self.threads) + 1)
        for thread in self.threads:
            thread.join()


@lru_cache(maxsize=1)
def _opened(parcel: bytes) -> Judge:
    """A parcel is new in each run, and comes from the process that started this one."""
    return Judge(*pickle.loads(parcel[16:]))


def _read(parcel: bytes) -> list[object]:
    """Do what any task would wait for."""
    with budget.collecting_seldom():
        for claim in list(_opened(parcel).paper.claims.values())[-1:]:
            _ = claim.goal
    return []


def _do(parcel: bytes, job: Callable[[Judge, Task], object], task: Task) -> list[object]:
    with budget.collecting_seldom():
        return [job(_opened(parcel), task)]
