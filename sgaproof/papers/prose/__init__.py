"""The English around the formulas: the role of each, its reasons, and where it is in force."""

from functools import cache

from sgaproof.papers.document import Document, Place
from sgaproof.papers.prose.layout import Layout
from sgaproof.papers.prose.ledger import Ledger
from sgaproof.papers.prose.occurrences import Context
from sgaproof.papers.prose.reasons import explain
from sgaproof.papers.prose.scope import Scope
from sgaproof.papers.prose.walk import Walk
from sgaproof.papers.statements import Outline, Statement

__all__ = ["outline"]


def outline(document: Document) -> Outline:
    """A statement for each displayed relation, and for whatever else the paper asserts."""
    ledger = Ledger(Layout(document))
    Walk(ledger).children(None, Context("text", Scope()))
    explain(ledger)
    said = [s for parse in ledger.layout.parses for s in ledger.taken[parse].statements]
    said = [s for s in said if s.role != "notion" or getattr(s.says, "displayed", False)]
    for place, words in document.gaps[:1]:
        _doubt_after(said, place, words)
    return Outline(said, document.sentences)


def _doubt_after(said: list[Statement], gap: Place, words: str) -> None:
    """A part of the paper that was not read may hold any assumption."""
    before = (i for i, s in enumerate(said) if s.place.file == gap.file and s.place.line < gap.line)
    after = said[max(before, default=-1) + 1 :]
    lost = [Statement(gap, statement.region, "assumption", None, words) for statement in after[:1]]
    extended = cache(lambda doubtful: (*doubtful, *lost))
    for statement in after:
        statement.doubtful = extended(statement.doubtful)
