"""Stages 4 and 5 for a step with sums: the search, with more and more facts on those sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sgaproof.kernel.normal import canonical, gap, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import ZERO
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import searching
from sgaproof.proof.engine.gathering import set_aside
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sums import squares
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.gathering import (
    ADDITIVE,
    Gathered,
    added_up,
    at_member,
    by_range,
    folded,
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

    def with_facts(group: Iterable[Theorem], effort: int) -> Theorem | None:
        before = len(problem.facts)
        problem.add(group)
        return search(effort) if len(problem.facts) > before else None

    def by_gram() -> Theorem | None:
        aim, _, known = problem.aligned()
        return with_facts(squares.by_gram(problem.forms, aim, known), 1)

    quick = min(effort, 1)
    found = (
        search(0)
        or with_facts(_signs(problem, quick), 0)
        or with_facts(_termwise(problem.forms, goal, quick), 0)
    )
    if found or not effort:
        return found
    found = (
        with_facts(squares.uncorrelated(problem), 0)
        or with_facts(squares.inequalities(problem), 0)
        or search(1)
    )
    if found or effort < 2:
        return found
    if found := by_gram() or with_facts(_termwise(problem.forms, goal, 2), 1):
        return found
    offered = len(problem.facts)
    for group in _offered(problem, goal):
        if found := with_facts(group, 1):
            return found
    if len(problem.facts) == offered:
        return None
    return with_facts([*_signs(problem, 1), *squares.inequalities(problem)], 1) or by_gram()


def _signs(problem: Gathered, effort: int) -> Iterator[Theorem]:
    """The sign of each sum whose terms have one: as it was written, and in normal form."""
    for summed in dict.fromkeys([*sums_in(*problem.written), *problem.sums]):
        if summed.sort in SCALARS:
            member, _ = problem.forms.member(summed)
            term, zero, using = member.term(summed), as_term(0), member.own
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
    for member, term, rest in folded(forms, difference):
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


def _offered(problem: Gathered, goal: Term) -> Iterator[Facts]:
    """What the theories offer on the goal and its sums, and the sums of their offers on terms."""
    forms = problem.forms
    yield from forms.S.owner._offers(forms.S, goal & mention(problem.sums), forms.using)
    for sums in by_range(problem.sums):
        member, inner = forms.member(sums[0])
        terms = [member.term(summed) for summed in sums]
        offers = forms.S.owner._offers(member.scope, goal & mention(terms), member.using)
        if more := [fact for group in offers for fact in group]:
            yield list(added_up(member, terms, at_member(member, inner, terms, more)))
