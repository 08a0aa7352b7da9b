"""The verdict on a step and the summary of a theorem, from what has been found."""

from contextlib import suppress
from textwrap import shorten

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.terms import Term
from sgaproof.papers.document import Formula, Place, Region
from sgaproof.papers.judging.claims import Unreadable
from sgaproof.papers.judging.findings import HOLDS, Finding, Findings
from sgaproof.papers.judging.questions import DETAILS, fault
from sgaproof.papers.statements import Statement
from sgaproof.papers.verdicts import WORST_FIRST, Status, Step, Summary

REACHED = {
    "unread": "a part of its statement was not read",
    "unknown": "its statement was not reached",
    "conditional": "its statement was reached under further assumptions",
    "follows": "its statement was reached",
}


def _status(findings: Findings, status: str) -> Status:
    """Under a setting of the user's own, what was read is all that there is."""
    [known] = (one for one in WORST_FIRST if one == status)
    return "refuted" if known == "suspect" and findings.paper.extend else known


def step(findings: Findings, statement: Statement) -> Step:
    formula = statement.says
    assert isinstance(formula, Formula)
    try:
        reading = findings.paper.reading(statement)
    except Unreadable as error:
        return Step(formula, "unknown", message=f"it could not be judged ({error})")
    if statement.role != "claim":
        if reading.unread:
            return Step(formula, "unread", message=reading.unread)
        if statement.role == "notion" and statement.region.kind == "proof":
            message = "the words around it neither claim it nor assume it"
            return Step(formula, "unread", message=message)
        return Step(formula, "definition", reading.as_read)
    found = findings[findings.paper.claims[statement]]
    details = {name: found.details[name] for name in DETAILS if name in found.details}
    uses = sorted(found.uses - {statement.place})
    return Step(formula, _status(findings, found.status), reading.as_read, uses, **details)


def summary(findings: Findings, theorem: Region) -> Summary:
    try:
        return _summary(findings, theorem)
    except Exception as error:  # a fault is to cost one theorem, and not the run
        if findings.paper.failure:
            raise findings.paper.failure from None
        return Summary(theorem, "unknown", message=f"it could not be judged ({fault(error)})")


def _summary(findings: Findings, theorem: Region) -> Summary:
    paper = findings.paper
    steps = paper.steps(theorem)
    gaps = sorted({one.statement.place for one in steps if findings[one].status not in HOLDS})
    if not (conclusions := paper.conclusions[theorem]):
        return Summary(theorem, "unread", open=gaps, message="no conclusion was found in it")
    parts = [findings[claim] for claim in conclusions]
    # Words after a conclusion may claim more, whatever they were taken for.
    first = min(claim.position for claim in conclusions)
    later = (s for s in paper.wording[theorem] if paper.position[s] > first and s.role != "claim")
    parts += [Finding("unread", details={"message": s.words}) for s in later if s.says is None]
    worst = min(parts, key=lambda part: WORST_FIRST.index(part.status))
    causes = [REACHED.get(worst.status), worst.details.get("message")]
    if worst.status == "proved" and gaps:
        causes = ["its statement is reached without the open steps of its proof"]
    if needs := worst.details.get("needs"):
        causes[1] = "; ".join(needs)
    if worst.status == "unknown" and not paper.proofs[theorem]:
        causes[1] = "no step of a proof was found for it"
    readings = [claim.stated for claim in conclusions if claim.is_legible]
    assumptions = []
    with suppress(InputError, Rejected):
        assumptions = list(dict.fromkeys(pair for one in readings for pair in one.assumptions))
    lost = dict.fromkeys(missed.statement for one in readings for missed in one.missed)
    missed = [(one.place, f"{shorten(one.words, 100)} (not read)") for one in lost]
    judged = (*conclusions, *steps)
    uses = frozenset[Place]().union(*(findings[claim].uses for claim in judged))
    rests = frozenset[Term]().union(*(findings[claim].givens for claim in judged))

    def is_used(place: Place, text: str) -> bool:
        behind = [one.conventions[text] for one in readings if text in one.conventions]
        return any(rests.intersection(some) for some in behind) if behind else place in uses

    return Summary(
        theorem,
        _status(findings, worst.status),
        [reading.as_read for reading in readings if not reading.unread],
        [*assumptions, *missed],
        [(place, text) for place, text in assumptions if is_used(place, text)],
        gaps,
        ": ".join(filter(None, causes)),
    )
