"""Typesets a cited theorem, from the kernel's own statement of it."""

from itertools import groupby

from sgaproof.language.prose import prose, sentence
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.layout import punctuated
from sgaproof.proof.wording.theorem import Wording, conclusion, paragraph, provisos_of
from sgaproof.report.formulas import Citation

# Letters for the words that name the parameters of the kernel's rules.
NOTATION = {"low": r"\nu", "high": r"\delta", "rate": r"\rho", "offset": "k_{0}"}
NOTATION |= {"centre": "x_{0}", "velocity": "v"}


def citation(cited: Citation, width: float) -> str:
    result = Result(Context(notation=NOTATION), cited.statement, None, "cited")
    words = Wording(width).words(result, ())
    formula, conditions = cited.statement, []
    if formula.op == "implies" and not formula.args[0].random:
        conditions, formula = words.facts(formula.args[0]), formula.args[1]
    cases = [(provisos, [*run]) for provisos, run in groupby(words.facts(formula), provisos_of)]
    text = [conclusion(words, [], cases)]
    text[:0] = [f"Suppose that {words.listing(conditions)}."] * bool(conditions)
    symbols = Hypotheses(words, (), set()).new.before([cited.statement])
    body = punctuated("\n".join([paragraph(symbols), *text]))
    title, summary = sentence(cited.phrase), prose(cited.summary, NOTATION)
    return rf"\sgaresult{{sga:{cited.name}}}{{{title}.}}{{\emph{{{summary}}} }}%" + "\n" + body
