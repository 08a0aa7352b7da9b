"""What was found about each step and each theorem of a paper."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from sgaproof.papers.document import Formula, Place, Region

Status = Literal[
    "refuted", "suspect", "unread", "unknown", "conditional", "follows", "proved", "definition"
]
WORST_FIRST: tuple[Status, ...] = get_args(Status)


@dataclass
class Step:
    """One relation of a displayed formula."""

    formula: Formula
    status: Status
    read_as: str = ""  # printed from the terms
    uses: list[Place] = field(default_factory=list)  # also what those rest on in turn
    needs: list[str] = field(default_factory=list)
    residual: str = ""  # by how much the sides differ
    counterexample: dict[str, str] = field(default_factory=dict)
    mend: str = ""  # one change that makes it hold
    message: str = ""


@dataclass
class Summary:
    """A theorem: what it says, and how far its proof gets."""

    theorem: Region
    status: Status
    read_as: list[str] = field(default_factory=list)
    assumptions: list[tuple[Place, str]] = field(default_factory=list)  # as they were read
    used: list[tuple[Place, str]] = field(default_factory=list)  # those that the proof used
    open: list[Place] = field(default_factory=list)  # the steps of its proof that do not hold
    message: str = ""
