"""One fault of the lectures. Nothing is derived or evaluated until it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sgaproof.calculus import Result
from sgaproof.kernel.terms import Term, subterms
from sgaproof.lectures.catalogue import result
from sgaproof.lectures.faults.evidence import Counterexample


@dataclass(eq=False, repr=False)
class Erratum:
    """`kind` is "false", "gap" or "misprint".

    With `conversion`, the slip may have come from turning the slides into text, and need not be
    the author's. The result under each of the `labels` is the corrected form.
    """

    name: str
    kind: str
    title: str
    labels: tuple[str, ...]
    says: str  # what is printed, in words
    note: str
    refute: Callable[[], Counterexample] | None = None
    formula: str = ""  # what is printed, in the names of the first corrected result
    conversion: bool = False
    further: tuple[str, ...] = ()  # labels that complete the correction
    repair: str = ""  # a symbol or operation that marks the hypotheses that make the correction

    @property
    def status(self) -> str:
        """That of each result under its labels."""
        return "remark" if self.kind == "remark" else "erratum"

    @property
    def mention(self) -> str:
        """What to say beside a result under its labels."""
        if self.status == "remark":
            return f"see remark {self.name}"
        return (
            f"as corrected in {self.name}" + ", perhaps a slip of transcription" * self.conversion
        )

    def repairs(self, corrected: Result) -> list[Term]:
        """The hypotheses without which a corrected result would look like the printed one."""
        return [
            hypothesis
            for hypothesis in corrected.hypotheses
            if self.repair in {t.name if t.op == "var" else t.op for t in subterms(hypothesis)}
        ]

    @cached_property
    def corrected(self) -> tuple[Result, ...]:
        return tuple(map(result, self.labels + self.further))

    @cached_property
    def printed(self) -> Term | str:
        """The printed formula, or else words."""
        return self.corrected[0].setting.branch()[self.formula] if self.formula else self.says

    @cached_property
    def counterexample(self) -> Counterexample | None:
        """None where the printed form is not untrue. It raises an error if a check fails."""
        return self.refute() if self.refute else None

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{self.name} ({self.kind}, at {', '.join(self.labels)}): {self.title}"
