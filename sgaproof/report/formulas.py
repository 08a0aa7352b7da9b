"""A result's formulas, in the names of its setting and in the form that a paper gives them."""

from sgaproof import language
from sgaproof.calculus import Result
from sgaproof.calculus.evaluation import on_parameters
from sgaproof.calculus.logic import tidy_indices
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, open_binder


def names(result: Result) -> dict[Term, str]:
    """The abbreviations that a result prints with; a constant does not abbreviate its own value."""
    return {term: name for term, name in result.abbreviations.items() if term is not result.value}


def notation(result: Result) -> dict[str, str]:
    return {"eps": r"\varepsilon", "lam": r"\lambda", **result.setting.notation}


def text(result: Result, term: Term | None = None) -> str:
    shown = result.statement if term is None else term
    return language.to_text(shown, names(result), result.setting.index.name)


def latex(result: Result, term: Term | None = None, width: float = float("inf")) -> str:
    shown, setting = result.statement if term is None else term, result.setting
    return language.to_latex(shown, notation(result), names(result), width, setting.index.name)


def constants(result: Result, *terms: Term) -> dict[str, Term]:
    """The abbreviations that show in some terms, each after those in its own value."""
    known, found, seen = names(result), dict[str, Term](), set[Term]()

    def visit(term: Term) -> None:
        if term not in seen:
            seen.add(term)
            for arg in term.args:
                visit(arg)
            if term in known:
                found[known[term]] = term

    for term in terms:
        visit(term)
    return found


def value_text(result: Result, value: Term) -> str:
    """What an abbreviation stands for."""
    others = {term: name for term, name in result.abbreviations.items() if term is not value}
    return language.to_text(value, others, result.setting.index.name)


def value_latex(result: Result, value: Term, width: float = float("inf")) -> str:
    others = {term: name for term, name in result.abbreviations.items() if term is not value}
    setting = result.setting
    return language.to_latex(value, notation(result), others, width, setting.index.name)


def standing(result: Result) -> str:
    """The status of a result that holds, but for an erratum that of its corrected form."""
    return "proved" if result.kind == "derived" else result.kind


def is_argued(result: Result) -> bool:
    """Whether a result has a proof to show."""
    return result.theorem is not None and result.kind not in ("assumption", "definition")


def hypotheses(result: Result) -> list[Term]:
    """Those that the proof uses, without the admitted steps and the range of the index."""
    omitted = {result.setting.index >= 0, *result.admitted}
    return [hypothesis for hypothesis in result.hypotheses if hypothesis not in omitted]


def at_index(result: Result, hypothesis: Term) -> Term:
    """A hypothesis for every index from 0 on, as it reads at the present index."""
    index = result.setting.index
    if hypothesis.op != "forall" or hypothesis.data[0] != INT or index in hypothesis.variables:
        return hypothesis
    body = open_binder(hypothesis, index)
    in_range = body.op == "implies" and body.args[0] is (index >= 0)
    return tidy_indices(body.args[1]) if in_range else hypothesis


def hypothesis_text(result: Result, hypothesis: Term) -> str:
    return text(result, at_index(result, hypothesis))


def _confines(hypothesis: Term, step: Term | None) -> bool:
    """Whether a hypothesis confines the parameters beyond their signs, as a step ceiling does."""
    first, *rest = hypothesis.args if hypothesis.op == "and" and hypothesis.args else [hypothesis]
    if first.op not in ("lt", "le") or not on_parameters(hypothesis):
        return False
    low, high = first.args
    sign = low.op == "number" and low.data == 0 and high.op == "var"
    return not sign or (high is step and any(step in part.variables for part in rest))


def conditions(result: Result) -> list[Term]:
    """What goes beside a statement: conditions on the parameters or the index, and repairs."""
    if result.kind == "assumption":
        return []
    S, repairs = result.setting, result.erratum.repairs(result) if result.erratum else []
    return [
        hypothesis
        for hypothesis in hypotheses(result)
        if _confines(hypothesis, S.step) or S.index in hypothesis.variables or hypothesis in repairs
    ]


def expanded_latex(result: Result, term: Term) -> str:
    """With no abbreviation, so that it reads the same wherever in a proof it is met."""
    return language.to_latex(term, notation(result), index=result.setting.index.name)
