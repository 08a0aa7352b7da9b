"""The conditions of a statement: the range of its index, and that a vector is a subgradient."""

from __future__ import annotations

from dataclasses import replace

from sgaproof.kernel.signature import INT, Sort
from sgaproof.kernel.syntax import TRUE, dot, eq
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.language.sets import membership_in
from sgaproof.papers.notation import Vocabulary
from sgaproof.papers.settings.clock import lower_bound
from sgaproof.papers.settings.said import Said
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.members import in_range
from sgaproof.theories.declaring import MAP, everywhere


def with_conditions(V: Vocabulary, said: Said, conditions: list[Term], given: bool) -> Said:
    """Sort out the range of the index, those of members, and `for all subgradients g`."""
    k, kept = V.index, []
    ranges = {x for i, n in V.members.items() if n is not None for x in in_range(i, n).args}
    for condition in (c for c in conditions if c not in ranges):
        low, high = condition.args if condition.op in ("le", "lt") else (TRUE, TRUE)
        if (found := _subgradient_in(V, condition)) and found[0].op == "var":
            g, f, point = found
            choice = choice_of(V, f, variable("any") if given else g)
            others = tuple(x for x in said.variables if x is not g)
            said = replace(said.changed({g: choice(point)}), variables=others)
            if given:
                said = replace(said, every=said.every | {choice: f})
            else:
                said = replace(said, choices=said.choices | {choice: f})
        elif (first := lower_bound(condition, k)) is not None:
            said = replace(said, since=first if said.since is None else max(first, said.since))
        elif low is k and high.sort == INT and not high.random:
            said = replace(said, until=(*said.until, condition))
        else:
            kept.append(as_inequality(V, condition))
    return replace(said, conditions=(*said.conditions, *kept))


def _subgradient_in(V: Vocabulary, formula: Term) -> tuple[Term, Term, Term] | None:
    """The g, f and x of `g in ∂f(x)`."""
    g, where = membership_in(formula) or (TRUE, TRUE)
    symbol = V.symbols.get(head(where).name) if head(where).op == "var" else None
    if symbol is None or symbol.role != "subdifferential":
        return None
    *members, point = indices(where)
    return g, V.symbols[symbol.of[0]].term(*members), point


def choice_of(V: Vocabulary, f: Term, g: Term) -> Term:
    """A map that gives a subgradient of f at each point. Each symbol g has its own."""
    sort: Sort = MAP
    for _ in indices(f):
        sort = (INT, sort)
    own = next((x.name for x in subterms(g) if x.op == "var" and x.sort != INT), "zero")
    return variable(f"{own}_of_{head(f).name}", sort, head(f).random)(*indices(f))


def with_choice(V: Vocabulary, said: Said) -> Said:
    if not (found := _subgradient_in(V, said.term)):
        return said
    g, f, point = found
    choice = choice_of(V, f, g)
    return replace(said, term=eq(g, choice(point)), choices=said.choices | {choice: f})


def as_inequality(V: Vocabulary, formula: Term) -> Term:
    if not (found := _subgradient_in(V, formula)):
        return formula
    g, f, x = found
    return everywhere(lambda u: f(x) + dot(g, u - x) <= f(u))
