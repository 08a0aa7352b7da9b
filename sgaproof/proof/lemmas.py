"""General lemmas are proved once, in settings of their own, and then taken at the terms in hand."""

from collections.abc import Mapping, Sequence

from sgaproof.kernel.signature import Sort
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine.scope import Scope
from sgaproof.proof.result import Result


def setting(sort: Sort, names: str, *hypotheses: str, random: bool = True) -> Context:
    """A setting for a lemma on some symbols of one sort."""
    S = Context(index="n")
    for name in names.split():
        S.symbol(name, sort, random)
    for hypothesis in hypotheses:
        S.assume(hypothesis)
    return S


def reuse(
    S: Scope, lemma: Result, values: Mapping[str, Term], facts: Sequence[Theorem], effort: int = 2
) -> Theorem:
    """A lemma with terms for its symbols, which is not recorded as a step."""
    chosen = {lemma.setting[name]: value for name, value in values.items()}
    return S.reuse(lemma.proof, chosen, facts, effort=effort)
