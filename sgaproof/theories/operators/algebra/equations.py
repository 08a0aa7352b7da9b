"""Equations between terms, whose theorems are made only if a proof comes to use them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.syntax import eq
from sgaproof.kernel.terms import Term, fresh, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.logic import both_sides, follows, replace, reverse, transitive


@dataclass(frozen=True, eq=False)
class Equal:
    """That `left == right`. The function `derive` proves it, in any spelling."""

    left: Term
    right: Term
    derive: Callable[[], Theorem]

    @staticmethod
    def of(equation: Theorem) -> Equal:
        left, right = equation.statement.args
        return Equal(left, right, lambda: equation)

    @staticmethod
    def expanded(term: Term) -> Equal:
        """A term equals itself multiplied out."""
        return Equal(term, canonical(term), lambda: follows(eq(term, term)))

    @cached_property
    def proof(self) -> Theorem:
        return self.stating(eq(self.left, self.right))

    def stating(self, equation: Term) -> Theorem:
        return rules.restate(equation, self.derive())

    @property
    def is_trivial(self) -> bool:
        return canonical(self.left) is canonical(self.right)

    def reversed(self) -> Equal:
        return Equal(self.right, self.left, lambda: reverse(self.proof))

    def then(self, other: Equal) -> Equal:
        if self.is_trivial or other.is_trivial:
            return Equal(self.left, other.right, (other if self.is_trivial else self).derive)
        return Equal(self.left, other.right, lambda: transitive(self.proof, other.proof))

    def under(self, operation: Callable[[Term], Term]) -> Equal:
        """One operation on both sides, multiplied out."""
        left, right = canonical(operation(self.left)), canonical(operation(self.right))
        return Equal(left, right, lambda: both_sides(operation, self.proof))

    def after(self, B: Term) -> Equal:
        """Both sides times an operator or a vector on their right."""
        return self.under(lambda side: side @ B)


class Replacement:
    """A term or a formula, with the left sides of some equations replaced all at once."""

    def __init__(self, before: Term, equations: Iterable[Equal]) -> None:
        self.before = before
        self.equations = [equation for equation in equations if not equation.is_trivial]
        values = {e.left: e.right for e in self.equations}
        self.after = replace(before, values) if values else before

    def forward(self, theorem: Theorem) -> Theorem:
        """The formula afterwards, from the formula before."""
        return self._carry(theorem, lambda formula: formula)

    def back(self, theorem: Theorem) -> Theorem:
        """The formula before, from the formula afterwards."""
        return self._carry(theorem, lambda formula: formula, backwards=True)

    def equal(self) -> Equal:
        """That the term is the same afterwards, and multiplied out."""
        start = self.before

        def derive() -> Theorem:
            return self._carry(follows(eq(start, start)), lambda term: eq(start, term))

        return Equal(start, canonical(self.after), derive)

    def _carry(
        self, theorem: Theorem, claim: Callable[[Term], Term], backwards: bool = False
    ) -> Theorem:
        holes = {fresh(e.left.sort, e.left.random or e.right.random): e for e in self.equations}
        template = claim(replace(self.before, {e.left: hole for hole, e in holes.items()}))
        steps = {hole: e.reversed() if backwards else e for hole, e in holes.items()}
        values = {hole: step.left for hole, step in steps.items()}
        for hole, step in steps.items():
            if hole in template.variables:
                formula = substitute(template, values | {hole: hole})
                law = axioms.leibniz(hole, formula, step.left, step.right)
                theorem, values[hole] = rules.modus_ponens(law, step.proof, theorem), step.right
        return theorem
