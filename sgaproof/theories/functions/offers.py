"""What a step that has failed is offered on functions, in the order in which it is tried."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

from sgaproof.kernel import expectation
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import E
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import gathering
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.expectations import monotone
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import note, trying
from sgaproof.proof.forms import on_parameters
from sgaproof.search import budget
from sgaproof.search.claims.values import has_transcendentals
from sgaproof.theories.functions import exponentials, interpolation


def at_once(S: Context, goal: Term, using: Facts, effort: int) -> Theorem | None:
    """A goal that has the form of Cauchy-Schwarz, or that bounds the mean of a log or a root.

    The general search would first multiply out whatever stands beneath its means.
    """
    if effort < 2 or goal.op != "le":
        return None
    mean, bound = goal.args
    if mean.op != "expect" or mean.args[0].op not in ("log", "root"):
        return _by_products(S, goal, using)
    if mean in subterms(*(fact.statement for fact in using)):  # the user has bounded it
        return None
    from sgaproof.theories.functions import jensen

    (concave, G), scope = mean.args, S._scope
    with trying("use Jensen's inequality on {}", mean), budget.limit(budget.left() / 2):
        if facts := jensen.of_functions(S, [mean], using):
            facts += [] if concave.op == "log" else [scope.show(0 <= E(concave.args[0], G), using)]
            outside = concave.with_args([E(concave.args[0], G)]) <= bound
            signs = [fact for fact in facts if as_term(0) in fact.statement.args]
            return by_certificate(goal, [*facts, scope.show(outside, [*signs, *using])])
    return None


def _by_products(S: Context, goal: Term, using: Facts) -> Theorem | None:
    if any(_squares_a_mean(fact.statement) for fact in using) and (
        found := _with_means_whole(S._scope, goal, using)
    ):
        return found
    if not _squares_a_mean(goal):
        return None
    from sgaproof.theories.functions import jensen

    return jensen.as_stated(S, goal, using)


def _squares_a_mean(formula: Term) -> bool:
    """Whether a formula bounds the square of a mean, perhaps times a constant."""
    side = formula.args[0] if formula.op == "le" else formula
    parts = side.args if side.op in ("mul", "div") else [side]
    return any(t.op == "pow" and t.data == 2 and t.args[0].op == "expect" for t in parts)


def _with_means_whole(scope: Scope, goal: Term, using: Facts) -> Theorem | None:
    """A goal from results that multiply means together, and from the signs of those means."""
    stated = [goal, *(fact.statement for fact in using)]
    means = _scalar_means(*stated)
    signs = filter(None, (scope.attempt(0 <= mean.args[0], (), 1) for mean in means))
    facts = [*using, *(fact for fact in scope.facts if on_parameters(fact.statement))]
    for sign, G in product(signs, {mean.args[1] for mean in means}):
        with trying("take the mean of {}", sign.statement):
            facts += [monotone(scope, sign, G, using), expectation.linear(as_term(0), G)]
    with budget.limit(budget.left() / 8):
        return certified(goal, facts, 1)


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
    """Jensen's inequality, with the laws of what it brings in, and then Cauchy-Schwarz."""
    if not expectations_in(goal):
        return
    from sgaproof.theories.functions import jensen

    unfolded, _, facts = gathering.gather(S._scope, goal, using)
    means = _scalar_means(unfolded, *(fact.statement for fact in facts))
    stated = _scalar_means(unfolded, *(fact.statement for fact in facts[: len(using)]))
    if unfolded.op in ("lt", "ne") and len(alone := _scalar_means(unfolded)) == 1:
        yield jensen.positive(S, alone[0], using)
    if convex := jensen.of_functions(S, means, using):
        yield convex
        for group in islice(exponentials.laws(S._scope, goal, [*using, *convex], False), 3):
            yield [*convex, *group]
    yield list(jensen.of_products(S, means, stated, using))


def _scalar_means(*terms: Term) -> list[Term]:
    return [
        mean for mean in expectations_in(*terms) if mean.sort in SCALARS and mean.args[0].random
    ]
