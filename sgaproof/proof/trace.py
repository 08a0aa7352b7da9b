"""The record of what a step has tried, which a step that fails shows as its `trace`.

A note holds terms and is printed only on demand. The notes of a goal are thrown away as soon as it
is proved, so a step that succeeds pays for little more than appending to a list.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

from sgaproof.kernel.terms import Term


class Note(NamedTuple):
    depth: int  # how many goals it lies beneath
    words: str  # with a pair of braces for each term
    terms: tuple[Term, ...]


class Trace:
    """The notes of one of a user's steps."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self.depth = 0

    def lines(self, text: Callable[[Term], str]) -> list[str]:
        """Each note once, indented beneath its goal, with its terms printed by `text`."""
        notes = dict.fromkeys(self.notes)
        return ["  " * depth + words.format(*map(text, terms)) for depth, words, terms in notes]


TRACE: ContextVar[Trace | None] = ContextVar("trace", default=None)


def current() -> Trace:
    """The trace of the user's step in progress. Outside one, notes go to a trace that is lost."""
    return TRACE.get() or Trace()


def note(words: str, *terms: Term) -> None:
    """Add a line to the trace. Each pair of braces in the words stands for one of the terms."""
    if trace := TRACE.get():
        trace.notes.append(Note(trace.depth, words, terms))
