"""Review each part of a paper, and search for what is wanted, until nothing more is."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import cast

from sgaproof.papers.document import Formula, Place, Region
from sgaproof.papers.judging.claims import Extend, Paper
from sgaproof.papers.judging.order import argument
from sgaproof.papers.judging.reviews import Part, Review, parts
from sgaproof.papers.judging.workers import Judge, Workers
from sgaproof.papers.statements import Outline
from sgaproof.papers.verdicts import Step, Summary
from sgaproof.search import budget

FEW = 2  # questions that are answered before a worker has started
SHORT = 60  # statements that are reviewed as soon


def judge(
    outline: Outline,
    only: Sequence[str] = (),
    extend: Extend | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> tuple[list[Step], list[Summary]]:
    """A verdict on each displayed relation, and on each theorem.

    `only` keeps some files, or some lines of them, as "main.tex:80" or "main.tex:80-95". Whatever
    their proofs use is judged too. `progress` is told how many searches are done, and of how many.
    """
    here, done = Judge(outline, extend), 0
    reviews = dict[Part, Review | None].fromkeys(parts(here.paper, _selection(only)))
    with budget.collecting_seldom(), closing(Workers(here)) as workers:
        if len(outline.statements) > SHORT:  # what earlier runs have found may be all it takes
            workers.start()
        reviews.update(workers.each(Judge.review, list(reviews)))
        own = [part for part, review in reviews.items() if review is None or part in here.seen]
        while None in reviews.values():
            here.begin_again()
            reviews.update((part, here.review(part)) for part in own)
            if len(questions := here.evidence.questions()) > FEW:
                workers.start()
            total = done + len(questions)
            for question, entry in workers.each(Judge.answer, questions):
                here.evidence.note(question, entry)
                done += 1
                if progress:
                    progress(done, total)
    here.evidence.store.prune()
    return _gathered(here.paper, {part: review for part, review in reviews.items() if review})


def _gathered(paper: Paper, reviews: dict[Part, Review]) -> tuple[list[Step], list[Summary]]:
    """In the paper's order, and with its own formulas and regions in place of a worker's copies."""
    steps, summaries, statements = {}, {}, paper.outline.statements
    for part, review in reviews.items():
        for position, step in zip(part.steps, review.steps, strict=True):
            steps[position], step.formula = step, cast("Formula", statements[position].says)
        if part.theorem is not None:
            [summaries[part.theorem]] = [summary] = review.summaries
            summary.theorem = cast("Region", argument(statements[part.theorem]))
    return [steps[n] for n in sorted(steps)], [summaries[n] for n in sorted(summaries)]


def _selection(only: Sequence[str]) -> Callable[[Place], bool]:
    def spans() -> Iterator[tuple[str, float, float]]:
        for text in only:
            yield text, 0, float("inf")
            if lines := re.fullmatch(r"(.+):(\d+)(?:-(\d+))?", text):
                yield lines[1], int(lines[2]), int(lines[3] or lines[2])

    chosen = list(spans())
    return lambda place: (
        not only or any(f == place.file and a <= place.line <= b for f, a, b in chosen)
    )
