"""The search over cases: each part of the goal in turn, and the disjunctions among the facts."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from sgaproof.errors import LimitError
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.facts import Facts, definition
from sgaproof.kernel.normal import by_order, gap, normal
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term
from sgaproof.search.certify.logic import (
    atomic_parts,
    comparisons_in,
    established,
    is_comparison,
    subjects,
    undecided,
)
from sgaproof.search.certify.problem import Problem, atoms_of
from sgaproof.search.certify.stages import STAGES
from sgaproof.search.certify.writing import write

MAX_CASES = (24, 200, 1000)  # for each effort


def find_certificate(
    facts: Sequence[Term], goal: Term, seconds: float = 5, effort: int = 2
) -> Certificate | None:
    """A certificate for `implies(*facts, goal)`, or None if none was found.

    Effort 0 tries only what takes milliseconds, 1 adds the longer searches, and 2 is everything.
    """
    deadline = time.monotonic() + seconds
    try:
        known = Facts().given(TRUE)
        for fact in facts:
            known = known.given(fact)
        return _prove(known, list(facts), goal, deadline, effort)
    except LimitError:
        return None


def _prove(
    known: Facts, formulas: list[Term], goal: Term, deadline: float, effort: int
) -> Certificate | None:
    """A contradiction from the denial of the goal."""
    if goal.op == "implies":
        condition, conclusion = goal.args
        return _prove(known.given(condition), [*formulas, condition], conclusion, deadline, effort)
    if goal.op != "and":
        return _Search(known, formulas, goal, deadline, effort).run()
    lemmas = []
    for part in goal.args:
        if not known.says(part):
            if (proof := _prove(known, formulas, part, deadline, effort)) is None:
                return None
            lemmas.append((part, proof))
            known = known.given(part)
    return (
        replace(lemmas[-1][1], lemmas=(*lemmas[:-1], *lemmas[-1][1].lemmas))
        if lemmas
        else Certificate()
    )


class _Search:
    def __init__(
        self, known: Facts, formulas: list[Term], goal: Term, deadline: float, effort: int
    ) -> None:
        self.known, self.goal = known.given(goal, False), goal
        self.formulas, self.deadline, self.effort = formulas, deadline, effort
        self.problems: dict[tuple[Term, ...], Problem] = {}
        self.solved: dict[tuple[Term, ...], Certificate] = {}
        self.cases_left = 0

    def run(self) -> Certificate | None:
        if self.known.contradictory:
            return Certificate()
        for level, stage in enumerate(STAGES):
            self.cases_left = MAX_CASES[min(self.effort, 2)]
            if stage.effort <= self.effort and (found := self.refute(self.known, (), level)):
                return found
        return None

    def refute(self, known: Facts, path: tuple[Term, ...], level: int) -> Certificate | None:
        if known.contradictory:
            return Certificate()
        self.cases_left -= 1
        if path not in self.solved and self.cases_left >= 0 and time.monotonic() < self.deadline:
            if path not in self.problems:
                self.problems[path] = self.problem(known)
            problem = self.problems[path]
            if contradiction := STAGES[level].run(problem, level, self.deadline):
                self.solved[path] = write(problem.ring, contradiction)
            elif (case := self.next_case(known)) is not None and (
                (first := self.refute(known.given(case), (*path, case), level))
                and (second := self.refute(known.given(case, False), (*path, ~case), level))
            ):
                self.solved[path] = replace(second, lemmas=((~case, first), *second.lemmas))
        return self.solved.get(path)

    def problem(self, known: Facts) -> Problem:
        own = established(known, filter(is_comparison, reversed(atomic_parts(self.goal))))
        name, denial = next(iter(own.items()), (None, None))
        mentioned = (c for formula in (self.goal, *self.formulas) for c in comparisons_in(formula))
        comparisons = established(known, mentioned)
        if denial is not None:
            for subject in subjects(denial):
                comparisons.pop(subject, None)
        return Problem(sorted(_relevant(list(comparisons.values()), denial), key=by_order), denial)

    def next_case(self, known: Facts) -> Term | None:
        """An atomic formula of the open disjunction that has most to do with the goal."""
        wanted = frozenset().union(*map(atoms_of, comparisons_in(self.goal)))
        options = []
        for formula, _ in known.disjunctions:
            if formula.op == "implies" and _is_root_definition(formula):
                continue
            parts = list(undecided(known, formula))
            atoms = frozenset().union(*map(atoms_of, filter(is_comparison, parts)))
            if parts:
                options.append(
                    ((wanted.isdisjoint(atoms), len(atoms - wanted), formula.order), parts)
                )
        return min(options, key=lambda option: option[0])[1][0] if options else None


def _is_root_definition(formula: Term) -> bool:
    first = atomic_parts(formula.args[1])[:1]
    return any(p.op == "le" and definition(p.args[1]) is formula for p in first)


def _relevant(comparisons: list[Term], denial: Term | None) -> list[Term]:
    """Drop each comparison that can be met by choosing an atom that occurs nowhere else."""
    while True:
        counts = Counter(a for c in comparisons for a in _mentions(c))
        counts.update(() if denial is None else _mentions(denial))
        kept = [c for c in comparisons if all(counts[atom] > 1 for atom in _free_choices(c))]
        if len(kept) == len(comparisons):
            return kept
        comparisons = kept


@lru_cache(maxsize=1 << 14)
def _mentions(comparison: Term) -> frozenset[Term]:
    atoms = atoms_of(comparison)
    return atoms.union(*(atom.args for atom in atoms if atom.op == "dot"))


@lru_cache(maxsize=1 << 14)
def _free_choices(comparison: Term) -> list[Term]:
    """The atoms that stand alone in a term of the comparison, and in no other term."""
    monomials = normal(gap(comparison)).coefficients
    counts = Counter(atom for monomial in monomials for atom in monomial)
    alone = [m[0] for m in monomials if len(m) == 1 and counts[m[0]] == 1]
    inside = frozenset().union(*(atoms_of(atom) - {atom} for atom in counts))
    return [a for a in alone if a.op not in ("div", "root", "dot", "norm") and a not in inside]
