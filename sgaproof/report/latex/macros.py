"""Macros for a paper, so that its formulas cannot drift from their proofs."""

import re
from collections.abc import Iterator, Sequence

from sgaproof.kernel.signature import FORMULA
from sgaproof.kernel.terms import Term
from sgaproof.language import for_pdflatex
from sgaproof.language.displays import COLUMN
from sgaproof.proof.result import Result
from sgaproof.proof.statements.naming import LATEX, Naming
from sgaproof.proof.statements.statement import Statement, in_rows
from sgaproof.report.records import Record, distinct

DIGITS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]
HEADER = "% Written by sgaproof; edit the proof, not this file. It needs amsmath and amssymb."


def macros(records: Sequence[Record]) -> str:
    r"""A macro for each constant's value, and each result's statement and right side.

    The constant a1 gives `\SGAaOne`. The label "rate" gives `\SGArate`, the statement with its
    conditions, and `\SGArateBound`.
    """
    lines, taken = [HEADER], set[str]()
    for name, meaning, latex in dict.fromkeys(_entries(distinct(records))):
        macro = macro_name(name)
        while macro in taken:
            macro += "X"
        taken.add(macro)
        lines += [f"% {meaning}", rf"\newcommand{{{macro}}}{{\ensuremath{{{latex}}}}}"]
    return for_pdflatex("\n".join(lines) + "\n")


def macro_name(name: str) -> str:
    """TeX's names are made of letters alone."""
    words = [DIGITS[int(w)] if w.isdigit() else w for w in re.findall(r"[A-Za-z]+|[0-9]", name)]
    return r"\SGA" + "".join([*words[:1], *(word[0].upper() + word[1:] for word in words[1:])])


def _entries(records: Sequence[Record]) -> Iterator[tuple[str, str, str]]:
    results = {record.label: record.result for record in records if record.result}
    constants: dict[tuple[str, Term], Result] = {}
    for result in results.values():
        for term, name in result._setting._scope.abbreviations.items():
            constants.setdefault((name, term), result)
    for (name, term), result in constants.items():
        sources = [step for step in result._setting._book.steps if step._value is term]
        caveat = next(filter(None, (Statement(s).caveat_latex(COLUMN) for s in sources)), [])
        value = Naming(result, term).show(term, LATEX, expand=True)
        yield name, f"the value of {name!a}", _marked(value, caveat)
    for label, result in results.items():
        if (label, result._value) in constants:
            continue
        statement = Statement(result)
        yield label, f"the statement {label!a}", statement.latex(COLUMN)
        if result.term.sort != FORMULA:
            bound = _marked(statement.term(result.term, LATEX), statement.caveat_latex(COLUMN))
            yield f"{label} bound", f"the right side of {label!a}", bound


def _marked(latex: str, caveat: list[str]) -> str:
    return in_rows(([part] for part in (latex, *caveat)), COLUMN) if caveat else latex
