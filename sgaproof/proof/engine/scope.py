"""The hypotheses in force at one place in a proof, and the facts that follow from them."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Protocol, Self

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import INT, REAL, Sort
from sgaproof.kernel.terms import Term, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import prover
from sgaproof.proof.engine.filtration import FILTRATION as FILTRATION
from sgaproof.proof.engine.logic import conjuncts, tidy_indices
from sgaproof.proof.engine.patterns import Pattern, calls
from sgaproof.proof.errors import HYPOTHESIS, ProofError, needed_as


class Owner(Protocol):
    """What the engine asks of the setting above it, when a goal does not follow as it stands."""

    def _suggested(self, scope: Scope, goal: Term, using: Sequence[Theorem]) -> list[Theorem]: ...

    def _advice(self, scope: Scope, goal: Term, using: Sequence[Theorem]) -> str: ...


class Scope:
    """Works on the kernel's bare theorems; `Setting` adds names, text and results."""

    def __init__(self, index: Term, owner: Owner) -> None:
        self.index, self.owner = index, owner
        self.declared: dict[Term, None] = {}  # the hypotheses, in order
        self.supposed: list[Term] = []  # those that are conditions of the goal at hand
        self.facts: list[Theorem] = []
        self.patterns: list[Pattern] = []
        self.unfoldings: list[Theorem] = []  # equations that rewrite every goal
        self.abbreviations: dict[Term, str] = {}
        self.shown: dict[Term, Theorem] = {}
        self.failed: set[Term] = set()
        self.defined: dict[Term, frozenset[Term]] = {}  # each need that is met, and by what
        self.coins: dict[Term, Theorem] = {}  # each with the fact that it is 0 or 1
        self.later: dict[Term, Term] = {}  # each draw after another, with what it knows
        self._instances: dict[tuple[Pattern, tuple[Term, ...]], list[Theorem]] = {}
        self._out_of_reach: set[tuple[Pattern, tuple[Term, ...]]] = set()

    def branch(self) -> Self:
        """A copy that can gain hypotheses of its own."""
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict | set):
                setattr(twin, name, copy.copy(value))
        return twin

    def without_index(self) -> Self:
        """A copy in which nothing is assumed of the index."""
        local = {h for h in self.declared if self.index in h.variables}
        outer = self.branch()
        outer.declared = {h: None for h in self.declared if h not in local}
        outer.facts = [fact for fact in self.facts if local.isdisjoint(fact.hypotheses)]
        outer.patterns = [p for p in self.patterns if local.isdisjoint(p.theorem.hypotheses)]
        outer.shown = {g: t for g, t in self.shown.items() if local.isdisjoint(t.hypotheses)}
        outer.defined = {need: hs for need, hs in self.defined.items() if local.isdisjoint(hs)}
        outer.unfoldings, outer.coins, outer._instances = [], {}, {}
        return outer

    def declare(self, hypothesis: Term, automatic: bool = True) -> Theorem:
        """Put a hypothesis in force, as it stands; `assume` is the form for a proof file."""
        self.declared[hypothesis] = None
        theorem = self.shown[hypothesis] = rules.assume(hypothesis)
        if automatic:
            self.keep(theorem)
        return theorem

    def _suppose(self, condition: Term) -> None:
        """Declare a goal's condition. It may be impossible, and so it bears on every goal."""
        self.supposed.append(condition)
        self.declare(condition)

    def keep(self, theorem: Theorem) -> None:
        """Use a theorem from now on, without being told to."""
        self.failed.clear()
        self._out_of_reach.clear()
        for part in conjuncts(theorem):
            self.facts.append(part)
            if part.statement.op == "forall" and (pattern := Pattern.of(part)):
                self.patterns.append(pattern)

    def show(self, goal: Term, using: Sequence[Theorem] = (), effort: int = 2) -> Theorem:
        """Prove a goal, or raise `ProofError`."""
        if goal in self.shown:
            return self.shown[goal]
        try:
            theorem = prover.establish(self, goal, using, effort)
        except ProofError as error:
            error.step = self, goal
            raise
        if not using:
            self.shown[goal] = theorem
        return theorem

    def suggested(self, goal: Term, using: Sequence[Theorem] = ()) -> list[Theorem]:
        """Facts that may help with a goal, and are tried only when it fails without them."""
        return self.owner._suggested(self, goal, using)

    def attempt(self, goal: Term, using: Sequence[Theorem] = (), effort: int = 1) -> Theorem | None:
        """Prove a goal with less effort, or give None."""
        if goal in self.failed and not using and goal not in self.shown:
            return None
        if not using:
            self.failed.add(goal)  # at once, which also ends a search that comes back to the goal
        try:
            return self.show(goal, using, effort)
        except ProofError:
            return None

    def detach(self, law: Theorem, using: Sequence[Theorem] = (), effort: int = 2) -> Theorem:
        """Prove the conditions of an implication, and give its conclusion."""
        if law.statement.op != "implies":
            return law
        return rules.modus_ponens(law, self.show(law.statement.args[0], using, effort))

    def instantiate(
        self, law: Theorem, values: Sequence[Term], using: Sequence[Theorem] = (), effort: int = 2
    ) -> Theorem:
        """A quantified fact at some values. Conditions that are not random are proved."""
        for value in values:
            law = self.detach(law, using, effort)
            if law.statement.op != "forall":
                raise InputError(f"too many arguments: {law.statement} has no place for {value}")
            law = rules.specialize(law, value)
        if law.statement.op == "implies" and not law.statement.args[0].random:
            law = self.detach(law, using, effort)
        return law

    def reuse(
        self,
        theorem: Theorem,
        values: Mapping[Term, Term],
        using: Sequence[Theorem] = (),
        admitted: Collection[Term] | None = None,
        effort: int = 2,
    ) -> Theorem:
        """Substitute into a theorem, and prove those of its hypotheses that are not in force.

        A user's result, unlike a lemma of the library, comes with its `admitted` steps, if any.
        """
        if values:
            theorem = rules.substitute(theorem, *chain.from_iterable(values.items()))
        waived = {substitute(hypothesis, values) for hypothesis in admitted or ()}
        owed = sorted(theorem.hypotheses - self.declared.keys() - waived, key=by_order)
        if owed:
            with needed_as("" if admitted is None else HYPOTHESIS):
                theorem = rules.cut(theorem, *(self.show(h, using, effort) for h in owed))
        return rules.restate(tidy_indices(theorem.statement), theorem) if values else theorem

    def unused(self, sort: Sort, random: bool, *terms: Term) -> Term:
        """A variable with a short name that no hypothesis and none of the terms has."""
        taken = {v.name for term in (self.index, *self.declared, *terms) for v in term.variables}
        letters = {INT: "jnm", REAL: "tuv"}.get(sort, "xyz") if isinstance(sort, str) else "fgh"
        names = (f"{letter}{serial or ''}" for serial in count() for letter in letters)
        return variable(next(name for name in names if name not in taken), sort, random)

    def about(self, terms: Sequence[Term], kinds: Collection[str]) -> Iterator[Theorem]:
        """The facts of some kinds, with the quantified ones taken at the calls in the terms."""
        yield from [fact for fact in self.facts if fact.statement.op in kinds]
        patterns = [pattern for pattern in self.patterns if not pattern.kinds.isdisjoint(kinds)]
        found = calls(*terms) if patterns else ()
        matches = [(p, values) for call in found for p in patterns for values in p.matches(call)]
        for match in dict.fromkeys(matches):
            yield from (fact for fact in self._at(*match) if fact.statement.op in kinds)

    def _at(self, pattern: Pattern, values: tuple[Term, ...]) -> list[Theorem]:
        key = pattern, values
        if key not in self._instances and key not in self._out_of_reach:
            self._instances[key] = []  # a condition may mention the call again
            try:
                instance = self.instantiate(pattern.theorem, values, effort=0)
                self._instances[key] = list(conjuncts(instance))
            except ProofError:
                del self._instances[key]
                self._out_of_reach.add(key)  # until a new fact comes
        return self._instances.get(key, [])
