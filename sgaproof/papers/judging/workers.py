"""Answer questions on all cores. The answers are the same on one."""

import os
import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from math import inf
from queue import SimpleQueue
from threading import Event
from time import monotonic

from sgaproof.papers.judging.claims import Paper
from sgaproof.papers.judging.questions import NOT_FOUND, SECONDS, Question, answers
from sgaproof.papers.judging.store import Entry
from sgaproof.search import worker
from sgaproof.search.budget import Budget

BATCH = 12  # questions of one setting, which share what they find on the way
FEW = 6  # questions that are answered sooner than a worker starts
MAX_WORKERS = 8
VARIABLE = "SGAPROOF_JOBS"  # the number of processes that search
Answered = tuple[Question, Entry]


def cores() -> int:
    if (chosen := os.environ.get(VARIABLE, "")).isdecimal():
        return max(int(chosen), 1)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


class Workers:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.started = paper, False

    @cached_property
    def parcel(self) -> bytes | None:
        """What a worker needs to read the paper; None if the caller's `extend` cannot be sent."""
        try:
            return pickle.dumps((self.paper.outline, self.paper.extend))
        except (pickle.PicklingError, AttributeError, TypeError, RecursionError):
            return None

    def answer(self, questions: Sequence[Question]) -> Iterator[Answered]:
        """Each question with its answer, as soon as that is found."""
        by_setting = defaultdict[int, list[Question]](list)
        for question in questions:
            by_setting[id(self.paper.at(question.position).setting)].append(question)
        batches = [
            qs[n : n + BATCH] for qs in by_setting.values() for n in range(0, len(qs), BATCH)
        ]
        worth_it = self.started or (len(questions) > FEW and len(batches) > 1)
        if worth_it and cores() > 1 and self.parcel:
            self.started = True
            yield from self._in_parallel(sorted(batches, key=len, reverse=True))
        else:
            for batch in batches:
                yield from self._here(batch)

    def _here(self, batch: Sequence[Question]) -> Iterator[Answered]:
        return zip(batch, answers(batch, self.paper.at), strict=True)

    def _in_parallel(self, batches: list[list[Question]]) -> Iterator[Answered]:
        inbox, cancel = SimpleQueue[tuple[Question, Entry | None]](), Event()
        left: list[Question] = []
        with ThreadPoolExecutor(cores()) as threads:
            try:
                for batch in batches:
                    threads.submit(self._send, batch, inbox, cancel)
                for _ in range(sum(map(len, batches))):
                    question, entry = inbox.get()
                    if entry is None:
                        left.append(question)
                    else:
                        yield question, entry
            finally:
                cancel.set()
        for batch in batches:
            if own := [question for question in batch if question in left]:
                yield from self._here(own)

    def _send(
        self,
        batch: list[Question],
        inbox: SimpleQueue[tuple[Question, Entry | None]],
        cancel: Event,
    ) -> None:
        """A worker that is stopped costs one question; one that cannot start costs none."""
        waiting = batch[::-1]
        while waiting and not cancel.is_set():
            allowed, ready = Budget(inf, monotonic() + 10 * SECONDS * len(waiting)), False
            try:
                job = _serve, self.parcel, waiting[::-1]
                for entry in worker.stream(*job, allowed=allowed, cancel=cancel):
                    if ready:
                        inbox.put((waiting.pop(), entry))
                    ready = True
            except Exception as reason:
                if ready and waiting:
                    inbox.put(
                        (waiting.pop(), NOT_FOUND | {"message": str(reason), "passing": True})
                    )
                while waiting and not ready:
                    inbox.put((waiting.pop(), None))


@lru_cache(maxsize=1)
def _opened(parcel: bytes) -> Paper:
    return Paper(*pickle.loads(parcel))  # it comes from the process that started this one


def _serve(parcel: bytes, batch: Sequence[Question]) -> Iterator[Entry]:
    paper = _opened(parcel)
    yield {}  # the paper is read
    yield from answers(batch, paper.at)
