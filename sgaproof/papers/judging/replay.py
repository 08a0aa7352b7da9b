"""Proofs as data. The proofs of one paper share most of their steps, and each is replayed once."""

from contextlib import suppress
from functools import partial
from typing import Any

from sgaproof.kernel.saved import derivation, dump, load
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import RULES, Theorem
from sgaproof.papers.judging.questions import SECONDS
from sgaproof.papers.judging.store import Entry, digest
from sgaproof.search import budget


def written(theorem: Theorem) -> Entry:
    """Each step is a rule with the numbers of its inputs. Those of earlier steps are negative."""
    steps = derivation(theorem)
    inputs = {id(x): x for step in steps for x in step.inputs if not isinstance(x, Theorem)}
    numbers = {key: n for n, key in enumerate(inputs)} | {id(s): ~n for n, s in enumerate(steps)}
    rules = [[step.rule, *(numbers[id(x)] for x in step.inputs)] for step in steps]
    proof = dump({}, exhibits=list(inputs.values()), rules=rules)
    return {"proof": proof, "rests": sorted(map(digest, theorem.hypotheses))}


class Replay:
    def __init__(self) -> None:
        self.made: dict[tuple[Any, ...], Theorem] = {}  # by the rule and its inputs
        self.replayed: dict[int, Theorem | None] = {}  # by the entry, which the store keeps alive

    def of_goal(self, entry: Entry, goal: Term) -> Theorem | None:
        """The kernel's theorem, if it states a goal and rests on what the entry says."""
        if id(entry) not in self.replayed:
            self.replayed[id(entry)] = None
            with suppress(Exception):  # whatever is wrong with it, it is no evidence
                theorem = budget.enforce(SECONDS, partial(self._theorem, entry))
                if sorted(map(digest, theorem.hypotheses)) == entry["rests"]:
                    self.replayed[id(entry)] = theorem
        found = self.replayed[id(entry)]
        return found if found and found.statement is goal else None

    def _theorem(self, entry: Entry) -> Theorem:
        notes, steps = load(entry["proof"])[1], list[Theorem]()
        for rule, *numbers in notes["rules"]:
            inputs = [steps[~n] if n < 0 else notes["exhibits"][n] for n in numbers]
            if (theorem := self.made.get(key := (rule, *inputs))) is None:
                theorem = self.made[key] = RULES[rule](*inputs)
            steps.append(theorem)
        return steps[-1]
