"""Typesets a cited theorem, from the kernel's own statement of it."""

from collections.abc import Sequence
from itertools import groupby

from sgaproof.kernel.terms import Term
from sgaproof.language.prose import prose, sentence
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result
from sgaproof.proof.wording.formulas import CLAUSES, formulas
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.layout import punctuated, series
from sgaproof.proof.wording.phrases import Phrases
from sgaproof.proof.wording.theorem import Wording, conclusion, paragraph, provisos_of
from sgaproof.report.formulas import Citation
from sgaproof.semantics.coordinates import conjuncts

# Letters for the words that name the parameters of the kernel's rules.
NOTATION = {"low": r"\nu", "high": r"\delta", "rate": r"\rho", "offset": "k_{0}"}
NOTATION |= {"centre": "x_{0}", "velocity": "v"}


def citation(cited: Citation, width: float) -> str:
    result = Result(Context(notation=NOTATION), cited.statement, None, "cited")
    words = Wording(width).words(result, ())
    formula, conditions = cited.statement, []
    events: list[Term] = []
    if formula.op == "implies":
        given, formula = formula.args
        parts = [*conjuncts([given])] if given.random else [given]
        events = [part for part in parts if part.random]
        conditions = [fact for part in parts if not part.random for fact in words.facts(part)]
    if events:
        text = [f"Then, {_at_each_outcome(words, events, formula)}."]
    else:
        cases = [(guards, [*run]) for guards, run in groupby(words.facts(formula), provisos_of)]
        text = [conclusion(words, [], cases)]
    text[:0] = [f"Suppose that {words.listing(conditions)}."] * bool(conditions)
    symbols = Hypotheses(words, (), set()).new.before([cited.statement])
    body = punctuated("\n".join([paragraph(symbols), *text]))
    title, summary = sentence(cited.phrase), prose(cited.summary, NOTATION)
    return rf"\sgaresult{{sga:{cited.name}}}{{{title}.}}{{\emph{{{summary}}} }}%" + "\n" + body


def _at_each_outcome(words: Phrases, given: Sequence[Term], claim: Term) -> str:
    """That some events imply a claim, which may hold a further implication."""
    parts = [*conjuncts([claim])]
    plain = [part for part in parts if part.op != "implies"]
    where = series([f"({words.term(x)})" if x.op in CLAUSES else words.term(x) for x in given])
    text = f"at almost every outcome where {where}, {series(formulas(words, plain, True))}"
    further = (_at_each_outcome(words, x.args[:1], x.args[1]) for x in parts if x not in plain)
    return "; and among those, ".join([text, *further])
