"""A whole document with its results, errata and cited theorems, or a piece of one."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby

from sgaproof import lectures
from sgaproof.language import for_pdflatex
from sgaproof.language.displays import COLUMN, PAGE
from sgaproof.language.prose import prose
from sgaproof.report import formulas, sources
from sgaproof.report.errata import Fault, faults, grouped
from sgaproof.report.latex.citations import citation
from sgaproof.report.latex.entries import Writer
from sgaproof.report.latex.errata import erratum
from sgaproof.report.latex.macros import HEADER
from sgaproof.report.records import Record, distinct
from sgaproof.report.summary import tally

CONTENTS = r"{\small\tableofcontents}"
LECTURES = "Stochastic gradient algorithms and stochastic approximation"
# The parts of the whole document, by the package of `lectures` that derives their sections.
PARTS = {
    "sayed": "Stochastic gradient algorithms",
    "complex_domain": "The complex domain",
    "errata_and_remarks": "Summaries and cross-references of the first lecture",
    "approximation": "Stochastic approximation",
    "sharper": "Sharper bounds",
    "steady_state": "The steady state",
}
SOURCES = (
    "These notes follow two lectures: A.~H.~Sayed's \\emph{Stochastic Optimization by Single "
    "Agents}, whose equation numbers are kept, and one on stochastic approximation, whose labels "
    "begin with ``sa''. ``As printed'' marks a derived formula that equals the lecture's."
)
HOW_TO_READ = (
    "A result is proved unless its heading says otherwise: every step was accepted by an exact "
    "kernel. The proofs here show the main steps, and omit the routine algebra and the checks "
    "that terms are measurable and integrable. Each section numbers its own assumptions, and a "
    "result needs only those that it names."
)
CONVENTION = (
    "A letter that is not introduced is a real number, a free index is any integer from 0 on, and "
    "a relation between random terms holds almost surely."
)
ELSEWHERE = "A label that is not found here is one of the lectures': see \\texttt{sgaproof show}."


def _template(name: str) -> str:
    return (files("sgaproof.report.latex") / name).read_text(encoding="ascii").rstrip()


def document(records: Sequence[Record], whole: bool = False) -> str:
    """A document for pdflatex. `whole` says that the records are all those of the lectures."""
    titles = list(dict.fromkeys(record.section for record in records))
    if whole:
        return _document(LECTURES, records, faults(), whole=True)
    return _document(titles[0] if len(titles) == 1 else "Checked results", distinct(records))


def errata_document(found: Sequence[Fault]) -> str:
    """Some errata, followed by the proofs of their corrected forms."""
    labels = [record.label for fault in found for record in fault.records]
    return _document("Errata and remarks on the lectures", sources.gather(labels), found)


def _document(
    title: str, records: Sequence[Record], found: Sequence[Fault] = (), whole: bool = False
) -> str:
    for fault in found:
        if fault.problem:
            raise RuntimeError(f"{fault.erratum.name}: {fault.problem}")
    cited = sorted({name for record in records for name in record.cites})
    writer = Writer(records, PAGE, {*cited, *(fault.erratum.name for fault in found)})
    sectioned = bool(found) or len({record.section for record in records}) > 1
    results = list(_sections(writer, records, sectioned, whole))
    errata = [_heading(r"\part", "Errata, remarks and cited theorems")] * whole
    for name, group in grouped(found):
        errata.append(_heading(r"\section", name))
        errata += [line for fault in group for line in erratum(writer, fault)]
    of_the_lectures = not all(record.file for record in records)
    parts = [
        _template("preamble.tex"),
        _template("commands.tex"),
        r"\begin{document}",
        rf"{{\raggedright\LARGE {prose(title)}\par}}\medskip",
        rf"{{\raggedright\sgafaint Checked by sgaproof: {tally(records)}.\par}}\medskip",
        *[SOURCES + r"\par\smallskip"] * of_the_lectures,
        r"{\small " + HOW_TO_READ,
        CONVENTION,
        *[ELSEWHERE] * writer.refer.leads_outside,
        r"\par}\medskip",
        *([CONTENTS, *results, *errata] if whole else [*errata, *results]),
        *_citations(cited, r"\section" if sectioned else r"\section*"),
    ]
    return for_pdflatex("\n".join([*parts, "\\end{document}\n"]))


def fragment(records: Sequence[Record]) -> str:
    r"""The same results without a preamble, to `\input` in the body of a document."""
    lines = _sections(Writer(records, COLUMN, others=()), records, sectioned=False)
    convention = CONVENTION + "\n"
    return for_pdflatex("\n".join([HEADER, _template("commands.tex"), *lines, "", convention]))


def _sections(
    writer: Writer, records: Sequence[Record], sectioned: bool, in_parts: bool = False
) -> Iterator[str]:
    part, packages = "", {}
    for section in lectures.sections() if in_parts else ():
        packages[section.title] = section.derive.__module__.split(".")[-2]
    for title, group in groupby(records, lambda record: record.section):
        if PARTS.get(packages.get(title, ""), part) != part:
            yield _heading(r"\part", part := PARTS[packages[title]])
        yield _heading(r"\section", title) if sectioned else ""
        yield from writer.section([*group])


def _citations(names: Sequence[str], command: str) -> Iterator[str]:
    if names:
        yield _heading(command, "Cited theorems")
        yield "These are taken on trust, exactly as stated here. Each use meets their conditions."
    yield from ("\n" + citation(formulas.Citation(name), PAGE) for name in names)


def _heading(command: str, title: str) -> str:
    plain = (
        c if c.isascii() and (c.isalnum() or c in " .,:()'-") else rf"\unichar{{{ord(c)}}}"
        for c in title
    )
    return "\n" + rf"{command}{{\texorpdfstring{{{prose(title)}}}{{{''.join(plain)}}}}}"
