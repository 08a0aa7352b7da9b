"""A whole document with its results, errata and cited theorems, or a piece of one."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby

from sgaproof.language import to_latex
from sgaproof.language.displays import COLUMN, PAGE, Row, display
from sgaproof.language.prose import escaped, heading, prose, sentence
from sgaproof.proof.statements.naming import Naming
from sgaproof.proof.statements.statement import Statement
from sgaproof.report import formulas, sources
from sgaproof.report.errata import Fault, faults, grouped
from sgaproof.report.latex.entries import Writer
from sgaproof.report.latex.macros import HEADER
from sgaproof.report.records import Record, distinct
from sgaproof.report.summary import tally

CONTENTS = r"{\small\parskip=0pt\tableofcontents}\clearpage"
LECTURES = "Stochastic gradient algorithms and stochastic approximation"
SOURCES = (
    "This follows two lectures: A.~H.~Sayed's \\textit{Stochastic Optimization by Single Agents}, "
    "whose equation numbers are kept, and one on stochastic approximation, whose labels begin "
    "with ``sa''."
)
HOW_TO_READ = (
    "Each formula was derived by sgaproof from the hypotheses named under it, and each step was "
    "accepted by its exact kernel. A ``certificate'' is a polynomial identity that shows the step. "
    "Vectors have any one dimension. Within a proof, a line about random terms holds almost "
    "surely. The checks that terms are measurable and integrable were made too, and so were the "
    "proofs of the general lemmas that some steps use by substitution; neither is printed."
)


def _template(name: str) -> str:
    return (files("sgaproof.report.latex") / name).read_text(encoding="ascii").rstrip()


def document(records: Sequence[Record], whole: bool = False) -> str:
    """A document for pdflatex. `whole` says that the records are all those of the lectures."""
    titles = list(dict.fromkeys(record.section for record in records))
    if whole:
        return _document(LECTURES, records, faults(), contents=True)
    return _document(titles[0] if len(titles) == 1 else "Checked results", distinct(records))


def errata_document(found: Sequence[Fault]) -> str:
    """Some errata, followed by the proofs of their corrected forms."""
    labels = [record.label for fault in found for record in fault.records]
    return _document("Errata and remarks on the lectures", sources.gather(labels), found)


def _document(
    title: str, records: Sequence[Record], found: Sequence[Fault] = (), contents: bool = False
) -> str:
    for fault in found:
        if fault.problem:
            raise RuntimeError(f"{fault.erratum.name}: {fault.problem}")
    cited = sorted({name for record in records for name in record.cites})
    writer = Writer(records, PAGE, {*cited, *(fault.erratum.name for fault in found)})
    sectioned = bool(found) or len({record.section for record in records}) > 1
    results = list(_sections(writer, records, r"\section" if sectioned else ""))
    errata = []
    for name, group in grouped(found):
        errata.append("\n" + heading(r"\section", name))
        errata += [line for fault in group for line in _erratum(writer, fault)]
    parts = [
        _template("preamble.tex"),
        _template("commands.tex"),
        r"\begin{document}",
        rf"{{\raggedright\LARGE {prose(title)}\par}}\medskip",
        rf"{{\sgafaint Checked by sgaproof: {tally(records)}.\par}}\bigskip",
        *[SOURCES + r"\par\smallskip"] * bool(found),
        HOW_TO_READ + "\n",
        *([CONTENTS, *results, *errata] if contents else [*errata, *results]),
        *_citations(cited, r"\section" if sectioned else r"\section*"),
    ]
    return "\n".join([*parts, "\\end{document}\n"])


def fragment(records: Sequence[Record]) -> str:
    r"""The same results without a preamble, to `\input` in the body of a document."""
    writer = Writer(records, COLUMN, anchors=())
    return "\n".join([HEADER, _template("commands.tex"), *_sections(writer, records, ""), ""])


def _sections(writer: Writer, records: Sequence[Record], command: str) -> Iterator[str]:
    for title, group in groupby(records, lambda record: record.section):
        results = [(record, record.result) for record in group if record.result]
        yield ""
        if command:
            yield heading(command, title)
        yield from writer.hypotheses(result for _, result in results)
        for record, result in results:
            yield ""
            yield from writer.entry(record, result)


def _citations(names: Sequence[str], command: str) -> Iterator[str]:
    if names:
        yield "\n" + heading(command, "Cited theorems")
        yield "These are taken on trust, exactly as stated here. Each use meets their conditions."
    for cited in map(formulas.Citation, names):
        yield rf"\sgaresult{{sga:{cited.name}}}{{{sentence(cited.title)}}}{{}}{{cited}}"
        yield rf"\sgawords{{{prose(cited.summary)}}}"
        yield display([Row(to_latex(cited.statement, width=PAGE - 14))], PAGE)


def _erratum(writer: Writer, fault: Fault) -> Iterator[str]:
    erratum, first = fault.erratum, fault.corrected[0].result
    assert first is not None  # a document is not made of proofs that failed
    notation = Naming(first).notation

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
    yield from _corrections(writer, fault.outcome.capitalize(), fault.corrected)
    yield paragraph("Note.", erratum.note)
    yield from _corrections(writer, "See also", fault.further)


def _corrections(writer: Writer, lead: str, records: Sequence[Record]) -> Iterator[str]:
    for record in records:
        if result := record.result:
            words = [writer.reference(record.label), formulas.standing(result)]
            words += ["our own"] * result.own
            if cited := Statement(result).cited:
                words.append(f"under {', '.join(map(writer.reference, cited))}")
            yield rf"\sgawords{{\textit{{{lead}}} {', '.join(words)}:}}"
            yield from writer.statement(result)
