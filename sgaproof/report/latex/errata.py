"""The errata and the remarks, as sections of a document that also holds their results."""

from collections.abc import Iterator, Sequence

from sgaproof.proof.statements.statement import Statement
from sgaproof.report import formulas
from sgaproof.report.errata import Fault, grouped
from sgaproof.report.latex.displays import Row, display
from sgaproof.report.latex.entries import Writer
from sgaproof.report.latex.prose import escaped, heading, prose, sentence
from sgaproof.report.records import Record


def section(writer: Writer, faults: Sequence[Fault]) -> Iterator[str]:
    for title, group in grouped(faults):
        yield "\n" + heading(r"\section", title)
        for fault in group:
            yield from _entry(writer, fault)


def _entry(writer: Writer, fault: Fault) -> Iterator[str]:
    erratum, first = fault.erratum, fault.corrected[0].result
    assert first is not None  # a document is not made of proofs that failed
    notation = formulas.notation(first)

    def paragraph(lead: str, text: str) -> str:
        return rf"\sgawords{{\textit{{{lead}}} {prose(text, notation)}}}"

    title = sentence(erratum.title, notation)
    yield "\n" + rf"\sgaresult{{sga:{erratum.name}}}{{{erratum.name}}}{{{title}}}{{{erratum.kind}}}"
    for place, _, latex in erratum.excerpts:
        ending = ":" if latex else ", in words only."
        yield rf"\sgawords{{\textit{{Printed.}} {escaped(place[0].upper() + place[1:])}{ending}}}"
        yield from [display([Row(latex)], writer.width)] if latex else []
    yield paragraph("In our words.", erratum.paraphrase)
    if found := fault.counterexample:
        yield paragraph(f"{fault.evidence.capitalize()}.", found.instance)
        yield from (
            rf"\sgacheck{{{outcome}}}{{{prose(text, notation)}}}" for outcome, text in found.checks
        )
        yield from [paragraph("Argued, not machine-checked:", found.argued)] * bool(found.argued)
    yield from _results(writer, fault.outcome.capitalize(), fault.corrected)
    yield paragraph("Note.", erratum.note)
    yield from _results(writer, "See also", fault.further)


def _results(writer: Writer, lead: str, records: Sequence[Record]) -> Iterator[str]:
    for record in records:
        if result := record.result:
            words = [writer.reference(record.label), formulas.standing(result)]
            words += ["our own"] * result.own
            if cited := Statement(result).cited:
                words.append(f"under {', '.join(map(writer.reference, cited))}")
            yield rf"\sgawords{{\textit{{{lead}}} {', '.join(words)}:}}"
            yield from writer.statement(result)
