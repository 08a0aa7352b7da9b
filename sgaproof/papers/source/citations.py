"""Equation numbers that are typed by hand, as in "by (3.4)", turned into references."""

import re
from collections.abc import Callable

from sgaproof.papers.source.atoms import Atom

_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?"
_TAG = re.compile(rf"\$?(?:\\dots)*\(?({_NUMBER})\)?\$?")
# After other words, (1) may as well start an item of a list.
_CITED = re.compile(
    r"\b(?:by|from|in|into|of|to|with|via|using|use[sd]?|appl\w+|\w+ing|eqs?\.?|equations?"
    rf"|inequalit\w+|bounds?|recall|see) \({_NUMBER}\)(?:(?:,| and|, and| ?-+) ?\({_NUMBER}\))*"
    r"|\([A-Z]?\d*\.\d+\)",
    re.I,
)


class Citations:
    def __init__(self) -> None:
        self.labels: dict[str, str] = {}  # for each number, that of the last formula to have it
        self.counted: set[str] = set()  # the numbers that no tag shows
        self.has_labels = False

    def with_labels(self, atoms: list[Atom], count: Callable[[], str] | None) -> list[Atom]:
        """A display with a label for each number. Rows are counted only if none has had a label,
        since an author who labels does not type the numbers."""
        self.has_labels |= any(atom.kind == "label" for atom in atoms)
        found: list[Atom] = []
        is_tagged = False
        for atom in atoms:
            if atom.kind == "tag":
                is_tagged = True
            elif atom.kind == "row":
                if count and not (is_tagged or atom.note or self.has_labels):
                    found.append(Atom("label", self.label(count(), counted=True), atom.token))
                is_tagged &= bool(atom.note)
            found.append(atom)
        return found

    def label(self, number: str, counted: bool = False) -> str:
        earlier = self.labels.get(number)
        self.labels[number] = f"{earlier}'" if earlier else f"({number})"
        (self.counted.add if counted else self.counted.discard)(number)
        return self.labels[number]

    def label_of(self, tag: str) -> str:
        """A label for a formula whose tag is a number."""
        return self.label(found[1]) if (found := _TAG.fullmatch(tag)) else ""

    def linked(self, text: str, in_a_proof: bool) -> str:
        """A count may be off, so it serves only in a proof, where a reference assumes nothing."""

        def reference(number: re.Match[str]) -> str:
            trusted = number[1] not in self.counted or (in_a_proof and not self.has_labels)
            return (
                f"⟪{self.labels[number[1]]}⟫" if number[1] in self.labels and trusted else number[0]
            )

        if not self.labels:
            return text
        return _CITED.sub(lambda cited: re.sub(rf"\(({_NUMBER})\)", reference, cited[0]), text)
