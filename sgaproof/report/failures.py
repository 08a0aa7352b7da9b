"""Why a proof stopped, told at the line of its author."""

import linecache
import textwrap
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from sgaproof.calculus import ProofError, Setting
from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.terms import Term
from sgaproof.search.wording import value_to_text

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

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        parts = [self.place, textwrap.indent(self.source, "    "), self.message]
        return "\n".join(filter(None, parts))

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "verdict"}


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

    if isinstance(error, ProofError) and not _refutes(error) and (found := error.refutation):
        lines, goal = error.explanation(), found.instance.text(found.finding.formula)
        return Failure("refuted", "\n".join(lines), *place, goal, found.instance.written)
    if isinstance(error, ProofError):
        point: dict[Term, Any] = error.counterexample or {}
        values = {str(name): value_to_text(value) for name, value in point.items()}
        verdict: Any = "refuted" if _refutes(error) else "unknown"
        lines = error.explanation()
        if verdict == "refuted":
            linked = set(map(str, _linked(error)))
            values = {name: value for name, value in values.items() if name in linked}
            at = ", ".join(f"{name} = {value}" for name, value in values.items())
            lines = [f"this is false: {error.goal}", f"it fails, within the hypotheses, at {at}"]
        return Failure(verdict, "\n".join(lines), *place, str(error.goal), values)
    if isinstance(error, Rejected):
        return Failure("unknown", f"the kernel rejected this step: {error}", *place)
    if isinstance(error, InputError):
        return Failure("error", str(error), *place)
    detail = error.msg if isinstance(error, SyntaxError) else error
    return Failure("error", f"{type(error).__name__}: {detail}", *place)


def _refutes(error: ProofError) -> bool:
    """Whether the counterexample shows the goal false, and not just beyond the facts at hand.

    It must give values to plain variables, which occur in no hypothesis that it was not tested on.
    """
    point = error.counterexample
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    settings = [v for frame in frames for v in frame.f_locals.values() if isinstance(v, Setting)]
    if point is None or not settings:
        return False
    untested = {part for S in settings for h in S.declared for part in _parts(h)} - set(error.facts)
    doubtful = {v for h in untested for v in h.variables}
    doubtful |= {v for atom in point if atom.op != "var" for v in atom.variables}
    doubtful |= {v for fact in error.facts if not _within(fact, point) for v in fact.variables}
    return _linked(error).isdisjoint(doubtful) and _within(error.goal, point)


def _linked(error: ProofError) -> set[Term]:
    """The goal's variables, and all those that the facts tie to them."""
    linked, before = set(error.goal.variables), set[Term]()
    while linked != before:
        before = linked
        linked = linked.union(*(f.variables for f in error.facts if f.variables & before))
    return linked


def _within(formula: Term, point: Mapping[Term, object]) -> bool:
    return formula.variables <= point.keys()


def _parts(formula: Term) -> Iterator[Term]:
    if formula.op == "and":
        yield from (part for arg in formula.args for part in _parts(arg))
    else:
        yield formula
