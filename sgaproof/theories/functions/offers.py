"""What a step that has failed is offered on functions, in the order in which it is tried."""

from collections.abc import Iterator
from itertools import islice

from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term
from sgaproof.proof.context import Context
from sgaproof.proof.engine import gathering
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts
from sgaproof.search.claims.values import has_transcendentals
from sgaproof.theories.functions import exponentials, interpolation


def offers(S: Context, goal: Term, using: Facts, assumed: Iterator[Facts]) -> Iterator[Facts]:
    """Groups of facts for a goal, around those that the assumptions offer."""
    laws = exponentials.laws(S._scope, goal, using)
    yield from islice(laws, has_transcendentals(goal))  # the plainest come first
    yield from _on_means(S, goal, using)
    yield from assumed
    yield from laws
    # The exact inequalities imply the others, which would only make their search larger.
    exact = interpolation.in_play(S, goal, using)
    if exact and (found := S._scope.attempt(goal, [*using, *exact])):
        yield [found]


def _on_means(S: Context, goal: Term, using: Facts) -> Iterator[Facts]:
    """Jensen's inequality with the laws of what it brings in, and then Cauchy-Schwarz."""
    if not expectations_in(goal):
        return
    from sgaproof.theories.functions import jensen

    unfolded, _, facts = gathering.gather(S._scope, goal, using)
    means = _scalar_means(unfolded, *(fact.statement for fact in facts))
    if convex := jensen.of_functions(S, means, using):
        yield convex
        if has_transcendentals(*(fact.statement for fact in convex)):
            yield from islice(exponentials.laws(S._scope, goal, [*using, *convex]), 2)
    stated = _scalar_means(unfolded, *(fact.statement for fact in facts[: len(using)]))
    yield jensen.of_products(S, means, stated, using)


def _scalar_means(*terms: Term) -> list[Term]:
    return [
        mean for mean in expectations_in(*terms) if mean.sort in SCALARS and mean.args[0].random
    ]
