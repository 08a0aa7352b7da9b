"""How a document names its results, and links to them."""

import re
from collections.abc import Collection, Sequence

from sgaproof.language.prose import escaped
from sgaproof.report.records import Record

_KINDS = "theorem|lemma|corollary|proposition|assumption"
_NUMBERED = re.compile(rf"({_KINDS})(?:[-_ ]((?:[A-Z]\.)?\d[\d.]{{0,8}}[a-z]?))?")


class References:
    """The `records` of a document. `others` names the cited theorems and errata that it holds."""

    def __init__(self, records: Sequence[Record], others: Collection[str]) -> None:
        self.anchors = {record.label: f"sga:{k}" for k, record in enumerate(records)}
        self.others = others
        self.leads_outside = False  # whether a label was referred to that the document lacks

    def heading(self, label: str) -> str:
        """Lemma 3.1 for the label "lemma-3.1", and (3.47) for "3.47"."""
        found = _NUMBERED.fullmatch(label)
        if found is None:
            return f"({escaped(label)})"
        return "~".join(filter(None, [found[1].title(), found[2]]))

    def to(self, label: str) -> str:
        shown = self.heading(label)
        shown = f"the {label}" if shown.isalpha() else shown
        self.leads_outside |= label not in self.anchors
        return rf"\sgalink{{{self.anchors[label]}}}{{{shown}}}" if label in self.anchors else shown

    def link(self, name: str, words: str) -> str:
        return rf"\sgalink{{sga:{name}}}{{{words}}}" if name in self.others else words
