"""The faults of the lectures, each with its counterexample evaluated and its correction derived."""

from collections.abc import Iterator, Sequence
from typing import Any

from sgaproof import lectures
from sgaproof.calculus import Result
from sgaproof.errors import InputError
from sgaproof.kernel.terms import Term
from sgaproof.lectures import Erratum
from sgaproof.report import formulas, sources
from sgaproof.screen import Screen, verdict

GROUPS = {
    False: "Faults of the source",
    True: "Slips that may come from turning the slides into text",
}


class Fault:
    """An erratum, checked. `problem` says why its counterexample did not come out, if so."""

    def __init__(self, erratum: Erratum) -> None:
        self.erratum, self.counterexample, self.problem = erratum, None, ""
        labels = [*erratum.labels, *erratum.further]
        self.corrected = sorted(sources.gather(labels), key=lambda r: labels.index(r.label))
        try:
            self.counterexample = erratum.counterexample
        except Exception as error:
            self.problem = f"the counterexample did not come out: {error}"

    @property
    def status(self) -> str:
        holds = not self.problem and all(record.holds for record in self.corrected)
        return "erratum" if holds else "unknown"

    @property
    def printed(self) -> Term | None:
        """The printed formula, in the names of the first corrected result."""
        printed = self.corrected[0].result and self.erratum.printed
        return printed if isinstance(printed, Term) else None

    def _printed_text(self) -> str:
        first, formula = self.corrected[0].result, self.printed
        if first is None or formula is None:
            return self.erratum.says
        return f"{self.erratum.says}\n{formulas.text(first, formula)}"

    def conditions(self, corrected: Result) -> list[Term]:
        """Where the repair is a hypothesis, the statement alone would read as the printed one."""
        repairs = self.erratum.repairs(corrected)
        return list(dict.fromkeys([*formulas.conditions(corrected), *repairs]))

    def to_dict(self) -> dict[str, Any]:
        erratum, found = self.erratum, self.counterexample
        return {
            "id": erratum.name,
            "status": self.status,
            "kind": erratum.kind,
            "conversion": erratum.conversion,
            "title": erratum.title,
            "labels": list(erratum.labels),
            "printed": self._printed_text(),
            "counterexample": found and vars(found),
            "corrected": [record.to_dict() for record in self.corrected],
            "note": erratum.note,
        } | ({"message": self.problem} if self.problem else {})

    def add_to(self, screen: Screen) -> None:
        erratum = self.erratum
        screen.heading(f"{erratum.name}  {erratum.title}", f"({erratum.kind})")
        screen.add(_key("printed"), body=self._printed_text())
        if self.counterexample or self.problem:
            screen.add(_key("counterexample"), body=self.problem or str(self.counterexample))
        for k, record in enumerate(self.corrected):
            result, key = record.result, _key("" if k else "corrected")
            if result is None or not record.holds:
                screen.add(key, f"({record.label}) ", verdict(record.status))
                screen.add(_key(""), "  ", body=str(record.failure or record.formula))
                continue
            screen.add(key, f"({record.label}) ", verdict(formulas.standing(result)))
            screen.add(_key(""), "  ", body=formulas.text(result))
            for condition in self.conditions(result):
                screen.add(_key(""), "  ", body=f"if {formulas.hypothesis_text(result, condition)}")
        if erratum.note:
            screen.add(_key("note"), body=erratum.note)


def _key(word: str) -> tuple[str, str]:
    return f"  {word:16}", "dim"


def faults(names: Sequence[str] = ()) -> list[Fault]:
    """Those with some names, such as E3, or at some labels; by default, all."""
    everything, chosen = lectures.errata(), set[Erratum]()
    for name in names:
        found = {e for e in everything if name.lower() in map(str.lower, [e.name, *e.labels])}
        if not found:
            known = f"{everything[0].name} to {everything[-1].name}"
            raise InputError(f"no erratum has the name or label {name!r}; there are {known}")
        chosen |= found
    return [Fault(erratum) for erratum in everything if erratum in chosen or not names]


def grouped(found: Sequence[Fault]) -> Iterator[tuple[str, list[Fault]]]:
    for conversion, title in GROUPS.items():
        if group := [fault for fault in found if fault.erratum.conversion == conversion]:
            yield title, group


def screen(found: Sequence[Fault], width: int | None = None) -> Screen:
    screen = Screen(width)
    for title, group in grouped(found):
        screen.heading(title.upper())
        for fault in group:
            fault.add_to(screen)
    return screen
