"""A proof as a reader follows it: chains of bounds, each line with its reason."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.logic import ancestors, conclusion
from sgaproof.proof.result import Result
from sgaproof.proof.state import Book

# The steps that carry a bound on from its right side, and whether they keep that side's value.
CARRIES = {
    **dict.fromkeys(["expanded", "rearranged", "unfolded"], True),
    **dict.fromkeys(["substituted bounds", "negative terms dropped"], False),
    **dict.fromkeys(["Cauchy-Schwarz", "Young's inequality", "a choice, proved sufficient"], False),
}
SIDED = ("lt", "le", "eq", "limsup_le")
OBVIOUS = ("instance", "in particular")  # reasons
ROUTINE = ("finite", "known", "coarser")  # side conditions, which a paper leaves unsaid


class Line(NamedTuple):
    step: Result
    relation: str  # of the right side above to this one: "eq" or "le"; empty in a first line
    uses: list[str]  # labels of results
    borrows: list[str]  # labels of the proofs that have shown a step which it uses


class Outline:
    """Sets out proofs. A step that one proof has shown is referred to by the later ones."""

    def __init__(self, published: Mapping[Result, str]) -> None:
        self.places = {result._theorem: label for result, label in published.items()}
        self.published = dict(self.places)
        self._books: dict[Book[Result], dict[Theorem | None, Result]] = {}

    def rests_on(self, result: Result) -> list[str]:
        """The labels that a result is drawn from with no other label between."""
        found = _behind(result, self.published.__contains__)
        return in_order({self.published[theorem] for theorem in found})

    def chains(self, result: Result, label: str) -> list[list[Line]]:
        """The chains that prove a result. Its own statement ends the last."""
        chains: list[list[Line]] = []
        self._add(result, label, chains)
        return chains

    def _add(self, last: Result, label: str, chains: list[list[Line]]) -> None:
        steps, spine = self._steps(last._setting._book), [(last, self._premises(last))]
        match spine[0][1]:
            case [only] if only.statement is last.statement and only not in self.places:
                self.places[last._theorem] = label  # it only restates its premise
                return self._add(steps[only], label, chains)
        while earlier := [t for t in spine[0][1] if self._leads(t, spine[0][0])]:
            spine.insert(0, (steps[earlier[0]], self._premises(steps[earlier[0]])))
        self.places |= {step._theorem: label for step, _ in spine}
        lines: list[Line] = []
        for step, premises in spine:
            for premise in premises:
                if premise not in self.places:
                    self._add(steps[premise], label, chains)
            uses = {self.published[premise] for premise in premises if premise in self.published}
            borrows = {self.places[premise] for premise in premises} - uses - {label}
            equal = CARRIES.get(step._reason) or step.statement.op == "eq"
            relation = "" if not lines else "eq" if equal else "le"
            lines.append(Line(step, relation, in_order(uses), in_order(borrows)))
        chains.append(lines)

    def _leads(self, earlier: Theorem, step: Result) -> bool:
        first, second = earlier.statement, step.statement
        if earlier in self.places or step._reason not in CARRIES:
            return False
        if first.op not in SIDED or second.op not in SIDED or first.args[0].op == "number":
            return False
        return first.args[0] is second.args[0]

    def _steps(self, book: Book[Result]) -> dict[Theorem | None, Result]:
        if book not in self._books:
            self._books[book] = {step._theorem: step for step in book.steps}
        return self._books[book]

    def _premises(self, step: Result) -> list[Theorem]:
        """What a step draws on, seen through general lemmas and what is not worth a line."""
        steps = self._steps(step._setting._book)

        def stops(theorem: Theorem) -> bool:
            if theorem in self.published or _is_routine(theorem.statement):
                return True
            return theorem in steps and _worth_a_line(steps[theorem], step)

        found = [theorem for theorem in _behind(step, stops) if not _is_routine(theorem.statement)]
        return sorted(found, key=lambda theorem: theorem.serial)


def suppositions(result: Result, chains: list[list[Line]]) -> Iterator[list[Term]]:
    """For each chain, what it is the first to suppose beyond the result's own hypotheses."""
    granted = {*result.hypotheses, result._setting.index >= 0}
    for chain in chains:
        new = [h for h in chain[-1].step.hypotheses if h not in granted and not _is_routine(h)]
        granted.update(new)
        yield new


def _behind(result: Result, stops: Callable[[Theorem], bool]) -> Iterator[Theorem]:
    """On each path back from a result, the first theorem that stops it."""
    return filter(stops, ancestors(result._theorem, stops) if result._theorem else [])


def _is_routine(formula: Term) -> bool:
    return conclusion(formula).op in ROUTINE


def _worth_a_line(premise: Result, step: Result) -> bool:
    if premise._kind in ("assumption", "definition") or premise._reason in OBVIOUS:
        return False
    # The quantified steps that one line of a proof takes on its way are its own affair.
    inner = premise._place == step._place and premise.statement.op in (
        "forall",
        "exists",
        "implies",
    )
    return not inner or bool(premise.admitted)


def in_order(labels: set[str]) -> list[str]:
    """Labels sorted so that 3.9 comes before 3.10."""
    return sorted(labels, key=lambda label: re.sub(r"\d+", lambda n: n[0].zfill(6), label))
