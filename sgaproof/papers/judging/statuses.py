"""Go over the claims of a paper, and search for what they want, until each has its status."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from sgaproof.papers.document import Place
from sgaproof.papers.judging import reviews
from sgaproof.papers.judging.claims import Extend, Paper
from sgaproof.papers.judging.evidence import Evidence
from sgaproof.papers.judging.findings import Findings
from sgaproof.papers.judging.order import is_step
from sgaproof.papers.judging.store import Store
from sgaproof.papers.judging.trials import tried
from sgaproof.papers.judging.workers import Workers
from sgaproof.papers.statements import Outline
from sgaproof.papers.verdicts import Step, Summary
from sgaproof.search import budget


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
    paper, kept = Paper(outline, extend), _selection(only)
    steps = [s for s in outline.statements if is_step(s) and kept(s.place)]
    theorems = [theorem for theorem in paper.wording if kept(theorem.place)]
    wanted = {paper.claims[step] for step in steps if step.role == "claim"}
    for theorem in theorems:
        wanted.update(paper.steps(theorem), paper.conclusions[theorem])
    claims = sorted(wanted, key=paper.rank.__getitem__)
    with budget.collecting_seldom(), closing(Workers(paper, progress)) as workers:
        findings = Findings(paper, Evidence(store := Store(), workers.ask), tried)
        findings.scout(claims)
        while not findings.settle(claims):
            for question, entry in workers.answers(findings.evidence.wanted):
                findings.note(question, entry)
        store.prune()
        return (
            [reviews.step(findings, statement) for statement in steps],
            [reviews.summary(findings, theorem) for theorem in theorems],
        )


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
