"""Stages 4 and 5 for a step with sums: the search, with more and more facts on those sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sgaproof.kernel import rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import LINEAR
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import searching
from sgaproof.proof.engine.gathering import set_aside
from sgaproof.proof.engine.logic import follows, occurrences, rewrite_goal
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sums import order, squares, wholes
from sgaproof.proof.engine.sums.averages import as_written, by_averages
from sgaproof.proof.engine.sums.forms import Forms, choices
from sgaproof.proof.engine.sums.gathering import Gathered, added_up, at_member, by_range, mention
from sgaproof.proof.errors import note
from sgaproof.search import budget
from sgaproof.search.claims.values import has_transcendentals

WORK = 400_000  # for each search but the last, since the next facts may make it a short one


def by_sums(S: Scope, goal: Term, facts: Facts, using: Facts, effort: int) -> Theorem | None:
    """An unfolded goal from the facts that were gathered for it, and the laws of sums."""
    if S.members and effort and (found := as_written(S, goal, facts, using, effort)):
        return found
    step = _Step(S, goal, facts, using)
    if S.members and effort > 1 and (found := step.in_averages()):
        return found
    return next(filter(None, step.attempts(effort)), None)


class _Step:
    """A goal with sums, and the facts that have been found for it so far."""

    def __init__(self, S: Scope, goal: Term, facts: Facts, using: Facts) -> None:
        self.S, self.goal, self.facts, self.using = S, goal, facts, using
        self.forms = Forms(S, using, goal, *(fact.statement for fact in facts))
        self.problem = Gathered(self.forms, goal, facts)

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
        if effort > 1:
            yield wholes.by_arithmetic(self.S, self.goal, self.facts[: len(self.using)])
        yield self.with_facts(squares.uncorrelated(problem))
        yield self.with_facts(squares.inequalities(problem))
        offered = list[Theorem]()
        if effort > 1:
            for group in self.S.owner._on_sums(
                self.S, self.goal & mention(problem.sums), self.using
            ):
                yield self.with_facts(group) or self.with_facts(order.signs(problem, 1))
                offered += group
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
        if exchanges := [fact for fact in offered if _is_exchange(fact.statement, problem.goal)]:
            yield self.by_terms(self.forms.goal(rewrite_goal(problem.goal, exchanges)[0])[0], 2)
        before = len(problem.facts)
        special = [fact for fact in offered if has_transcendentals(fact.statement)]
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
