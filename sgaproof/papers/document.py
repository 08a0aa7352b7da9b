"""A paper as it is written: sentences and formulas, in their regions. Nothing has a meaning yet."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

Kind = Literal[
    "document", "section", "frame", "assumption", "definition", "theorem", "proof", "algorithm",
    "remark", "item",
]  # fmt: skip


class Place(NamedTuple):
    file: str  # as from the folder of the main file
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(eq=False)
class Region:
    """A section or an environment. Lemmas, propositions and the like are of the kind "theorem"."""

    kind: Kind
    place: Place
    parent: Region | None = None
    name: str = ""  # as the paper prints it: "Lemma 2"
    title: str = ""  # "Smoothness"
    labels: list[str] = field(default_factory=list)
    proves: Region | None = None  # the theorem of a proof


@dataclass(eq=False)
class Formula:
    r"""One relation between two sides, in LaTeX with no macro of the authors and no layout.

    `relation` is one spelling for each meaning: `=`, `:=`, `=:`, `<`, `\le`, `>`, `\ge`, `\ne`,
    `\in`, `\gets`, `\preceq` and so on. With no relation it is empty, and so is `right`.
    """

    left: str
    relation: str
    right: str
    place: Place  # of the relation sign
    displayed: bool
    previous: Formula | None = None  # the link before it in a chain, whose right side is `left`
    labels: list[str] = field(default_factory=list)  # a label means the chain up to this link
    cites: list[str] = field(default_factory=list)  # the labels that its reason refers to
    reason: str = ""  # from \tag, \overset, \intertext or the margin
    beside: str = ""  # what qualifies it, such as `\forall x, y \in \mathbb{R}^d`
    arrow: str = ""  # \implies or \iff, if one leads to it from the formula before
    lead: str = ""  # the words before it inside its display: "where", "subject to"
    names: list[tuple[str, str]] = field(default_factory=list)  # \underbrace{term}_{name}
    doubt: str = ""  # why it cannot be relied on: it has two readings, or it is damaged
    at: int = 0  # the offset in its file of the relation sign, or of the macro that holds it


@dataclass(eq=False)
class Sentence:
    """Plain words, in which ⟦2⟧ stands for `math[2]` and ⟪eq:sgd⟫ for a reference.

    An entry of `math` is all that one pair of dollars or one display holds.
    """

    text: str
    math: list[list[Formula]]
    place: Place
    region: Region


@dataclass
class Document:
    main: Path
    sentences: list[Sentence]
    regions: list[Region]
    labels: dict[str, Region | Formula]
    notes: list[tuple[Place, str]]  # what was passed over, and why
    gaps: list[tuple[Place, str]] = field(default_factory=list)  # unread parts that may hold steps
    files: dict[str, str] = field(default_factory=dict)  # the text of each source, by its name
    # For each \input, by its file and offset: the file that it includes, or "" if that is missed.
    inclusions: dict[tuple[str, int], str] = field(default_factory=dict)
