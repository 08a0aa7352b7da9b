"""The errata and the remarks, each with its evidence evaluated and its results derived."""

from collections.abc import Iterator, Sequence
from typing import Any

from sgaproof import lectures
from sgaproof.errors import InputError
from sgaproof.lectures import Erratum
from sgaproof.report import formulas, sources
from sgaproof.report.records import Record
from sgaproof.screen import Screen, verdict

ERRATA = "Errata"
SLIPS = "Slips that may come from turning the slides into text, and need not be the authors'"
REMARKS = "Remarks on what is right as meant"


class Fault:
    """An erratum or a remark, checked. `problem` says why its evidence did not come out, if so."""

    def __init__(self, erratum: Erratum) -> None:
        self.erratum, self.counterexample, self.problem = erratum, None, ""
        self.corrected = [r for label in erratum.labels for r in sources.gather([label])]
        self.further = [r for label in erratum.further for r in sources.gather([label])]
        self.records = [*self.corrected, *self.further]
        # The instance of a remark contradicts nothing that is meant, and nothing is corrected.
        remark = erratum.status == "remark"
        self.group = REMARKS if remark else SLIPS if erratum.conversion else ERRATA
        self.evidence = "example" if remark else "counterexample"
        self.outcome = "precisely" if remark else "corrected"
        try:
            self.counterexample = erratum.counterexample
        except Exception as error:
            self.problem = f"the {self.evidence} did not come out: {error}"
        holds = not self.problem and all(record.holds for record in self.records)
        self.status = erratum.status if holds else "unknown"

    def to_dict(self) -> dict[str, Any]:
        erratum, found = self.erratum, self.counterexample
        return {
            "id": erratum.name,
            "status": self.status,
            "kind": erratum.kind,
            "conversion": erratum.conversion,
            "title": erratum.title,
            "labels": list(erratum.labels),
            "printed": erratum.printed,
            "excerpts": [excerpt._asdict() for excerpt in erratum.excerpts],
            "paraphrase": erratum.paraphrase,
            "counterexample": found
            and {key: getattr(found, key) for key in ("instance", "argued", "checks")},
            "corrected": [record.to_dict() for record in self.corrected],
            "further": [record.to_dict() for record in self.further],
            "note": erratum.note,
        } | ({"message": self.problem} if self.problem else {})

    def add_to(self, screen: Screen) -> None:
        erratum = self.erratum
        screen.heading(f"{erratum.name}  {erratum.title}", f"({erratum.kind})")
        screen.add(_key("printed"), body=erratum.printed)
        screen.add(_key("in our words"), body=erratum.paraphrase)
        if self.counterexample or self.problem:
            screen.add(_key(self.evidence), body=self.problem or str(self.counterexample))
        _add_results(screen, self.outcome, self.corrected)
        screen.add(_key("note"), body=erratum.note)
        _add_results(screen, "see also", self.further)


def _key(word: str) -> tuple[str, str]:
    return f"  {word:16}", "dim"


def _add_results(screen: Screen, word: str, records: Sequence[Record]) -> None:
    for k, record in enumerate(records):
        result, head = record.result, (_key("" if k else word), f"({record.label}) ")
        if result is None or not record.holds:
            screen.add(*head, verdict(record.status))
            screen.add(_key(""), "  ", body=str(record.failure or record.formula))
            continue
        screen.add(*head, verdict(formulas.standing(result)), ", our own" * result.own)
        formulas.add_statement(screen, result, _key(""), "  ")


def faults(names: Sequence[str] = ()) -> list[Fault]:
    """Those with some names, such as E3, or at some labels; by default, all."""
    everything, chosen = lectures.errata(), set[Erratum]()
    for name in names:
        typed = name.strip("()").lower()
        found = {e for e in everything if typed in map(str.lower, [e.name, *e.labels, *e.further])}
        if not found:
            known = f"there are {everything[0].name} to {everything[-1].name}"
            raise InputError(f"no erratum or remark has the name or label {name!r}; {known}")
        chosen |= found
    return [Fault(erratum) for erratum in everything if erratum in chosen or not names]


def grouped(found: Sequence[Fault]) -> Iterator[tuple[str, list[Fault]]]:
    for title in (ERRATA, SLIPS, REMARKS):
        if group := [fault for fault in found if fault.group == title]:
            yield title, group


def screen(found: Sequence[Fault], width: int | None = None) -> Screen:
    screen = Screen(width)
    for title, group in grouped(found):
        results = sum(len(fault.corrected) for fault in group)  # as `check` counts them
        screen.heading(title.upper(), f"({len(group)}, on {results} result{'s' * (results != 1)})")
        for fault in group:
            fault.add_to(screen)
    return screen
