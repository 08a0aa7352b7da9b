"""Stages 4 and 5 for a step with sums: the search, with more and more facts on those sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sgaproof.kernel.normal import canonical, gap, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import ZERO, dot
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import searching
from sgaproof.proof.engine.gathering import set_aside
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.gathering import (
    ADDITIVE,
    Gathered,
    added_up,
    at_member,
    by_range,
    mention,
)
from sgaproof.proof.errors import note, trying


def by_sums(S: Scope, goal: Term, facts: Facts, using: Facts, effort: int) -> Theorem | None:
    """An unfolded goal from the facts that were gathered for it, and the laws of sums."""
    stated = [fact.statement for fact in facts]
    problem = Gathered(Forms(S, using, goal, *stated), goal, facts)

    def search(effort: int) -> Theorem | None:
        aim, fold, known = problem.aligned()
        central, _ = set_aside(S, known, aim, *known[: len(using)])
        note("with its sums in normal form: {}", aim)
        for fact in central:
            note("in play: {}", fact.statement)
        found = searching.search(S, aim, central, 0, effort)
        return found and fold(found)

    def with_facts(group: Facts, effort: int) -> Theorem | None:
        before = len(problem.facts)
        problem.add(group)
        return search(effort) if len(problem.facts) > before else None

    return (
        search(0)
        or with_facts(list(_signs(problem, min(effort, 1))), 0)
        or with_facts(list(_termwise(problem.forms, goal, min(effort, 1))), 0)
        or (search(1) if effort else None)
        or (with_facts(list(_termwise(problem.forms, goal, 2)), 1) if effort > 1 else None)
        or (with_facts(list(_offered(problem, goal)), 1) if effort > 1 else None)
    )


def _signs(problem: Gathered, effort: int) -> Iterator[Theorem]:
    """The sign of each sum whose terms have one: as it was written, and in normal form."""
    for summed in dict.fromkeys([*problem.written, *problem.sums]):
        if summed.sort in SCALARS:
            member, _ = problem.forms.member(summed)
            term, zero = member.term(summed), as_term(0)
            using = [f for f in member.using if member.index in f.statement.variables]
            with trying("find the sign of {}", summed):
                if sign := member.scope.attempt(zero <= term, using, effort):
                    yield member.summed(member.scope.attempt(zero < term, using, 0) or sign)
                elif sign := member.scope.attempt(term <= zero, using, 0):
                    yield member.summed(sign)


def _termwise(forms: Forms, goal: Term, effort: int) -> Iterator[Theorem]:
    """A comparison of sums over one range, from that of their terms."""
    if goal.op not in ADDITIVE:
        return
    difference = gap(goal)
    parts = [(_factor(m), m, c) for m, c in normal(difference).coefficients.items()]
    for sums in by_range(dict.fromkeys(summed for summed, _, _ in parts if summed is not None)):
        member, _ = forms.member(sums[0])
        inside = [
            _at(m, s, member.term(s)) * Polynomial.of(times=c) for s, m, c in parts if s in sums
        ]
        rest = Polynomial((m, c) for s, m, c in parts if s not in sums)
        term = to_term(Polynomial.sum(inside), difference.sort)
        inner = member.scope.branch()
        inner.unfoldings += member.updates
        for share in _shares(rest, member.stop - member.start, difference):
            claim = goal.with_args([-share, term])
            if fact := inner.attempt(claim, member.using, effort):
                with trying("add up {}", claim):
                    yield member.summed(fact)
                return


def _shares(rest: Polynomial, count: Term, like: Term) -> Iterator[Term]:
    """What each term may take of the rest of a goal: an equal share, or nothing."""
    if rest.coefficients:
        yield to_term(rest, like.sort) / canonical(count)
    yield ZERO[like.sort]


def _factor(monomial: Sequence[Term]) -> Term | None:
    """The one sum in which a monomial is linear."""
    factors = (x for atom in monomial for x in (atom.args if atom.op == "dot" else [atom]))
    sums = [factor for factor in factors if factor.op == "sum"]
    return sums[0] if len(sums) == 1 else None


def _at(monomial: Sequence[Term], summed: Term, term: Term) -> Polynomial:
    product = Polynomial.of()
    for atom in monomial:
        if atom.op == "dot" and summed in atom.args:
            atom = dot(*(term if side is summed else side for side in atom.args))
        product *= normal(term if atom is summed else atom)
    return product


def _offered(problem: Gathered, goal: Term) -> Iterator[Theorem]:
    """What the theories offer on the goal, and the sums of what they offer on its terms."""
    forms = problem.forms
    for group in forms.S.owner._offers(forms.S, goal, forms.using):
        yield from group
    for sums in by_range(problem.sums):
        member, inner = forms.member(sums[0])
        terms = [member.term(summed) for summed in sums]
        offers = forms.S.owner._offers(member.scope, mention(terms) & goal, member.using)
        if more := [fact for group in offers for fact in group]:
            yield from added_up(member, terms, at_member(member, inner, terms, more))
