"""A statement of a paper, as a goal in the setting of its givens."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from sgaproof.kernel.terms import Term
from sgaproof.papers.document import Place
from sgaproof.papers.statements import Statement
from sgaproof.setting import Result, Setting


class Missed(NamedTuple):
    """A given that is not in the setting."""

    statement: Statement
    cause: str
    names: frozenset[str] | None  # of the symbols that it speaks of; None if they are not known
    defines: frozenset[str] = frozenset()  # of a definition, those on the side that is defined


class Reading(Protocol):
    """In a setting the index and each sequence count from 0; `text` gives the paper's numbers."""

    statement: Statement
    setting: Setting  # the same object for the same givens
    goal: Term | None  # the relation, or `conditions implies relation`; None if it is unread
    unread: str  # why there is no goal
    as_read: str  # the statement in the paper's own names and indices
    missed: Sequence[Missed]
    doubtful: Sequence[Statement]  # what may or may not be in force; see `assuming`
    unknown: frozenset[Term]  # the symbols of the goal that no given introduces
    assumptions: Sequence[tuple[Place, str]]  # the givens as read, and the conventions added
    conventions: Mapping[str, Collection[Term]]  # the hypotheses behind some of those texts
    equations: Sequence[Result]  # hypotheses that give a symbol its value: eta(t) == 1/(t + 1)

    def read(self, other: Statement) -> Term:
        """Another statement, as a goal here. Raises `InputError` if it cannot be read."""

    def given(self, statement: Statement) -> list[Result]:
        """The hypotheses that a given has brought; none if it only names a term."""

    def places(self, result: Result) -> list[Place]:
        """The givens on which a result rests, and the definitions of the names in the goal."""

    def general(self, result: Result) -> Result:
        """A result for all values of its free vectors, as far as no hypothesis binds them."""

    def assuming(self, *statements: Statement) -> Reading:
        """The same statement, with further givens."""

    def text(self, term: Term) -> str:
        """A term of the setting, in the paper's own names and indices."""

    def first(self, symbol: Term) -> int:
        """The paper's number for the value 0 of a sequence, or of the index."""
