"""One claim on operators, with its facts, in normal form; and the ways to search for its proof."""

from __future__ import annotations

from sgaproof.kernel import rules
from sgaproof.kernel.normal import gap, same, to_term
from sgaproof.kernel.signature import OPERATOR
from sgaproof.kernel.syntax import ZERO, eq
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.engine.searching import leaving_whole
from sgaproof.theories.operators.algebra.division import Finish, by_division
from sgaproof.theories.operators.algebra.equations import Equal
from sgaproof.theories.operators.algebra.words import Words, coefficients, products


def on_operators(formula: Term) -> bool:
    """Whether a formula is an equation between operators, which no certificate can use."""
    return formula.op == "eq" and formula.args[0].sort == OPERATOR


class Claim:
    """Each search gives the goal as it was written, or None."""

    def __init__(self, words: Words, goal: Term, facts: Facts) -> None:
        self.words, self.rewriting = words, words.within(goal)
        self.goal = self.rewriting.after
        self.facts = [words.fact(fact) for fact in facts if not on_operators(fact.statement)]
        self.terms = [self.goal, *(fact.statement for fact in self.facts)]
        squares = (t for t in products(*self.terms) if t.op == "dot" and same(*t.args))
        # Where an inner product counts as a mere number, its sign has to be said.
        self.signed = [*self.facts, *(by_certificate(0 <= square, [], 0) for square in squares)]

    def quickly(self) -> Theorem | None:
        if on_operators(self.goal):
            return self._back(self._by_coefficients())
        return self.by_division() or self._back(certified(self.goal, self.facts, 0))

    def by_division(self, finish: Finish | None = None) -> Theorem | None:
        return self._back(by_division(self.goal, self.signed, finish))

    def thoroughly(self, effort: int = 1) -> Theorem | None:
        """Search with the products as numbers, and then with all that ties their vectors."""
        if on_operators(self.goal):
            return None
        found = leaving_whole(products(*self.terms), self.goal, self.signed)
        linked = [] if found else [*self.facts, *self.words.links(*self.terms)]
        return self._back(found or certified(self.goal, linked, effort))

    def _by_coefficients(self) -> Theorem | None:
        """Two operators are equal if each word has the coefficient 0 in their difference."""
        total, difference = Equal.expanded(ZERO[OPERATOR]), -gap(self.goal)
        for known in self.words.unused:
            if known.left.sort == OPERATOR and same(known.left, difference):
                return known.stating(self.goal)
        for word, c in coefficients(difference).items():
            if not (zero := certified(eq(to_term(c), 0), self.signed, 1)):
                return None
            total = _with_multiple(total, Equal.of(zero), word)
        return rules.restate(self.goal, total.proof)

    def _back(self, theorem: Theorem | None) -> Theorem | None:
        return theorem and self.rewriting.back(theorem)


def _with_multiple(total: Equal, c: Equal, word: Term) -> Equal:
    return c.under(lambda factor: total.left + factor * word).then(total)
