"""Share out the questions: to this process, and to one worker for each further core."""

import pickle
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from math import inf
from queue import SimpleQueue
from threading import Condition, Event, Thread
from time import monotonic
from uuid import UUID, uuid4

from sgaproof.papers.judging import questions
from sgaproof.papers.judging.claims import Paper, Unreadable
from sgaproof.papers.judging.questions import Question
from sgaproof.papers.judging.store import Entry
from sgaproof.search import budget, worker

PATIENCE = 30 * questions.SECONDS  # by the wall clock, after which a worker is taken to hang
FEW = 3  # questions, which are answered before a worker would have started
AHEAD = 6  # searches that wait for each worker, while further ones are worked out
LONG = 60  # statements, of a paper that is sure to have more
# A question passes through several threads, and each waits this long for the busy one.
SWITCH = 0.0003


class Workers:
    """Each process keeps to its own end of the paper, so that few settings are built twice."""

    def __init__(self, paper: Paper, progress: Callable[[int, int], object] | None) -> None:
        self.paper, self.progress, self.run = paper, progress, uuid4()
        self.waiting, self.taken = dict[Question, None](), set[Question]()
        self.changed, self.over = Condition(), Event()
        self.done, self.answered = SimpleQueue[tuple[Question, Entry]](), 0
        self.threads, self.switch = list[Thread](), sys.getswitchinterval()
        self.spare = worker.cores() - 1
        if len(paper.outline.statements) > LONG:
            self._start()

    def ask(self, question: Question) -> None:
        """A worker that is free begins on it at once."""
        with self.changed:
            if question not in self.taken:
                self.waiting[question] = None
                self.changed.notify()
        if len(self.waiting) > FEW:
            self._start()

    def answers(self, wanted: Collection[Question]) -> Iterator[tuple[Question, Entry]]:
        """Some answers. They end while the workers are still busy, so that more can be asked."""
        with self.changed:
            self.waiting = {question: None for question in self.waiting if question in wanted}
        searched = False
        while True:
            with self.changed:
                question = self._take(0) if self.done.empty() and self.waiting else None
            assert len(self.taken) > self.answered, "a claim waits for no question"
            done = (question, _answer(self.paper, question)) if question else self.done.get()
            self.answered += 1
            yield done
            with self.changed:
                total = len(self.taken) + len(self.waiting)
                searched = searched or not done[0].stored
                short = sum(not other.stored for other in self.waiting) <= AHEAD * len(self.threads)
                enough = self.done.empty() and (not self.waiting or (searched and short))
            if self.progress:
                self.progress(self.answered, total)
            if enough:
                return

    def _take(self, home: int) -> Question:
        """Searches come first: they are the longest, and further questions wait for them."""
        question = min(self.waiting, key=lambda q: (bool(q.stored), abs(q.position - home)))
        del self.waiting[question]
        self.taken.add(question)
        return question

    def _start(self) -> None:
        count, self.spare = self.spare, 0
        # An `extend` that is a closure cannot be sent, and then this process does it all.
        with suppress(pickle.PicklingError, AttributeError, TypeError, RecursionError):
            if count:
                parcel = pickle.dumps((self.paper.outline, self.paper.extend))
                sys.setswitchinterval(min(SWITCH, self.switch))
            for number in range(count):
                home = len(self.paper.outline.statements) * (number + 1) // count
                self.threads.append(Thread(target=self._feed, args=[parcel, home], daemon=True))
                self.threads[-1].start()

    def _feed(self, parcel: bytes, home: int) -> None:
        """A worker that cannot read the paper costs nothing. One that dies costs one question."""
        with suppress(Exception):
            self._run(parcel, None)
            while question := self._next(home):
                try:
                    [entry] = self._run(b"", question) or self._run(parcel, question)
                except Exception as error:
                    entry = questions.failed(error) | {"passing": True}
                self.done.put((question, entry))

    def _next(self, home: int) -> Question | None:
        with self.changed:
            self.changed.wait_for(lambda: self.waiting or self.over.is_set())
            return None if self.over.is_set() else self._take(home)

    def _run(self, parcel: bytes, question: Question | None) -> list[Entry]:
        allowed = budget.Budget(inf, monotonic() + PATIENCE)
        arguments = self.run, parcel, question
        return list(worker.stream(_in_a_worker, *arguments, allowed=allowed, cancel=self.over))

    def close(self) -> None:
        with self.changed:
            self.over.set()
            self.changed.notify_all()
        for thread in self.threads:
            thread.join()
        sys.setswitchinterval(self.switch)


def _answer(paper: Paper, question: Question) -> Entry:
    from sgaproof.papers.judging import searches  # a recheck may leave them all to a worker

    return searches.answer(paper.at(question.position), question)


_papers: dict[UUID, Paper] = {}  # in a worker: that of the present run


def _in_a_worker(run: UUID, parcel: bytes, question: Question | None) -> list[Entry]:
    """No answer, if this worker has not read the paper and the `parcel` is empty."""
    with budget.collecting_seldom():
        if run not in _papers and parcel:
            _papers.clear()
            _papers[run] = paper = Paper(*pickle.loads(parcel))  # from the process that started it
            with suppress(Unreadable):  # any question would wait for this
                for statement in paper.outline.statements[-1:]:
                    paper.reading(statement)
        return [_answer(_papers[run], question)] if question and run in _papers else []
