"""Typesets an erratum or a remark: what is printed, the evidence, and what holds."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from sgaproof.language.prose import escaped, prose, sentence
from sgaproof.proof.result import Result
from sgaproof.proof.statements.conditions import integer_in
from sgaproof.proof.statements.naming import Naming
from sgaproof.proof.statements.statement import Statement
from sgaproof.proof.wording.formulas import set_out
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.layout import punctuated, series
from sgaproof.proof.wording.theorem import INDENT, Wording
from sgaproof.report.errata import Fault
from sgaproof.report.latex.entries import Writer
from sgaproof.report.latex.reasons import capital

FEW = 2  # corrected results that are quoted, and not only referred to


def erratum(writer: Writer, fault: Fault) -> Iterator[str]:
    erratum, first = fault.erratum, fault.corrected[0].result
    assert first is not None  # a document is not made of proofs that failed
    notation = Naming(first).notation
    title = rf"\emph{{{sentence(erratum.title, notation)}}} \sgastatus{{{erratum.kind}}}."
    yield "\n" + rf"\sgaresult{{sga:{erratum.name}}}{{{erratum.name}}}{{{title}}}"
    text = [prose(erratum.paraphrase, notation), r"\par\emph{As printed.}"]
    for place, alike in groupby(erratum.excerpts, lambda excerpt: excerpt.place):
        printed = [excerpt.latex for excerpt in alike if excerpt.latex]
        is_tall = any(re.search(r"\\(frac|int|lim)", latex) for latex in printed)
        shown = series(set_out(writer.width, printed, printed, is_tall))
        text.append(capital(escaped(place)) + (f": {shown}." if shown else ", in words only."))
    yield punctuated("\n".join(text))
    if fault.counterexample:
        yield rf"\par\emph{{{fault.evidence.capitalize()}.}}"
        yield _evidence(fault, notation, writer.width)
    yield r"\par"
    if erratum.status == "remark" or len(fault.corrected) > FEW:
        labels = series([writer.refer.to(record.label) for record in fault.corrected])
        yield f"The {'precise' if erratum.status == 'remark' else 'corrected'} form is in {labels}."
    else:
        leads = "The corrected form is", "It also affects"
        yield from map(writer.recalled, leads, fault.corrected)
    yield prose(erratum.note, notation)
    if fault.further:
        yield f"See also {series([writer.refer.to(record.label) for record in fault.further])}."


def _evidence(fault: Fault, notation: Mapping[str, str], width: float) -> str:
    """An instance has symbols of its own, but for such names as `w_o`."""
    found, own = fault.counterexample, {k: v for k, v in notation.items() if not k.isalpha()}
    assert found is not None
    for result in found.results.values():
        own |= Naming(result).notation
    text = [prose(found.instance, own)]
    for outcome, run in groupby(found.checks, lambda check: check[0]):
        checks = [check for _, check in run]
        if outcome == "proved":
            text += ["We prove:"] * (not found.instance.endswith(":"))
            items = [_proved(found.results[each], width - INDENT) for each in checks]
            listed = [r"\begin{enumerate}", *(rf"\item {x}" for x in items), r"\end{enumerate}"]
            text += listed if items[1:] else items
        elif outcome == "holds":
            text.append(f"Here {series([prose(each, own) for each in checks])}.")
        else:
            parts = (check.partition(": ") for check in checks)
            first, *more = (f"{prose(claim, own)} ({prose(sides)})" for claim, _, sides in parts)
            text.append(f"Yet it is false that {', or that '.join([first, *more])}.")
    if found.argued:
        text.append(rf"\emph{{Argued, and not checked by the kernel:}} {prose(found.argued, own)}")
    return "\n".join(text)


def _proved(result: Result, width: float) -> str:
    """A fact about an instance, with its conditions."""
    words = Wording(width).words(result, ())
    k, conditions = words.index, Statement(result).conditions
    conditions = [h for h in conditions if h is not (k >= 0) and integer_in(h) is not k]
    given = words.listing(fact for h in conditions for fact in words.facts(h))
    claim = words.listing(words.facts(result.statement))
    new = Hypotheses(words, (), set()).new
    where = new.define(new.new_names([*words.shown]))
    lead = f"If {given}, then " if given else "We have " * claim.startswith("\n")
    text = lead + claim + (where and f", where {where}")
    return capital(punctuated(f"{text}.").removeprefix(", "))
