"""The indices of members and of inner loops. A fact with a free one holds at all its values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import implies, total
from sgaproof.kernel.terms import Term, bind, fresh, subterms
from sgaproof.kernel.theorem import Theorem

Members = Mapping[Term, Term]  # each member index, with the number of members


Ranges = Mapping[Term, Term]  # each index of members or of a loop, with the formula of its range


class Loop(NamedTuple):
    """An inner loop. Its laws are stated for all indices and stages."""

    length: Term
    field: Term  # what is known at the present index and stage
    grows: Theorem
    steps: Mapping[Term, Theorem] = {}  # the update of each state
    starts: Mapping[Term, Theorem] = {}
    sizes: Mapping[Term, Term] = {}  # of the states that are families


def in_loop(t: Term, m: Term) -> Term:
    return (0 <= t) & (t < m)


def in_range(i: Term, n: Term) -> Term:
    return (1 <= i) & (i <= n)


def sum_over(members: Members, i: Term, term: Term) -> Term:
    """The sum of a term over the members i."""
    return total(bind("lambda", i, term), 1, canonical(members[i] + 1))


def free_members(members: Iterable[Term], *terms: Term) -> list[Term]:
    return [i for i in members if any(i in term.variables for term in terms)]


def for_every_member(ranges: Ranges, formula: Term) -> Term:
    """A formula, for each value of its free indices. The first of the ranges is outermost."""
    for i in reversed(free_members(ranges, formula)):
        formula = bind("forall", i, implies(ranges[i], formula))
    return formula


def is_arbitrary(ranges: Ranges, i: Term, theorem: Theorem) -> bool:
    """Whether a theorem assumes nothing of a member but that it is one."""
    return all(i not in h.variables or h is ranges[i] for h in theorem.hypotheses)


def of_every(ranges: Ranges, i: Term, theorem: Theorem) -> Theorem:
    """A theorem on an arbitrary member i, stated for all of them."""
    return rules.generalize(rules.discharge(theorem, ranges[i]), i)


def of_every_member(ranges: Ranges, theorem: Theorem) -> Theorem:
    """A theorem, stated for all values of each arbitrary member in it."""
    for i in reversed(free_members(ranges, theorem.statement)):
        theorem = of_every(ranges, i, theorem) if is_arbitrary(ranges, i, theorem) else theorem
    return theorem


def at_a_member(law: Theorem, value: Term, show: Callable[[Term], Theorem]) -> Theorem:
    """A fact for all members at one of them, once `show` has proved that it is in range.

    A random member cannot stand beneath "for all random x", so that is opened first.
    """
    i, points = fresh(INT), list[Term]()
    theorem = rules.specialize(law, i)
    condition = theorem.statement.args[0]
    theorem = rules.modus_ponens(theorem, rules.assume(condition))
    while theorem.statement.op == "forall":
        points.append(fresh(*theorem.statement.data))
        theorem = rules.specialize(theorem, points[-1])
    theorem = rules.specialize(rules.generalize(rules.discharge(theorem, condition), i), value)
    theorem = rules.modus_ponens(theorem, show(theorem.statement.args[0]))
    for point in reversed(points):
        theorem = rules.generalize(theorem, point)
    return theorem


def span_of(formula: Term) -> tuple[int, Term] | None:
    """The first value and the number of values, if a formula is for all members or stages."""
    if formula.op != "forall" or formula.data != (INT, False) or formula.args[0].op != "implies":
        return None
    match formula.args[0].args[0]:
        case Term(op="and", args=[_, Term(op="le" | "lt", args=[i, n])]) as condition:
            if i.op == "bound" and i.data[0] == 0 and not n.loose:
                return {in_range(i, n): (1, n), in_loop(i, n): (0, n)}.get(condition)
    return None


def size_of(formula: Term) -> Term | None:
    """The n of a formula "for all 1 <= i <= n: ..."."""
    span = span_of(formula)
    return span[1] if span and span[0] == 1 else None


def family_of(member: Term) -> Term:
    """The symbol at the head of f(i), y(k, i) or k -> y(k, i)."""
    return family_of(member.args[0]) if member.op in ("call", "lambda") else member


def members_like(i: Term, formula: Term, *terms: Term) -> Iterator[Term]:
    """The members at which some terms take the families that a formula takes at i."""

    def indexed(*wholes: Term) -> Iterator[tuple[object, Term]]:
        for t in subterms(*wholes):
            if t.op == "call" and t.args[1].sort == INT and not t.args[1].loose:
                yield (family_of(t), t.sort), t.args[1]

    places = {place for place, member in indexed(formula) if member is i}
    yield from dict.fromkeys(member for place, member in indexed(*terms) if place in places)
