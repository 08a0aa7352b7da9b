"""Case analysis: each conjunct of the goal in turn, and the disjunctions among the facts.

The tree of cases is searched once for each stage, so a cheap method is tried on every case before a
costly one is tried on any. The definitions of `abs`, `min` and `max` count as disjunctions.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from sgaproof.errors import LimitError
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.facts import Facts
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import all_of
from sgaproof.kernel.terms import Term, subterms
from sgaproof.search import budget, logic
from sgaproof.search.certify.problem import Problem
from sgaproof.search.certify.relevance import Split, Urgency, nearby, next_split, relevant
from sgaproof.search.certify.stages import STAGES
from sgaproof.semantics.coordinates import conjuncts

Path = tuple[Term, ...]  # what the splits so far have supposed
MANY_FACTS = 7
MAX_CASES = (40, 400, 4000)  # for each effort


def find_certificate(
    facts: Sequence[Term], goal: Term, work: float = 5_000_000, effort: int = 2
) -> Certificate | None:
    """A certificate for `implies(*facts, goal)`, or None if none was found within the budget.

    Effort 0 tries only what takes milliseconds, 1 adds the longer searches, and 2 is everything.
    """
    with budget.limit(work), suppress(LimitError):
        return _prove(reduce(Facts.given, facts, Facts()), list(facts), goal, effort)
    return None


def _prove(known: Facts, formulas: list[Term], goal: Term, effort: int) -> Certificate | None:
    """A contradiction from the denial of the goal."""
    if goal.op == "implies":
        condition, conclusion = goal.args
        return _prove(known.given(condition), [*formulas, condition], conclusion, effort)
    goal = all_of(conjuncts([goal]))
    if goal.op != "and":
        return _Search(formulas, goal, effort).run(known.given(goal, False))
    lemmas: list[tuple[Term, Certificate]] = []
    for part in goal.args:
        if not known.says(part):
            if (proof := _prove(known, formulas, part, effort)) is None:
                return None
            steps = list(proof.lemmas)
            while steps and logic.suffices(known.given(steps[0][0], False), steps[0][1]):
                step = steps.pop(0)  # it does not rest on this part, so that later parts share it
                if not known.says(step[0]):
                    lemmas.append(step)
                    known = known.given(step[0])
            proof = replace(proof, lemmas=tuple(steps))
            if known.says(part):
                continue
            if known.given(goal, False).says(part, False):  # the only part left, so it is denied
                return replace(proof, lemmas=(*lemmas, *proof.lemmas))
            lemmas.append((part, proof))
            known = known.given(part)
    rest = logic.by_logic(known.given(goal, False), goal)
    return rest and replace(rest, lemmas=(*lemmas, *rest.lemmas))


def _on_numbers(formula: Term) -> bool:
    return all(x.sort in SCALARS for x in formula.variables)


@dataclass
class _Case:
    comparisons: list[Term]
    denial: Term | None
    split: Split | None
    certificate: Certificate | None = None

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.comparisons, self.denial)

    @cached_property
    def has_piecewise_coefficients(self) -> bool:
        """Whether the split is on parameters of a goal on vectors, whose multipliers it changes."""
        if self.split is None or self.split.urgency != Urgency.POSSIBLE or self.denial is None:
            return False
        on = self.split.formula
        pieces = {t for t in subterms(on) if t.op in ("abs", "min", "max")}
        in_goal = not pieces.isdisjoint(subterms(self.denial))
        return in_goal and _on_numbers(on) and bool(self.problem.ring.vectors)

    def from_nearby_facts(self) -> Certificate | None:
        """Among many facts, most goals need only those that speak of their own atoms."""
        if self.denial is None or len(self.comparisons) < MANY_FACTS:
            return None
        few = nearby(self.comparisons, self.denial)
        if len(few) > 0.7 * len(self.comparisons):
            return None
        problem = Problem(few, self.denial)
        found = (s.run(problem, level) for level, s in enumerate(STAGES) if not s.effort)
        return next(filter(None, found), None)

    def impossible(self, effort: int) -> Certificate | None:
        """A split on parameters may leave a case that they rule out, whatever the vectors are."""
        numbers = [c for c in self.comparisons if _on_numbers(c)]
        if len(numbers) == len(self.comparisons) or not self.problem.ring.vectors:
            return None
        problem = Problem(numbers, None)
        stages = ((n, s) for n, s in enumerate(STAGES) if s.effort <= min(effort, 1))
        found = (stage.run(problem, level) for level, stage in stages if not problem.is_false)
        return next(filter(None, found), None)


class _FalseCase(Exception):
    """Samples show that a case with nothing left to split has a solution."""


class _Search:
    def __init__(self, formulas: list[Term], goal: Term, effort: int) -> None:
        self.formulas, self.goal, self.effort = formulas, goal, effort
        self.cases: dict[Path, _Case] = {}

    def run(self, known: Facts) -> Certificate | None:
        with suppress(_FalseCase):
            for level, stage in enumerate(STAGES):
                if stage.effort <= self.effort and (found := self.refute(known, (), level)):
                    return found
        return None

    def refute(self, known: Facts, path: Path, level: int) -> Certificate | None:
        if known.contradictory:
            return Certificate()
        if path not in self.cases:
            if len(self.cases) >= MAX_CASES[min(self.effort, 2)]:
                return None
            case = self.cases[path] = self.case(known)
            if not path:
                case.certificate = case.from_nearby_facts()
            elif _on_numbers(path[-1]):
                case.certificate = case.impossible(self.effort)
        case = self.cases[path]
        if case.certificate or budget.spent():
            return case.certificate
        problem, split = case.problem, case.split
        if level > 2 and split and case.has_piecewise_coefficients:
            if found := self.by_cases(known, split.formula, path, level):
                return found
            split = None  # its cases have had their turn
        if not problem.is_false and not (level and split and split.urgency == Urgency.SURE):
            case.certificate = STAGES[level].run(problem, level, 0.3 if split and level > 1 else 1)
        if case.certificate is None and split:
            if split.urgency != Urgency.UNLIKELY or problem.is_false or level > 2:
                case.certificate = self.by_cases(known, split.formula, path, level)
        elif problem.is_false and not case.split:
            raise _FalseCase
        return case.certificate

    def by_cases(self, known: Facts, on: Term, path: Path, level: int) -> Certificate | None:
        if not (first := self.refute(known.given(on), (*path, on), level)):
            return None
        if first.lemmas and logic.suffices(known, first):
            return first
        if not (second := self.refute(known.given(on, False), (*path, ~on), level)):
            return None
        return replace(second, lemmas=((~on, first), *second.lemmas))

    def case(self, known: Facts) -> _Case:
        parts = filter(logic.is_comparison, reversed(logic.atomic_parts(self.goal)))
        denial = next(iter(logic.established(known, parts).values()), None)
        mentioned = (c for f in (self.goal, *self.formulas) for c in logic.comparisons_in(f))
        comparisons = logic.established(known, mentioned)
        budget.charge(50 + 15 * (len(self.formulas) + len(comparisons)))
        split = next_split(known, [self.goal, *self.formulas], list(comparisons.values()))
        for subject in () if denial is None else logic.subjects(denial):
            comparisons.pop(subject, None)
        kept = sorted(relevant(list(comparisons.values()), denial), key=by_order)
        return _Case(kept, denial, split)
