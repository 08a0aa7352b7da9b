"""Hypotheses that only give a value a name."""

from collections.abc import Callable, Sequence

from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term, substitute
from sgaproof.search.claims.values import has_transcendentals


def put_in(
    given: Sequence[Term], goal: Term, chosen: Callable[[Term, Term], bool]
) -> tuple[list[Term], Term]:
    """The facts and the goal, with each chosen `name == value` used up to remove the name."""
    for fact in given:
        if fact.op == "and":
            return put_in([p for f in given for p in (f.args if f is fact else [f])], goal, chosen)
        for name, value in [fact.args, fact.args[::-1]] if fact.op == "eq" else []:
            if name.op == "var" and name not in value.variables and chosen(name, value):
                rest = [substitute(other, {name: value}) for other in given if other is not fact]
                return put_in(rest, substitute(goal, {name: value}), chosen)
    return list(given), goal


def without_transcendental_names(given: Sequence[Term]) -> list[Term]:
    """Facts such that, wherever they hold, these can. No exact y meets `y == exp(1)`."""
    facts, _ = put_in(
        given,
        TRUE,
        lambda name, value: name.sort == REAL and has_transcendentals(value),
    )
    return facts
