"""Eliminate the variables that a hypothesis `name == value` defines."""

from collections.abc import Callable, Sequence

from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term, substitute
from sgaproof.search.claims.values import has_transcendentals


def inline_names(
    given: Sequence[Term], goal: Term, chosen: Callable[[Term, Term], bool]
) -> tuple[list[Term], Term]:
    """The facts and the goal, with the value in place of each chosen name."""
    for fact in given:
        if fact.op == "and":
            return inline_names(
                [p for f in given for p in (f.args if f is fact else [f])], goal, chosen
            )
        for name, value in [fact.args, fact.args[::-1]] if fact.op == "eq" else []:
            if name.op == "var" and name not in value.variables and chosen(name, value):
                rest = [substitute(other, {name: value}) for other in given if other is not fact]
                return inline_names(rest, substitute(goal, {name: value}), chosen)
    return list(given), goal


def without_transcendental_names(given: Sequence[Term]) -> list[Term]:
    """The facts, without names that can have no exact value, as in `y == exp(1)`."""
    facts, _ = inline_names(
        given,
        TRUE,
        lambda name, value: name.sort == REAL and has_transcendentals(value),
    )
    return facts
