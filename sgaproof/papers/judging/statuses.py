"""Search until nothing more is wanted, and then tell of each step and each theorem."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress

from sgaproof.errors import InputError, Rejected
from sgaproof.papers.document import Formula, Place, Region
from sgaproof.papers.judging.claims import Extend, Paper, Unreadable
from sgaproof.papers.judging.evidence import DETAILS, Evidence
from sgaproof.papers.judging.findings import Findings
from sgaproof.papers.judging.order import enclosing, is_step
from sgaproof.papers.judging.store import Store
from sgaproof.papers.judging.workers import Workers
from sgaproof.papers.statements import Outline, Statement
from sgaproof.papers.verdicts import Status, Step, Summary
from sgaproof.search import budget

WORST_FIRST: tuple[Status, ...] = "suspect", "unread", "unknown", "conditional", "follows", "proved"
REACHED = {
    "suspect": "its statement does not hold",
    "unread": "a part of its statement was not read",
    "unknown": "its statement was not reached",
    "conditional": "its statement was reached under further assumptions",
    "follows": "its statement follows from steps that are not all proved",
}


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
    statements = [s for s in outline.statements if kept(s.place)]
    shown = [s for s in statements if is_step(s)]
    regions = (region for s in statements for region in enclosing(s.region))
    theorems = [r for r in dict.fromkeys(regions) if r.kind == "theorem" and kept(r.place)]
    claims = [paper.claims[s] for s in shown if s.role == "claim"]
    claims += [claim for theorem in theorems for claim in paper.conclusions[theorem]]
    claims.sort(key=paper.rank.__getitem__)

    evidence, workers, done = Evidence(Store()), Workers(paper), 0
    with budget.collecting_seldom(), closing(workers):
        while True:
            findings = Findings(paper, evidence)
            for claim in claims:
                findings[claim]
            for theorem in theorems:
                findings.open_steps(theorem)
            if not (questions := evidence.questions()):
                break
            total = done + len(questions)
            for question, entry in workers.answers(questions):
                evidence.note(question, entry)
                done += 1
                if progress:
                    progress(done, total)
            evidence.wanted.clear()
    evidence.store.prune()
    return [_step(findings, s) for s in shown], [_summary(findings, t) for t in theorems]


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


def _status(findings: Findings, status: str) -> Status:
    """Under a setting of the user's own, what was read is all that there is."""
    [known] = (one for one in WORST_FIRST if one == status)
    return "refuted" if known == "suspect" and findings.paper.extend else known


def _step(findings: Findings, statement: Statement) -> Step:
    formula = statement.says
    assert isinstance(formula, Formula)
    try:
        reading = findings.paper.reading(statement)
    except Unreadable as fault:
        return Step(formula, "unknown", message=f"it could not be judged ({fault})")
    if statement.role != "claim":
        if reading.unread:
            return Step(formula, "unread", message=reading.unread)
        return Step(formula, "definition", reading.as_read)
    found = findings[findings.paper.claims[statement]]
    details = {name: found.details[name] for name in DETAILS if name in found.details}
    uses = sorted(found.uses - {statement.place})
    return Step(formula, _status(findings, found.status), reading.as_read, uses, **details)


def _summary(findings: Findings, theorem: Region) -> Summary:
    paper = findings.paper
    gaps = sorted({step.statement.place for step in findings.open_steps(theorem)})
    if not (conclusions := paper.conclusions[theorem]):
        return Summary(theorem, "unread", open=gaps, message="no conclusion was found in it")
    worst = min((findings[c] for c in conclusions), key=lambda f: WORST_FIRST.index(f.status))
    causes = [REACHED.get(worst.status), worst.details.get("message")]
    if worst.status == "proved" and gaps:
        causes = ["its statement is reached without the open steps of its proof"]
    if needs := worst.details.get("needs"):
        causes[1] = "; ".join(needs)
    if worst.status == "unknown" and not paper.proofs[theorem]:
        causes[1] = "no proof of it was found in the paper"
    readings = [claim.stated for claim in conclusions if claim.is_legible]
    assumptions = []
    with suppress(InputError, Rejected):
        assumptions = list(dict.fromkeys(pair for one in readings for pair in one.assumptions))
    judged = (*conclusions, *(claim for claim in paper.proofs[theorem] if claim.displayed))
    uses = frozenset[Place]().union(*(findings[claim].uses for claim in judged))
    return Summary(
        theorem,
        _status(findings, worst.status),
        [reading.as_read for reading in readings if not reading.unread],
        assumptions,
        list(dict.fromkeys(place for place, _ in assumptions if place in uses)),
        gaps,
        ": ".join(filter(None, causes)),
    )
