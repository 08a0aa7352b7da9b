"""A whole document, or a piece of one."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby

from sgaproof.language import to_latex
from sgaproof.report.citations import citation
from sgaproof.report.latex.displays import Row, display, prose, sentence
from sgaproof.report.latex.entries import Writer
from sgaproof.report.latex.macros import HEADER
from sgaproof.report.records import Record
from sgaproof.report.summary import tally

PAGE, COLUMN = 43, 30  # ems for a formula: on our own page, and on the narrowest standard one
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
    "Vectors have any one dimension. A statement about random terms holds almost surely, and one "
    "with a free time index holds for every index from 0 on. The checks that terms are measurable "
    "and integrable were made too, and so were the proofs of the general lemmas that some steps "
    "use by substitution; neither is printed."
)


def _template(name: str) -> str:
    return (files("sgaproof.report.latex") / name).read_text(encoding="ascii").rstrip()


def document(records: Sequence[Record], whole: bool = False) -> str:
    """A document for pdflatex. `whole` says that the records are all those of the lectures."""
    writer = Writer(records, PAGE, citations=True)
    titles = list(dict.fromkeys(record.section for record in records))
    title = LECTURES if whole else titles[0] if len(titles) == 1 else "Checked results"
    lines = [_template("preamble.tex"), _template("commands.tex"), r"\begin{document}"]
    lines += [rf"{{\raggedright\LARGE {prose(title)}\par}}\medskip"]
    lines += [rf"{{\sgafaint Checked by sgaproof: {tally(records)}.\par}}\bigskip"]
    lines += [SOURCES, ""] * whole + [HOW_TO_READ, ""] + [CONTENTS] * whole
    lines += _sections(writer, records, r"\section" if len(titles) > 1 else "")
    lines += _citations(records, r"\section" if whole else r"\section*")
    return "\n".join([*lines, r"\end{document}", ""])


def fragment(records: Sequence[Record]) -> str:
    r"""The same results without a preamble, to `\input` in the body of a document."""
    writer = Writer(records, COLUMN, citations=False)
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


def heading(command: str, title: str) -> str:
    bookmark = "".join(c for c in title if c.isascii() and (c.isalnum() or c in " .,:()'-"))
    return rf"{command}{{\texorpdfstring{{{prose(title)}}}{{{bookmark}}}}}"


def _citations(records: Sequence[Record], command: str) -> Iterator[str]:
    names = sorted({name for record in records for name in record.cites})
    if names:
        yield "\n" + heading(command, "Cited theorems")
        yield "These are taken on trust, exactly as stated here. Each use meets their conditions."
    for cited in map(citation, names):
        yield rf"\sgaresult{{sga:{cited.name}}}{{{sentence(cited.title)}}}{{}}{{cited}}"
        yield rf"\sgawords{{{prose(cited.summary)}}}"
        yield display([Row(to_latex(cited.statement, width=PAGE - 14))], PAGE)
