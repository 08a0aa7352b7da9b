"""Anything follows from hypotheses that contradict each other, so that must not pass as a proof."""

from functools import lru_cache

from sgaproof.calculus import Result
from sgaproof.calculus.prover import ARITHMETIC
from sgaproof.kernel.syntax import FALSE
from sgaproof.kernel.terms import Term
from sgaproof.report import formulas
from sgaproof.search.certify import find_certificate, used_facts

SECONDS = 2


def contradiction(result: Result) -> list[str]:
    """Some of the hypotheses in force that cannot all hold; none if no such are found."""
    stated = (formulas.at_index(result, hypothesis) for hypothesis in result.context)
    facts = tuple(fact for fact in stated if fact.op in ARITHMETIC | {"and"})
    clash, conclusion = _clash(facts, 1), result.proof.statement
    if not clash and not result.admitted and conclusion.op in ARITHMETIC | {"and"}:
        # What follows from them may bring out a clash that lies beneath an expectation.
        found = _clash((*facts, conclusion), 0)
        others = (f for f in found if f in facts and f is not (result.setting.index >= 0))
        clash = found and [*formulas.hypotheses(result), *others]
    return list(dict.fromkeys(formulas.hypothesis_text(result, fact) for fact in clash))


@lru_cache
def _clash(facts: tuple[Term, ...], effort: int) -> list[Term]:
    certificate = find_certificate(list(facts), FALSE, SECONDS, effort)
    return [] if certificate is None else list(used_facts(list(facts), FALSE, certificate))
