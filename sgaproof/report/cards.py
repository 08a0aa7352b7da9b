"""One result in full, for the terminal and for JSON."""

from importlib import import_module
from typing import Any

from rich.console import Console
from rich.text import Text

from sgaproof.errors import InputError
from sgaproof.proof.reading.formulas import kind
from sgaproof.proof.result import Result
from sgaproof.proof.statements.statement import Statement
from sgaproof.report import formulas, sources
from sgaproof.report.dependencies import used_by
from sgaproof.report.formulas import Citation
from sgaproof.report.outline import Line, Outline, suppositions
from sgaproof.report.records import Record
from sgaproof.report.summary import Report
from sgaproof.screen import Screen, verdict

_RELATIONS = {"eq": "==", "le": "<="}


class Card:
    """A record among its `neighbours`, the other results of its file."""

    def __init__(self, record: Record, result: Result, neighbours: list[Record]) -> None:
        self.record, self.result = record, result
        outline = Outline(sources.published(neighbours))
        self.rests_on = outline.rests_on(result)
        using = (r for r in neighbours if r.result and record.label in outline.rests_on(r.result))
        self.used_by = [r.label for r in using] if record.file else used_by(record.label)
        argued = formulas.is_argued(result)
        self.chains = outline.chains(result, record.label) if argued else []
        used = formulas.hypotheses(result) if argued else []
        statement = Statement(result)
        self.hypotheses = [statement.hypothesis(each) for each in used]
        self.instance = str(result.instance or "") if used else ""
        symbols = {var for term in (result.statement, *used) for var in term.variables}
        self.symbols: dict[str, list[str]] = {}
        for var in sorted(symbols, key=str):
            self.symbols.setdefault(kind(var), []).append(str(var))
        named = statement.naming.named_in(result.statement, *used)
        self.constants = {statement.term(t): statement.term(t, expand=True) for t in named}
        others = (term for term in named if term not in statement.abbreviations)
        self.other_constants = [statement.meaning(term) for term in others]

    def to_dict(self) -> dict[str, Any]:
        lines = ((line.step, line.uses) for chain in self.chains for line in chain)
        steps = [
            {"statement": Statement(step).formula(), "reason": step._reason, "uses": uses}
            for step, uses in lines
        ]
        whole = self.record.to_dict()
        return whole | {
            "where": self.constants | whole.get("where", {}),
            "symbols": self.symbols,
            "hypotheses": self.hypotheses,
            "instance": self.instance or None,
            "steps": steps,
            "rests_on": self.rests_on,
            "used_by": self.used_by,
        }

    def screen(self, width: int | None = None) -> Screen:
        record, result, screen = self.record, self.result, Screen(width)
        if record.label or record.title:
            label = record.label and f"({record.label}) "
            screen.add((label, "bold"), body=record.title, style="bold")
        screen.add(verdict(record.status), record.section and "; ", body=record.section)
        screen.gap()
        formulas.add_statement(screen, result, "  ")
        if result.printed is not None:
            screen.add("  ", body=f"equals the lecture's: {result.text(result.printed)}")
        for remark in formulas.provenance(result):
            titled = result.erratum and remark != formulas.OWN
            screen.add("  ", body=f"{remark}: {result.erratum.title}" if titled else remark)
        if record.improves and (printed := record.improves.result):
            screen.add("  ", body=f"sharper than ({record.improves.label}):")
            formulas.add_statement(screen, printed, "    ")
        failed = record.failure and not result.doubt
        _list(screen, "Not to be relied on", [str(record.failure)] if failed else [])
        _list(screen, "Symbols", [f"{', '.join(xs)}: {of}" for of, xs in self.symbols.items()])
        _list(screen, "Hypotheses", self.hypotheses + [f"where {x}" for x in self.other_constants])
        _list(screen, "An instance of them", [self.instance] * bool(self.instance))
        if self.chains:
            random = any(line.step.statement.random for chain in self.chains for line in chain)
            screen.heading("Steps", "(each holds almost surely)" * random)
        for chain, supposed in zip(self.chains, suppositions(result, self.chains), strict=True):
            for each in supposed:
                screen.add("  suppose ", body=formulas.hypothesis_text(chain[-1].step, each))
            for line in chain:
                _add_line(screen, line)
        _list(screen, "Cites", [f"{c.title}: {c.summary}" for c in map(Citation, record.cites)])
        screen.gap()
        screen.add(("Rests on  ", "bold"), body=", ".join(self.rests_on) or "no other result")
        screen.add(("Used by   ", "bold"), body=", ".join(self.used_by) or "no other result")
        return screen


def show(label: str | Result) -> None:
    """Print a result in full, as `sgaproof show` does: its hypotheses, steps and citations.

    The `label` is one of the lectures, or is any result itself. A notebook typesets the statement.

    >>> sga.show("alpha")
    (3.38) ...
    proved; Lemma 3.1: mean-square stability
    ...
    Used by ...
    """
    if isinstance(label, Result):
        record, *others = _records_around(label)
    elif sources.is_file(label):
        raise InputError(
            f"{label} is a file; show one of its results: sga.check(FILE)[LABEL].result"
        )
    else:
        record, *others = sources.gather([label])
    console = Console()
    width = console.width if console.is_terminal or console.is_jupyter else None
    if record.result is None:
        screen = Report([record])._screen(width)
    else:
        screen = Card(record, record.result, [record, *others]).screen(width)
        if console.is_jupyter:
            import_module("IPython.display").display(record.result)
    console.print(Text("\n").join(screen.lines), soft_wrap=True)


def _records_around(result: Result) -> list[Record]:
    """The record of a result, and then those of the other labelled results of its proof."""
    lectures = sources.published()
    if result in lectures:
        return sources.gather([lectures[result]])
    labelled = (r for r in result._setting.results.values() if r not in lectures)
    own = dict.fromkeys([result, *labelled])
    return [Record(r.label, r.title, "", r, file=r._place[0] or "?") for r in own]


def _list(screen: Screen, title: str, items: list[str]) -> None:
    if items:
        screen.heading(title)
    for item in items:
        screen.add("  ", body=item)


def _add_line(screen: Screen, line: Line) -> None:
    step = line.step
    if line.relation:
        screen.add(f"    {_RELATIONS[line.relation]} ", body=step.text(step.rhs))
    else:
        screen.add("  ", body=step.text(step.statement))
    uses = "; from " + ", ".join(line.uses) if line.uses else ""
    screen.add(" " * 8, body=f"[{step._reason}{uses}]", style="dim")
