"""Member indices. A fact with a free member index holds for every member, a random one too."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import implies, total
from sgaproof.kernel.terms import Term, bind, fresh, subterms
from sgaproof.kernel.theorem import Theorem

Members = Mapping[Term, Term]  # each member index, with the number of members


def in_range(i: Term, n: Term) -> Term:
    return (1 <= i) & (i <= n)


def sum_over(members: Members, i: Term, term: Term) -> Term:
    """The sum of a term over the members i."""
    return total(bind("lambda", i, term), 1, canonical(members[i] + 1))


def free_members(members: Members, *terms: Term) -> list[Term]:
    return [i for i in members if any(i in term.variables for term in terms)]


def for_every_member(members: Members, formula: Term) -> Term:
    """A formula, for each value of its free member indices. The first declared is outermost."""
    for i in reversed(free_members(members, formula)):
        formula = bind("forall", i, implies(in_range(i, members[i]), formula))
    return formula


def is_arbitrary(members: Members, i: Term, theorem: Theorem) -> bool:
    """Whether a theorem assumes nothing of a member but that it is one."""
    return all(i not in h.variables or h is in_range(i, members[i]) for h in theorem.hypotheses)


def of_every(members: Members, i: Term, theorem: Theorem) -> Theorem:
    """A theorem on an arbitrary member i, stated for all of them."""
    return rules.generalize(rules.discharge(theorem, in_range(i, members[i])), i)


def of_every_member(members: Members, theorem: Theorem) -> Theorem:
    """A theorem, stated for all values of each arbitrary member in it."""
    for i in reversed(free_members(members, theorem.statement)):
        theorem = of_every(members, i, theorem) if is_arbitrary(members, i, theorem) else theorem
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


def size_of(formula: Term) -> Term | None:
    """The n of a formula "for all 1 <= i <= n: ..."."""
    if formula.op != "forall" or formula.data != (INT, False) or formula.args[0].op != "implies":
        return None
    match formula.args[0].args[0]:
        case Term(op="and", args=[_, Term(op="le", args=[i, n])]) as condition:
            bound = i.op == "bound" and i.data[0] == 0 and not n.loose
            return n if bound and condition is in_range(i, n) else None
    return None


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
