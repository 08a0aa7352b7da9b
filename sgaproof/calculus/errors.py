"""What a user is told when a step fails."""

import inspect
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from sgaproof.kernel.terms import Term

LIBRARY = Path(__file__).parent


def users_line() -> tuple[str, int]:
    """The file and line of the innermost call from outside the proof language."""
    frame = inspect.currentframe()
    while frame and LIBRARY in Path(frame.f_code.co_filename).parents:
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("<unknown>", 0)


class ProofError(Exception):
    """A step was not proved: `goal` remains, and `facts` were at hand."""

    def __init__(self, goal: Term, facts: Sequence[Term] = (), hint: str = "") -> None:
        super().__init__(goal)
        self.goal, self.facts, self.hint = goal, tuple(facts), hint

    @cached_property
    def counterexample(self) -> dict[Term, object] | None:
        """Values at which the facts hold and the goal fails, if any are found."""
        from sgaproof.search import counterexample

        found = None if self.hint else counterexample(self.facts, self.goal)
        return None if found is None else dict(found)

    def __str__(self) -> str:
        lines = [f"could not prove: {self.goal}", self.hint]
        if self.counterexample is not None:
            values = ", ".join(f"{name} = {value}" for name, value in self.counterexample.items())
            lines.append(f"the facts at hand allow it to fail, at {values}")
        return "\n  ".join(filter(None, lines))
