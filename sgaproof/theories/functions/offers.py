"""What a step that has failed is offered on functions, in the order in which it is tried."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term
from sgaproof.proof.context import Context
from sgaproof.proof.engine import gathering
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.errors import note
from sgaproof.search import budget
from sgaproof.search.claims.values import has_transcendentals
from sgaproof.theories.functions import exponentials, interpolation


def offers(S: Context, goal: Term, using: Facts, assumed: Iterator[Facts]) -> Iterator[Facts]:
    """Groups of facts for a goal, around those that the assumptions offer.

    A step keeps each group for the next. So the larger ones are tried here, each by itself.
    """
    laws = exponentials.laws(S._scope, goal, using)
    yield from _proved(S, goal, using, _on_means(S, goal, using))
    yield from islice(laws, has_transcendentals(goal))  # the plainest serve the assumptions too
    yield from assumed
    yield from _proved(S, goal, using, laws)
    yield from _proved(S, goal, using, [interpolation.in_play(S, goal, using)], 2)


def _proved(
    S: Context, goal: Term, using: Facts, groups: Iterable[Facts], share: int = 4
) -> Iterator[Facts]:
    """The goal itself, if it follows from one of the groups within a `share` of the work left."""
    for group in filter(None, groups):
        if goal.op == "and":  # it only names the terms in play, for a step with sums
            yield group
            continue
        for fact in group:
            note("further fact: {}", fact.statement)
        with budget.limit(budget.left() / share):
            found = S._scope.attempt(goal, [*using, *group])
        if found:
            yield [found]


def _on_means(S: Context, goal: Term, using: Facts) -> Iterator[Facts]:
    """Signs of means; Jensen's inequality, with the laws of what it brings in; Cauchy-Schwarz."""
    if not expectations_in(goal):
        return
    from sgaproof.theories.functions import jensen

    unfolded, _, facts = gathering.gather(S._scope, goal, using)
    means = _scalar_means(unfolded, *(fact.statement for fact in facts))
    stated = _scalar_means(unfolded, *(fact.statement for fact in facts[: len(using)]))
    yield (signs := jensen.signs(S, stated, facts))
    if unfolded.op in ("lt", "ne") and len(alone := _scalar_means(unfolded)) == 1:
        yield jensen.positive(S, alone[0], using)
    if convex := jensen.of_functions(S, means, [*using, *signs]):
        yield (known := [*signs, *convex])
        for group in islice(exponentials.laws(S._scope, goal, [*using, *known], False), 3):
            yield [*known, *group]
    products = jensen.of_products(S, unfolded, means, stated, using)
    if first := list(islice(products, 1)):
        yield [*signs, *first]
        yield [*signs, *first, *rest] if (rest := list(products)) else []


def _scalar_means(*terms: Term) -> list[Term]:
    return [
        mean for mean in expectations_in(*terms) if mean.sort in SCALARS and mean.args[0].random
    ]
