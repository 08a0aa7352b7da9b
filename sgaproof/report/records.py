"""One result, with everything that was found out about it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from sgaproof.proof.result import Result
from sgaproof.proof.statements.statement import Statement
from sgaproof.report.failures import Failure
from sgaproof.report.formulas import hypothesis_text
from sgaproof.statuses import HOLDS, exit_status

if TYPE_CHECKING:
    from sgaproof.instances.checking.findings import Finding
    from sgaproof.numeric.verdicts.bounds import Comparison


@dataclass(frozen=True)
class PropertyTest:
    """How a result fared on drawn cases.

    Attributes:
        status: "passed", "failed", or "untested" if no case decided some part of it.
        cases: How many cases decided each part that was tested, at least.
        dimensions: The real dimensions of those cases.
        untested: Each other part, with the reason.
        failure: The part that fails, and a small case on which it does.
        command: The command that repeats the failure.
    """

    status: str
    seed: int
    cases: int = 0
    dimensions: Sequence[int] = ()
    untested: Sequence[str] = ()
    failure: str = ""
    command: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value or key == "seed"}


@dataclass(eq=False, repr=False)
class Record:
    """A label with its `result`, or with the `failure` that kept it from being derived.

    It `holds` unless it is refuted, unknown, assumed or violated on a model, or it did not pass
    a property test.
    """

    label: str
    title: str
    section: str
    result: Result | None = None
    failure: Failure | None = None
    file: str = ""  # of a user's proof
    improves: Record | None = None  # the printed bound, if this one is sharper
    trials: list[Comparison] = field(default_factory=list)  # on the standard models
    findings: list[tuple[str, Finding]] = field(default_factory=list)  # on each example
    instance: str | None = None  # of its hypotheses; empty if one was sought and none was found
    property_test: PropertyTest | None = None  # if one was asked for

    @property
    def status(self) -> str:
        if self.failure is None and self.result is not None:
            return self.result.status
        return "refuted" if self.failure and self.failure.verdict == "refuted" else "unknown"

    @property
    def verdicts(self) -> list[str]:
        own = self.failure.verdict if self.failure else self.status
        broken = [found.status for _, found in self.findings if found.status == "violated"]
        drawn = [self.property_test.status] if self.property_test else []
        return [own, *(trial.status for trial in self.trials), *broken, *drawn]

    @property
    def cites(self) -> list[str]:
        return self.result.cites if self.result else []

    @property
    def formula(self) -> str | None:
        return Statement(self.result).formula() if self.result else None

    @property
    def expr(self) -> Any:
        return self.result and self.result.expr

    @property
    def assumed(self) -> list[str]:
        """The steps behind it that were left without proof."""
        result = self.result
        return [hypothesis_text(result, step) for step in result.admitted] if result else []

    @property
    def slack(self) -> float | None:
        """The least ratio of the bound to the moment, on the models that it was held against."""
        slacks = (trial.slack for trial in self.trials)
        return min((slack for slack in slacks if slack is not None), default=None)

    def to_dict(self) -> dict[str, Any]:
        """The record as plain data, for JSON, where an assumed result counts as unknown."""
        status = "unknown" if self.status == "assumed" else self.status
        note = self.result and self.result.erratum  # its status is "erratum" or "remark"
        more = {
            "title": self.title,
            "section": self.section,
            "file": self.file,
            **(Statement(self.result).to_dict() if self.result else {}),
            "improves": self.improves and self.improves.label,
            **({note.status: str(note)} if note else {}),
            "own": self.result and self.result.own,
            "assumed": self.assumed,
            "confirmations": [trial.to_dict() for trial in self.trials],
            "examples": [
                {"example": example, "status": found.status, "detail": found._detail}
                for example, found in self.findings
            ],
            "property_test": self.property_test and self.property_test.to_dict(),
            **(self.failure.to_dict() if self.failure else {}),
        }
        fixed: dict[str, Any] = {"label": self.label, "status": status, "cites": self.cites}
        fixed |= {} if self.instance is None else {"instance": self.instance or None}
        return fixed | {key: value for key, value in more.items() if value}

    @property
    def holds(self) -> bool:
        return exit_status(self.verdicts) == HOLDS

    def __repr__(self) -> str:
        detail = self.failure.message if self.failure else self.result and self.result.text()
        slack = "" if self.slack is None else f"  [slack {self.slack:.3g}]"
        status = Statement(self.result).verdict if self.result and not self.failure else self.status
        violated = ", but violated" * ("violated" in self.verdicts)
        return f"({self.label}) {status}{violated}: {detail}{slack}"


def distinct(records: Sequence[Record]) -> list[Record]:
    """The records, each with its file before its label if two files share a label."""
    if len({record.label for record in records}) == len(records):
        return list(records)
    return [replace(r, label=f"{r.file}: {r.label}") if r.file else r for r in records]
