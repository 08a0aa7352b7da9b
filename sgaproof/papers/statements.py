"""What a paper asserts, in which role, and where each assertion is in force."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sgaproof.papers.document import Formula, Place, Region, Sentence

# A "notion" explains a word or poses a problem, as in "we call f smooth if ...". It binds nothing.
Role = Literal["assumption", "definition", "update", "claim", "notion"]


class Phrase(NamedTuple):
    """A stock phrase with its arguments in LaTeX: "f is L-smooth" is ("smooth", ("f", "L"))."""

    name: str
    arguments: tuple[str, ...]


@dataclass(eq=False)
class Statement:
    """A formula or a phrase. One with neither is in words that could not be read."""

    place: Place
    region: Region
    role: Role
    says: Formula | Phrase | None
    words: str = ""  # as the paper puts it, for messages
    for_all: tuple[str, ...] = ()  # the names that it is stated for, in LaTeX
    conditions: tuple[Formula, ...] = ()  # on those names or on the index, such as `k \ge 1`
    cites: tuple[Statement, ...] = ()  # what the author gives as its reason
    reason: str = ""  # the words that do so
    givens: tuple[Statement, ...] = ()  # the assumptions, definitions and updates in force at it
    # What may or may not be in force. It supports no proof, and an instance must meet it.
    doubtful: tuple[Statement, ...] = ()
    mentions: tuple[str, ...] = ()  # the LaTeX in an assumption that could not be read
    # An induction hypothesis or a case: it holds at the index of the step, and at no other.
    local: bool = False


@dataclass
class Outline:
    statements: list[Statement] = field(default_factory=list)  # in the order of the paper
    sentences: list[Sentence] = field(default_factory=list)  # also those that state nothing
