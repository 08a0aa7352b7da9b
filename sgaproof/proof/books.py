"""Where results are recorded, and who may add to the record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel.terms import Term

if TYPE_CHECKING:
    from sgaproof.proof.result import Result

Value = TypeVar("Value")
ADMITTED = "admitted without proof"
# While this is set, published results can be built on in place, as the lectures' sections do.
AUTHORING: ContextVar[bool] = ContextVar("authoring", default=False)
# It is told of each result that is labelled or admitted, so that none is lost when its setting is.
READER: ContextVar[Callable[[Result], None] | None] = ContextVar("reader", default=None)


@dataclass(eq=False)
class Book:
    """What a setting and its branches have recorded, in order."""

    steps: list[Result] = field(default_factory=list)
    labelled: dict[str, Result] = field(default_factory=dict)
    examples: list[Any] = field(default_factory=list)
    citations: dict[Term, str] = field(default_factory=dict)  # hypotheses that a source numbers
    updates: dict[Term, Term] = field(default_factory=dict)  # each such hypothesis, and its state

    def enter(self, result: Result) -> None:
        if result.label and self.labelled.setdefault(result.label, result) is not result:
            raise InputError(f"the label {result.label} is used twice")
        self.steps.append(result)
        if (reader := READER.get()) and (result.label or result.reason == ADMITTED):
            reader(result)

    def rival_updates(self) -> list[Term]:
        """The updates of each state that follows another in some other branch."""
        counts = Counter(self.updates.values())
        return [update for update, state in self.updates.items() if counts[state] > 1]

    def copy(self) -> Book:
        return Book([*self.steps], {**self.labelled}, [*self.examples], self.citations)


@contextmanager
def holding(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
