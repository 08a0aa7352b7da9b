"""Stages 4 and 5 for a step with sums: the search, with more and more facts on those sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import LINEAR, VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import searching
from sgaproof.proof.engine.gathering import gather, set_aside
from sgaproof.proof.engine.logic import follows, occurrences, rewrite, rewrite_goal
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.relevance import objects
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sums import order, squares, wholes
from sgaproof.proof.engine.sums.averages import as_written, by_averages
from sgaproof.proof.engine.sums.forms import Forms, choices
from sgaproof.proof.engine.sums.gathering import (
    ADDITIVE,
    Gathered,
    Results,
    added_up,
    at_member,
    by_range,
    mention,
)
from sgaproof.proof.engine.sums.memberwise import for_each_member
from sgaproof.proof.engine.termwise import open_indices
from sgaproof.proof.errors import note
from sgaproof.search import budget
from sgaproof.search.claims.values import has_transcendentals

MAX_NESTING = 4  # of members within members
WORK = 400_000  # for each search but the last, since the next facts may make it a short one


def by_sums(
    S: Scope, goal: Term, facts: Facts, using: Facts, effort: int, folded: Term | None = None
) -> Theorem | None:
    """An unfolded goal from the facts that were gathered for it, and the laws of sums.

    `folded` is the goal as it was stated.
    """
    if len(open_indices(S)) > MAX_NESTING:
        return None
    if S.members and effort and (found := as_written(S, goal, facts, using, effort)):
        return found
    if values := [fact for fact in facts[: len(using)] if _gives_a_vector(fact.statement, goal)]:
        aim, back = rewrite_goal(goal, values)
        using = [fact for fact, given in zip(using, facts, strict=False) if given not in values]
        aim, fold, facts = gather(S, aim, [rewrite(fact, values) for fact in using])
        return (found := by_sums(S, aim, facts, using, effort)) and back(fold(found))
    forms = Forms(S, using, goal, *(fact.statement for fact in facts))
    whole = None
    if S.members and effort > 1 and S.index in goal.variables:  # one step of a method on members
        whole = _Step(Gathered(forms, goal, facts), goal, facts)
        if found := whole.in_averages():
            return found
        if folded is not None and (each := for_each_member(S, folded, using)):
            aim, _, more = gather(S, folded, [each])
            if aim is goal and (found := by_sums(S, goal, more, [each], effort)):
                return found
    if effort > 1 and any(fact.statement.op in ADDITIVE for fact in using):
        # A result at the present index serves by its sum, unless the goal has that index too.
        timed = S.index in goal.variables
        chosen = [f for f in facts[: len(using)] if timed or S.index not in f.statement.variables]
        plain = [fact for fact in facts[len(using) :] if not objects(fact.statement)]
        step = _Step(Results(forms, goal, [*chosen, *plain]), goal, chosen)
        if found := next(filter(None, step.from_results()), None):
            return found
    step = whole or _Step(Gathered(forms, goal, facts), goal, facts)
    if not whole and S.members and effort > 1 and (found := step.in_averages()):
        return found
    return next(filter(None, step.attempts(effort)), None)


def _gives_a_vector(fact: Term, goal: Term) -> bool:
    """Whether a fact gives as a sum a vector that a certificate cannot reach in the goal."""
    if fact.op != "eq" or fact.args[0].sort != VECTOR or not sums_in(fact.args[1]):
        return False
    inside = (t for t in subterms(goal) if t.op in ("expect", "call"))
    return bool(occurrences(fact.args[0], *inside)) and not occurrences(*fact.args)


class _Step:
    """A goal with sums, and the facts that have been found for it so far."""

    def __init__(self, problem: Gathered, goal: Term, facts: Facts) -> None:
        self.problem, self.goal, self.facts = problem, goal, facts
        self.forms, self.S, self.using = problem.forms, problem.forms.S, problem.forms.using
        self.offered: list[Theorem] = []

    def search(self, effort: int, work: float = WORK) -> Theorem | None:
        aim, fold, known = self.problem.aligned()
        central, _ = set_aside(self.S, known, aim, *known[: len(self.using)])
        note("with its sums in normal form: {}", aim)
        for fact in central:
            note("in play: {}", fact.statement)
        with budget.limit(work):
            found = searching.search(self.S, aim, central, 0, effort)
        return found and fold(found)

    def in_averages(self) -> Theorem | None:
        aim, fold, known = self.problem.aligned()
        return (found := by_averages(self.forms, aim, known)) and fold(found)

    def with_facts(self, group: Iterable[Theorem], effort: int = 0) -> Theorem | None:
        before = len(self.problem.facts)
        self.problem.add(group)
        return self.search(effort) if len(self.problem.facts) > before else None

    def from_results(self) -> Iterator[Theorem | None]:
        """Attempts for a step that only puts the user's results together."""
        problem = self.problem
        yield self.search(0)
        stated = {canonical(summed).args[0] for summed in sums_in(*problem.facts)}
        if not stated.isdisjoint(canonical(summed).args[0] for summed in sums_in(problem.goal)):
            yield self.with_facts(order.signs(problem, 1))
            yield wholes.by_arithmetic(self.forms, self.goal, self.facts)
            yield self.search(1)
            yield from self.with_laws()

    def with_laws(self) -> Iterator[Theorem | None]:
        """Attempts with what the theories know of the sums in play."""
        in_play = self.goal & mention(self.problem.sums)
        for group in self.S.owner._on_sums(self.S, in_play, self.using):
            self.offered += group
            yield self.with_facts(group) or (
                self.with_facts(order.signs(self.problem, 1)) if group else None
            )

    def attempts(self, effort: int) -> Iterator[Theorem | None]:
        """One attempt after another, from the cheapest on. The facts accumulate."""
        problem = self.problem
        yield self.search(0)
        if effort > 1 and self.S.picks and not self.using and expectations_in(self.goal):
            yield self.by_gram()  # most often this is a variance over the members
        yield self.with_facts(order.signs(problem, min(effort, 1)))
        yield self.by_terms(self.goal, 0)
        if not effort:
            return
        yield self.by_cases()
        if effort > 1 and sums_in(*(fact.statement for fact in self.using)):
            yield self.search(1)  # the user's results on sums may be all that it takes
        yield self.with_facts(squares.uncorrelated(problem))
        yield self.with_facts(squares.inequalities(problem))
        if effort > 1:
            yield from self.with_laws()
        before = len(problem.facts)
        problem.widen()
        if len(problem.facts) > before:
            yield self.search(0) or self.with_facts(order.signs(problem, 1))
        yield self.with_facts(squares.inequalities(problem))
        yield self.search(1)
        yield self.by_terms(self.goal, 1)
        if not same(aim := problem.aligned()[0], problem.goal):
            yield self.by_terms(aim, 1)
        if effort < 2:
            return
        yield self.by_gram()
        if exchanges := [
            fact for fact in self.offered if _is_exchange(fact.statement, problem.goal)
        ]:
            yield self.by_terms(self.forms.goal(rewrite_goal(problem.goal, exchanges)[0])[0], 2)
        before = len(problem.facts)
        special = [fact for fact in self.offered if has_transcendentals(fact.statement)]
        for group in self.S.owner._offers(self.S, self.goal, [*self.using, *special]):
            yield self.with_facts(group, 1)
        yield self.by_terms(self.goal, 2)
        for group in self.offers_on_terms():
            yield self.with_facts(group, 1)
        if len(problem.facts) > before:
            yield self.with_facts([*order.signs(problem, 1), *squares.inequalities(problem)], 1)
            yield self.by_gram()
        yield self.search(1, budget.left() / 3)

    def by_cases(self) -> Theorem | None:
        """The goal in either case of an `if` on integers, as when an update starts late."""
        open_cases = (c for t, c in choices(self.problem.goal) if t.op == "if" and not c.random)
        if (condition := next(open_cases, None)) is None:
            return None
        cases = []
        for case in (condition, ~condition):
            inner = self.S.branch()
            inner.suppose(case)
            if (found := by_sums(inner, self.goal, self.facts, self.using, 1)) is None:
                return None
            cases.append(rules.discharge(found, case))
        return follows(self.goal, *cases)

    def by_terms(self, goal: Term, effort: int) -> Theorem | None:
        return self.with_facts(order.termwise(self.forms, goal, effort), min(effort, 1))

    def by_gram(self) -> Theorem | None:
        aim, _, known = self.problem.aligned()
        return self.with_facts(squares.by_gram(self.forms, aim, known), 1)

    def offers_on_terms(self) -> Iterator[Facts]:
        """What the theories offer at a member of each range, added up."""
        points = [call for call in calls(self.goal) if call.sort in LINEAR]
        for sums in by_range(self.problem.sums):
            member, inner = self.forms.member(sums[0])
            terms = [member.term(summed) for summed in sums]
            offers = self.S.owner._offers(member.scope, mention([*terms, *points]), member.using)
            if more := [fact for group in offers for fact in group]:
                yield list(added_up(member, terms, at_member(member, inner, terms, more)))


def _is_exchange(fact: Term, goal: Term) -> bool:
    """Whether a fact gives one of a goal's sums as another sum, as in the other order."""
    between_sums = fact.op == "eq" and all(side.op == "sum" for side in fact.args)
    return between_sums and bool(occurrences(fact.args[0], goal))
