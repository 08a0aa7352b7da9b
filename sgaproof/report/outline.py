"""A proof as a reader follows it: chains of bounds, each line with its reason."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.logic import ancestors, conclusion
from sgaproof.proof.result import Result

# The reasons of the steps that rework the right side of a bound, and whether they keep its value.
CONTINUING = {
    **dict.fromkeys(["expanded", "rearranged", "unfolded"], True),
    **dict.fromkeys(["substituted bounds", "negative terms dropped"], False),
    **dict.fromkeys(["Cauchy-Schwarz", "Young's inequality", "a choice, proved sufficient"], False),
}
COMPARISONS = ("lt", "le", "eq", "limsup_le")
OBVIOUS = ("instance", "in particular")  # reasons
SLIGHT = 3  # levels of a fact such as 1 <= h <= 2, which needs no reference
ROUTINE = ("finite", "known", "coarser")  # side conditions, which a paper leaves unsaid


class Line(NamedTuple):
    step: Result
    relation: str  # of the right side above to this one: "eq" or "le"; empty in a first line
    uses: list[str]  # labels of results
    shown_elsewhere: list[str]  # labels of the proofs that have shown a step which it uses
    premises: list[Term]  # the statements of the other steps that it uses
    hypotheses: list[Term]  # those that it uses itself, beyond side conditions and labelled ones


class Outline:
    """Sets out proofs. A step that one proof has shown is referred to by the later ones."""

    def __init__(self, published: Mapping[Result, str]) -> None:
        self.shown_in = {result._theorem: label for result, label in published.items()}
        self.published = dict(self.shown_in)
        self._assumed: dict[Result, list[Term]] = {}
        self._steps = cache(lambda book: {step._theorem: step for step in book.steps})

    def rests_on(self, result: Result) -> list[str]:
        """The labels that a result is drawn from with no other label between."""
        found = _nearest_premises(result, self.published.__contains__)
        return sorted_labels({self.published[theorem] for theorem in found})

    def chains(self, result: Result, label: str) -> list[list[Line]]:
        """The chains that prove a result. Its own statement ends the last."""
        chains: list[list[Line]] = []
        self._add(result, label, chains)
        return chains

    def _add(self, last: Result, label: str, chains: list[list[Line]]) -> None:
        """Add the chain that ends in a step, after those that prove its other premises."""
        steps, chain = self._steps(last._setting._book), [(last, self._premises(last))]
        match chain[0][1]:
            case [only] if only.statement is last.statement and only not in self.shown_in:
                self.shown_in[last._theorem] = label  # it only restates its premise
                return self._add(steps[only], label, chains)
        while earlier := [t for t in chain[0][1] if self._is_continued(t, chain[0][0])]:
            chain.insert(0, (steps[earlier[0]], self._premises(steps[earlier[0]])))
        self.shown_in |= {step._theorem: label for step, _ in chain}
        lines: list[Line] = []
        for step, premises in chain:
            for premise in premises:
                if premise not in self.shown_in:
                    self._add(steps[premise], label, chains)
            uses = {self.published[premise] for premise in premises if premise in self.published}
            borrowed = (premise for premise in premises if premise.statement.depth > SLIGHT)
            shown_elsewhere = {self.shown_in[premise] for premise in borrowed} - uses - {label}
            equal = CONTINUING.get(step._reason) or step.statement.op == "eq"
            relation = "" if not lines else "eq" if equal else "le"
            own = [premise.statement for premise in premises if premise not in self.published]
            labels = sorted_labels(uses), sorted_labels(shown_elsewhere)
            lines.append(Line(step, relation, *labels, own, self._assumed[step]))
        chains.append(lines)

    def _is_continued(self, earlier: Theorem, step: Result) -> bool:
        """Whether a step goes on from an earlier bound on the same left side."""
        first, second = earlier.statement, step.statement
        if earlier in self.shown_in or step._reason not in CONTINUING:
            return False
        if not {first.op, second.op}.issubset(COMPARISONS) or first.args[0].op == "number":
            return False
        return first.args[0] is second.args[0]

    def _premises(self, step: Result) -> list[Theorem]:
        """What a step uses. A lemma or a step not worth a line is replaced by what that uses."""
        steps = self._steps(step._setting._book)

        def stops(theorem: Theorem) -> bool:
            if theorem in self.published or _is_routine(theorem.statement):
                return True
            return theorem in steps and _worth_a_line(steps[theorem], step)

        behind = ancestors(step._theorem, stops) if step._theorem else []
        behind = [theorem for theorem in behind if not _is_routine(theorem.statement)]
        assumed = (t for t in behind if t.statement in t.hypotheses and t not in self.published)
        self._assumed[step] = [theorem.statement for theorem in assumed]
        found = filter(stops, behind)
        return sorted(found, key=lambda theorem: theorem.serial)


def suppositions(result: Result, chains: list[list[Line]]) -> Iterator[list[Term]]:
    """For each chain, what it is the first to suppose beyond the result's own hypotheses."""
    granted = {*result.hypotheses, *result._setting._scope.ranges}
    for chain in chains:
        new = [h for h in chain[-1].step.hypotheses if h not in granted and not _is_routine(h)]
        granted.update(new)
        yield new


def _nearest_premises(result: Result, stops: Callable[[Theorem], bool]) -> Iterator[Theorem]:
    """On each path back from a result through its proof, the first theorem for which `stops`."""
    return filter(stops, ancestors(result._theorem, stops) if result._theorem else [])


def _is_routine(formula: Term) -> bool:
    return conclusion(formula).op in ROUTINE


def _worth_a_line(premise: Result, step: Result) -> bool:
    if premise._kind in ("assumption", "definition") or premise._reason in OBVIOUS:
        return False
    # The quantified lemmas that one line of the proof file uses on its way are not shown.
    quantified = premise.statement.op in ("forall", "exists", "implies")
    inner = quantified and premise._place == step._place
    return not inner or bool(premise.admitted)


def sorted_labels(labels: set[str]) -> list[str]:
    """Labels sorted so that 3.9 comes before 3.10."""
    return sorted(labels, key=lambda label: re.sub(r"\d+", lambda n: n[0].zfill(6), label))
