"""Answer questions on all cores: in this process, and in one worker for each further core."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from time import monotonic

from sgaproof.papers.judging.claims import Paper
from sgaproof.papers.judging.questions import NOT_FOUND, SECONDS, Question, answer, fault
from sgaproof.papers.judging.store import Entry
from sgaproof.search import worker
from sgaproof.search.budget import Budget

FEW = 2  # questions that are answered before a worker has started
MAX_CORES = 8
PATIENCE = 30 * SECONDS  # by the wall clock, after which a worker is taken to hang
VARIABLE = "SGAPROOF_JOBS"  # the number of processes that search


def cores() -> int:
    if (chosen := os.environ.get(VARIABLE, "")).isdecimal():
        return max(int(chosen), 1)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_CORES)


class Workers:
    """They begin at the far end of the paper, so that few settings are explored twice."""

    def __init__(self, paper: Paper) -> None:
        self.paper, self.threads = paper, list[Thread]()
        self.waiting, self.unclaimed = deque[Question](), Semaphore(0)
        self.answered, self.over = SimpleQueue[tuple[Question, Entry]](), Event()

    def answers(self, questions: Sequence[Question]) -> Iterator[tuple[Question, Entry]]:
        """Each question with its answer, as soon as that is found."""
        if len(questions) > FEW and not self.threads:
            self._start()
        self.waiting += questions
        self.unclaimed.release(len(questions))
        for _ in questions:
            if self.answered.empty() and self.unclaimed.acquire(blocking=False):
                question = self.waiting.popleft()
                yield question, answer(self.paper.at(question.position), question)
            else:
                yield self.answered.get()

    def _start(self) -> None:
        # An `extend` that is a closure cannot be sent, and then this process does it all.
        with suppress(pickle.PicklingError, AttributeError, TypeError, RecursionError):
            for _ in range(cores() - 1):
                parcel = pickle.dumps((self.paper.outline, self.paper.extend))
                self.threads.append(thread := Thread(target=self._feed, args=[parcel], daemon=True))
                thread.start()

    def _feed(self, parcel: bytes) -> None:
        """A worker that cannot read the paper costs nothing. One that dies costs one question."""
        with suppress(Exception):
            self._run(_read, parcel)
            while self.unclaimed.acquire() and not self.over.is_set():
                question = self.waiting.pop()
                try:
                    [entry] = self._run(_answer, parcel, question)
                except Exception as error:
                    message = f"the search failed ({fault(error)})"
                    entry = NOT_FOUND | {"message": message, "passing": True}
                self.answered.put((question, entry))

    def _run(self, job: Callable[..., list[Entry]], *arguments: object) -> list[Entry]:
        allowed = Budget(inf, monotonic() + PATIENCE)
        return list(worker.stream(job, *arguments, allowed=allowed, cancel=self.over))

    def close(self) -> None:
        self.over.set()
        self.unclaimed.release(len(self.threads) + 1)
        for thread in self.threads:
            thread.join()


@lru_cache(maxsize=1)
def _opened(parcel: bytes) -> Paper:
    return Paper(*pickle.loads(parcel))  # it comes from the process that started this one


def _read(parcel: bytes) -> list[Entry]:
    """Do what each question would wait for."""
    for claim in list(_opened(parcel).claims.values())[-1:]:
        _ = claim.goal
    return []


def _answer(parcel: bytes, question: Question) -> list[Entry]:
    return [answer(_opened(parcel).at(question.position), question)]
