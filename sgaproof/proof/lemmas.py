"""General lemmas are proved once, in settings of their own, and then taken at the terms in hand."""

from collections.abc import Callable
from functools import cache, partial
from typing import Concatenate, TypeVar

from sgaproof.kernel.signature import Sort
from sgaproof.kernel.terms import Like, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Arguments, Context, Result

Made = TypeVar("Made")


def on(
    sort: Sort, names: str, *hypotheses: str, random: bool = True
) -> Callable[[Callable[Concatenate[Context, Arguments], Made]], Callable[Arguments, Made]]:
    """Run a proof once, in a setting with the index n, symbols of one sort and `hypotheses`."""

    def prove(proof: Callable[..., Made], *options: object) -> Made:
        S = Context(index="n")
        for name in names.split():
            S.symbol(name, sort, random)
        return proof(S.assuming(*hypotheses), *options)

    return lambda proof: cache(partial(prove, proof))


def reuse(S: Context, lemma: Result, *facts: Theorem, effort: int = 2, **values: Like) -> Theorem:
    """Like `S.use`, but with theorems for its hypotheses, and not recorded as a step."""
    chosen = {lemma.setting[name]: as_term(value) for name, value in values.items()}
    return S._scope.reuse(lemma.proof, chosen, facts, effort=effort)
