"""The English around the formulas: the role of each, its reasons, and where it is in force."""

from sgaproof.papers.document import Document
from sgaproof.papers.prose.layout import Layout
from sgaproof.papers.prose.ledger import Ledger
from sgaproof.papers.prose.reasons import explain
from sgaproof.papers.prose.roles import Context
from sgaproof.papers.prose.scope import Scope
from sgaproof.papers.prose.walk import Walk
from sgaproof.papers.statements import Outline

__all__ = ["outline"]


def outline(document: Document) -> Outline:
    """A statement for each displayed relation, and for whatever else the paper asserts."""
    ledger = Ledger(Layout(document))
    Walk(ledger).children(None, Context("text", Scope(), set(), set()))
    explain(ledger)
    said = (s for parse in ledger.layout.parses for s in ledger.taken[parse].statements)
    return Outline([s for s in said if s.role != "notion" or getattr(s.says, "displayed", False)])
