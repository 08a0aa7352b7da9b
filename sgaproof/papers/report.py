"""The verdicts on a paper, for a terminal and as plain data."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from sgaproof.papers.document import Document, Place
from sgaproof.papers.verdicts import WORST_FIRST, Step, Summary
from sgaproof.screen import Screen, printable, verdict
from sgaproof.statuses import HOLDS, exit_status

INDENT = "    "


class PaperReport(list[Step]):
    """What `check` returns for a paper: a list of its steps, which "file:line" also indexes.

    Attributes:
        theorems: A summary of each theorem, with its `status`, `assumptions` and `open` steps.
        gaps: Each part of the paper that was not read, such as a missing file, with its place.
        notes: What else was passed over.

    >>> report = sga.check("docs/paper/sgd.tex", only="sgd.tex:21")
    >>> report.holds, report.to_dicts()
    (True, [{'file': 'sgd.tex', 'line': 21, 'status': 'proved', 'read_as': ..., 'uses': [...]}])
    """

    def __init__(
        self,
        document: Document,
        steps: Iterable[Step],
        theorems: Sequence[Summary],
        gaps: Sequence[tuple[Place, str]],
    ) -> None:
        super().__init__(steps)
        self.theorems, self.gaps, self.notes = list(theorems), list(gaps), document.notes
        self._folder = document.main.parent

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        for step in self:
            if str(step.formula.place) == key:
                return step
        raise KeyError(f"no step has its relation sign at {key!r}")

    @property
    def exit_status(self) -> int:
        """The status with which `sgaproof check` exits; it is 0 if everything holds."""
        stated = [theorem for theorem in self.theorems if theorem.read_as]
        return exit_status([x.status for x in (*self, *stated)] + ["unknown"] * len(self.gaps))

    @property
    def holds(self) -> bool:
        """Whether each step holds, each theorem that was read is reached, and no file is missed."""
        return self.exit_status == HOLDS

    def to_dicts(self) -> list[dict[str, Any]]:
        """The steps as plain data, as `--json` writes them."""
        return [_plain(step) for step in self]

    def __repr__(self) -> str:
        return str(self._screen())

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(repr(self))

    def _screen(self, width: int | None = None, everything: bool = False) -> Screen:
        screen = Screen(width)
        for step in sorted(self, key=lambda step: WORST_FIRST.index(step.status)):
            self._add_step(screen, step, everything)
        for word, remarks in (("unread", self.gaps), ("note", self.notes)):
            for place, remark in remarks:
                screen.add(f"{self._link(place)}: ", verdict(word), ": ", body=remark)
        for theorem in self.theorems:
            screen.gap()
            self._add_theorem(screen, theorem)
        screen.gap()
        screen.add(body=_tally(self, "step"), style="bold")
        if self.theorems:
            screen.add(body=_tally(self.theorems, "theorem"), style="bold")
        if accused := [s.formula.place for s in self if s.status in ("suspect", "refuted")]:
            screen.add("Look first at ", body=_places(accused))
        return screen

    def _as_tests(self) -> Iterator[tuple[str, Place, str]]:
        """A name, a place and a failure or none, for all that `exit_status` counts."""
        seen = Counter[str]()
        for judged in (*self, *(theorem for theorem in self.theorems if theorem.read_as)):
            screen = Screen()
            if isinstance(judged, Step):
                name, place = str(judged.formula.place), judged.formula.place
                self._add_step(screen, judged)
            else:
                name, place = printable(judged.theorem.name), judged.theorem.place
                self._add_theorem(screen, judged)
            seen[name] += 1
            failure = "" if exit_status([judged.status]) == HOLDS else str(screen)
            yield name + f"[{seen[name]}]" * (seen[name] > 1), place, failure
        for place, gap in self.gaps:
            yield f"gap at {place}", place, printable(gap)

    def _link(self, place: Place) -> str:
        """As from the working folder, so that an editor can follow it."""
        return f"{os.path.normpath(self._folder / place.file)}:{place.line}"

    def _add_step(self, screen: Screen, step: Step, in_full: bool = True) -> None:
        head = f"{self._link(step.formula.place)}: ", verdict(step.status)
        holds = exit_status([step.status]) == HOLDS
        if holds and step.uses:
            screen.add(*head, " from ", body=_places(step.uses))
        else:
            screen.add(*head, ": " * bool(step.message), body=step.message)
        if in_full or not holds:
            instance = "; ".join(f"{name} = {value}" for name, value in step.counterexample.items())
            for word, text in [
                ("read as", step.read_as),
                ("needs", "; ".join(step.needs)),
                ("left over", step.residual),
                ("instance", instance),
                ("mend", step.mend),
            ]:
                if text:
                    screen.add(INDENT, (f"{word:11}", "dim"), body=text)

    def _add_theorem(self, screen: Screen, theorem: Summary) -> None:
        head = f"{self._link(theorem.theorem.place)}: ", (f"{theorem.theorem.name}: ", "bold")
        screen.add(
            *head, verdict(theorem.status), ": " * bool(theorem.message), body=theorem.message
        )
        rows = [("says", text) for text in theorem.read_as]
        for place, text in theorem.assumptions:
            word = "uses" if (place, text) in theorem.used else "also has"
            rows.append((word, f"{text}  ({place})"))
        rows += [("open", _places(theorem.open))] * bool(theorem.open)
        for word, group in groupby(sorted(rows, key=_rank), lambda row: row[0]):
            screen.add(INDENT, (f"{word:11}", "dim"), body="\n".join(text for _, text in group))


def _rank(row: tuple[str, str]) -> int:
    return ["says", "uses", "also has", "open"].index(row[0])


def _plain(step: Step) -> dict[str, Any]:
    fixed = {**step.formula.place._asdict(), "status": step.status, "read_as": step.read_as}
    more = {
        key: getattr(step, key)
        for key in ("needs", "residual", "counterexample", "mend", "message")
        if getattr(step, key)
    }
    return fixed | {"uses": [*map(str, step.uses)]} | more


def _places(places: Iterable[Place]) -> str:
    by_file = groupby(sorted(set(places)), lambda place: place.file)
    return "; ".join(f"{file}:{', '.join(str(p.line) for p in own)}" for file, own in by_file)


def _tally(judged: Sequence[Step | Summary], noun: str) -> str:
    counts = Counter[str](x.status for x in judged)
    parts = ", ".join(f"{counts[status]} {status}" for status in WORST_FIRST if counts[status])
    return f"{len(judged)} {noun}{'s' * (len(judged) != 1)}: {parts}"
