"""One erratum of the lectures, or one remark. Nothing is derived or evaluated until asked for."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import NamedTuple

from sgaproof import Result, Term
from sgaproof.lectures.catalogue import result
from sgaproof.lectures.errata_and_remarks.evidence import Counterexample


class Excerpt(NamedTuple):
    """A formula and its place. It has no `text` where the lecture makes its point in words.

    In `text`, w~ is the error vector, w^o the minimiser, ^T a transpose and := a definition.
    """

    place: str
    text: str = ""
    latex: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.text or '(words only)'}"


def _marks(term: Term) -> set[str]:
    """The names of the symbols and the operations in a term."""
    return {term.name if term.op == "var" else term.op}.union(*map(_marks, term.args))


@dataclass(eq=False, repr=False)
class Erratum:
    """An erratum of the lectures, or a remark on them, as `errata` lists it.

    Its `kind` is "false", "gap" or "misprint"; or "remark", where the lecture is right as meant.
    The result under each of its `labels` is the corrected form or, for a remark, a precise reading.
    With `conversion`, the slip may have come from turning the slides into text.

    >>> sga.result("3.97").erratum
    E3 (misprint, at 3.97): A minus sign is lost
    """

    name: str
    kind: str
    title: str
    labels: tuple[str, ...]
    excerpts: tuple[Excerpt, ...]  # the formulas as the lecture has them, each with its place
    _: KW_ONLY
    paraphrase: str  # what the lecture says, in our words
    note: str  # our comment
    refute: Callable[[], Counterexample] | None = None  # builds and checks the counterexample
    conversion: bool = False
    further: tuple[str, ...] = ()  # labels that bear on it, and need no correction
    repair: str = ""  # a symbol or operation that marks the hypotheses that make the difference

    @property
    def status(self) -> str:
        """The status of each result under its labels: "erratum" or "remark"."""
        return "remark" if self.kind == "remark" else "erratum"

    @property
    def mention(self) -> str:
        """What to say beside a result under its labels."""
        if self.status == "remark":
            return f"see remark {self.name}"
        doubt = ", perhaps a slip of transcription" if self.conversion else ""
        return f"as corrected in {self.name}{doubt}"

    @property
    def printed(self) -> str:
        """The excerpts as text, one to a line."""
        return "\n".join(map(str, self.excerpts))

    def _repairs(self, corrected: Result) -> list[Term]:
        """The hypotheses without which a corrected result would look like the printed one."""
        return [
            hypothesis for hypothesis in corrected.hypotheses if self.repair in _marks(hypothesis)
        ]

    @cached_property
    def corrected(self) -> tuple[Result, ...]:
        """The results under its labels."""
        return tuple(map(result, self.labels))

    @cached_property
    def counterexample(self) -> Counterexample | None:
        """Its counterexample or, for a remark, its example. A failed check raises an error."""
        return self.refute() if self.refute else None

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{self.name} ({self.kind}, at {', '.join(self.labels)}): {self.title}"
