"""The errata, as a section of a document that also holds their corrected results."""

from collections.abc import Iterator, Sequence

from sgaproof.report import formulas
from sgaproof.report.errata import Fault, grouped
from sgaproof.report.latex.entries import Writer
from sgaproof.report.latex.words import heading, prose, sentence


def section(writer: Writer, faults: Sequence[Fault]) -> Iterator[str]:
    for title, group in grouped(faults):
        yield "\n" + heading(r"\section", f"Errata: {title[0].lower()}{title[1:]}")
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
    yield paragraph("Printed.", erratum.says)
    if fault.printed is not None:
        yield writer.formula(first, fault.printed)
    if found := fault.counterexample:
        yield paragraph("Counterexample.", found.instance)
        yield from (
            rf"\sgacheck{{{outcome}}}{{{prose(text, notation)}}}" for outcome, text in found.checks
        )
        yield from [paragraph("Argued, not machine-checked:", found.argued)] * bool(found.argued)
    places = ", ".join(writer.reference(record.label) for record in fault.corrected)
    yield rf"\sgawords{{\textit{{Corrected}} at {places}. {prose(erratum.note, notation)}}}"
    if fault.printed is not None:
        yield writer.formula(first)
    for record in fault.corrected:
        if record.result and (repairs := erratum.repairs(record.result)):
            needs = " and ".join(writer.hypothesis(record.result, each) for each in repairs)
            yield rf"\sgawords{{{writer.reference(record.label)} now assumes {needs}.}}"
