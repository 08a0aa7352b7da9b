"""A case of a property test: a point for a statement on numbers and vectors, else an instance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

from sgaproof.instances.checking import STEPS, always, findings
from sgaproof.instances.checking.findings import Finding
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.meanings import Model
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.instances.search.ansatz import Ansatz
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.search.claims.values import value_to_text
from sgaproof.semantics.algebraic import to_float
from sgaproof.semantics.exact import Evaluation, Point, Value

WORK = 300_000  # to judge one goal
VERIFYING = 1_500_000  # to verify the hypotheses of a drawn case; past that, it does not count
LONG = 24  # characters, past which a number is rounded


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """Numbers and vectors at a `point` that meets some `conditions`."""

    point: Point
    conditions: Sequence[Term] = ()

    @cached_property
    def tree(self) -> Tree:
        return Tree(Model(ANY, 0, Evaluation(self.point).dimension))

    def at(self, point: Point) -> Self:
        return replace(self, point=point)

    def judge(self, goal: Term) -> Finding:
        """The finding on a goal, whether or not the hypotheses hold."""
        return findings.along(self.tree, goal, [0], bindings=self.point)

    def verified(self) -> Self | Term:
        """The case as it is printed; or a hypothesis that is not shown to hold on it, always."""
        return self

    def __repr__(self) -> str:
        return ", ".join(f"{x.name} = {shown(value)}" for x, value in self.point.items())


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class InstanceCase(Case):
    """An ansatz at a point, and how many steps of it to check. It is `written` once verified."""

    ansatz: Ansatz
    steps: int = 1
    written: Instance | None = None

    @cached_property
    def instance(self) -> Instance:
        return self.written or self.ansatz.instance(self.point)  # type: ignore[arg-type]

    @cached_property
    def tree(self) -> Tree:
        return self.written.tree if self.written else self.ansatz.tree_at(self.point)  # type: ignore[arg-type]

    def at(self, point: Point) -> Self:
        return replace(self, point=point, written=None)

    def judge(self, goal: Term) -> Finding:
        return _along(self.tree, goal, self.ansatz.needs.conditions, self.steps)

    def verified(self) -> Self | Term:
        if self.written:
            return self
        with budget.limit(VERIFYING):
            if (unmet := self.ansatz.solver.broken_at(self.point)) is None:  # type: ignore[arg-type]
                unmet = self.instance._failing(self.ansatz.needs.assumed)
        return replace(self, written=self.instance) if unmet is None else unmet

    def __repr__(self) -> str:
        return str(self.instance).replace("; ", ", ")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ExampleCase(Case):
    """The user's own example, as it stands, which meets some requirements."""

    needs: Requirements
    written: Instance

    @cached_property
    def tree(self) -> Tree:
        return self.written.tree

    def judge(self, goal: Term) -> Finding:
        return _along(self.tree, goal, self.needs.conditions, min(self.written.steps, 4))

    def __repr__(self) -> str:
        return str(self.written).replace("; ", ", ")


def _along(tree: Tree, goal: Term, conditions: Sequence[Term], steps: int) -> Finding:
    """On some steps from the first that meets the conditions, and in the limit."""
    with budget.limit(WORK):
        first = always.index_meeting(tree, conditions, STEPS) or 0
        at = partial(findings.claim, tree, goal, conditions, onward=False)
        found = at(range(first, first + steps + 1))
        timed = tree.model.index in goal.variables
        if found.status == "unknown" and timed and not found._undefined:
            found = at([first + 1])  # it may look back too far
        if not found or found._always:
            return found
        late = findings.failure_in_the_limit(tree, goal, conditions)
        return found if late is None else late


def shown(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(shown, value))}]"
    text = value_to_text(value)
    return text if len(text) <= LONG else f"about {to_float(value):.15g}"
