"""Where a setting and its branches keep what they share, and who may add to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sgaproof.kernel.terms import Term

Value = TypeVar("Value")
Step = TypeVar("Step", covariant=True)
# While this is set, published results can be built on in place, as the lectures' sections do.
AUTHORING: ContextVar[bool] = ContextVar("authoring", default=False)


@dataclass(eq=False)
class Book(Generic[Step]):
    """What a setting and its branches have recorded, in order."""

    steps: list[Step] = field(default_factory=list)
    labelled: dict[str, Step] = field(default_factory=dict)
    examples: list[Any] = field(default_factory=list)
    citations: dict[Term, str] = field(default_factory=dict)  # hypotheses that a source numbers
    # Each hypothesis that is an update, with its sequence and the next value.
    updates: dict[Term, tuple[Term, Term]] = field(default_factory=dict)

    def rival_updates(self) -> list[Term]:
        """The updates of each sequence that follows another in some other branch."""
        counts = Counter(x for x, _ in self.updates.values())
        return [update for update, (x, _) in self.updates.items() if counts[x] > 1]

    def copy(self, hypotheses: Collection[Term]) -> Book[Step]:
        """A book of its own for the branch that has these hypotheses."""
        updates = {h: update for h, update in self.updates.items() if h in hypotheses}
        return Book([*self.steps], {**self.labelled}, [*self.examples], self.citations, updates)


@contextmanager
def holding(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
