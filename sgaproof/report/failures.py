"""Why a proof stopped, told at the line of its author."""

import linecache
import textwrap
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from sgaproof.errors import InputError, Rejected
from sgaproof.proof.errors import ProofError

SOURCE_LINES = 8


@dataclass(frozen=True, eq=False)
class Failure:
    verdict: Literal["refuted", "unknown", "error"]
    message: str
    file: str = ""
    line: int = 0
    source: str = ""
    goal: str = ""
    counterexample: Mapping[str, str] = field(default_factory=dict)
    error: ProofError | None = field(default=None, repr=False)
    trace: str = ""  # which is printed only on request

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        parts = [place, textwrap.indent(self.source, "    "), self.message, self.trace]
        return "\n".join(filter(None, parts))

    def to_dict(self) -> dict[str, Any]:
        hidden = ("verdict", "error") if self.trace else ("verdict", "error", "trace")
        return {key: value for key, value in vars(self).items() if key not in hidden}

    def with_trace(self) -> Self:
        """The same failure, with all that its step tried."""
        return replace(self, trace=self.error.trace) if self.error else self


def explain(error: BaseException, is_proof: Callable[[Path], bool]) -> Failure:
    """An exception as a failure of the innermost line that lies in a proof file."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_proof(Path(f.filename))]
    file, first, last = "", 0, 0
    if isinstance(error, SyntaxError) and error.filename and is_proof(Path(error.filename)):
        file, first = error.filename, error.lineno or 0
    elif frames:
        file, first, last = frames[-1].filename, frames[-1].lineno or 0, frames[-1].end_lineno or 0
    lines = linecache.getlines(file)[first - 1 : max(first, last)] if first else []
    place = file, first, textwrap.dedent("".join(lines[:SOURCE_LINES])).rstrip()

    if isinstance(error, ProofError):
        message, found = "\n".join(error.explanation()), error.refutation
        if found is None:
            return Failure("unknown", message, *place, error._unproved, error=error)
        finding = found.finding
        index = {} if finding.index is None else {finding._index_name: str(finding.index)}
        values = {**found.instance._written, **index}
        return Failure("refuted", message, *place, error._unproved, values, error)
    if isinstance(error, Rejected):
        return Failure("unknown", f"the kernel rejected this step: {error}", *place)
    if isinstance(error, InputError):
        return Failure("error", str(error), *place)
    detail = error.msg if isinstance(error, SyntaxError) else error
    return Failure("error", f"{type(error).__name__}: {detail}", *place)
