"""General lemmas are proved once, in settings of their own, and then taken at the terms in hand."""

from sgaproof.kernel.signature import Sort
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Result, Text


def setting(sort: Sort, names: str, *hypotheses: str, random: bool = True) -> Context:
    """A setting for a lemma on some symbols of one sort."""
    S = Context(index="n")
    for name in names.split():
        S.symbol(name, sort, random)
    for hypothesis in hypotheses:
        S.assume(hypothesis)
    return S


def reuse(S: Context, lemma: Result, *facts: Theorem, effort: int = 2, **values: Text) -> Theorem:
    """Like `S.use`, but with theorems for its hypotheses, and not recorded as a step."""
    chosen = {lemma.setting[name]: S[value] for name, value in values.items()}
    return S._scope.reuse(lemma.proof, chosen, facts, effort=effort)
