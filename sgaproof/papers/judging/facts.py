"""A claim as a closed formula, on which later claims can rest before it has been judged."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.signature import REAL, SCALARS, VECTOR, fits
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term, bind, make, open_binder, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import combine
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.forms import at_index
from sgaproof.setting import Setting


class Fact(NamedTuple):
    """A goal, beneath the variables that it holds for and the hypotheses on those."""

    formula: Term
    prefix: tuple[Term, ...]  # variables and conditions, outermost first

    @staticmethod
    def of(S: Setting, goal: Term, points: Collection[Term], cases: Collection[Term]) -> "Fact":
        """A goal at every index and member, at all `points`, and in some `cases` of the setting.

        What is supposed of one index, as in an induction, stays a condition on that index.
        """
        scope = S._scope
        ranges = {S.index: S.index >= 0, **scope.running}
        local = [h for h in scope.declared if h in cases or not h.variables.isdisjoint(ranges)]
        local = [h for h in local if h not in scope.ranges]
        if any(h.random for h in local):  # it holds at every outcome, which no condition can say
            return Fact(goal, ())
        free = goal.variables.union(*(h.variables for h in local))
        indices = [part for i in ranges if i in free for part in (i, ranges[i])]
        prefix, formula = (*indices, *points, *local), goal
        for part in reversed(prefix):
            formula = bind("forall", part, formula) if part.op == "var" else implies(part, formula)
        return Fact(formula, prefix)

    def closing(self, theorem: Theorem) -> Theorem:
        """The formula, from a theorem of the goal."""
        for part in reversed(self.prefix):
            theorem = (rules.generalize if part.op == "var" else rules.discharge)(theorem, part)
        return theorem

    def opening(self, declared: Collection[Term]) -> Theorem:
        """The goal from the formula, beneath those conditions that are not declared."""
        theorem = rules.assume(self.formula)
        for part in self.prefix:
            if part.op == "var":
                theorem = rules.specialize(theorem, part)
            elif part in declared:
                theorem = rules.modus_ponens(theorem, rules.assume(part))
            else:
                break
        return theorem


class Naming(NamedTuple):
    """A hypothesis that only gives a value to a number, or to each term of a sequence."""

    symbol: Term
    value: Term
    hypothesis: Term
    k: Term

    @staticmethod
    def of(hypothesis: Term, k: Term) -> "Naming | None":
        if (equation := at_index(hypothesis, k)).op != "eq":
            return None
        symbol, value = equation.args
        if symbol.op == "call" and symbol.args[1] is k and equation is not hypothesis:
            symbol, value = symbol.args[0], bind("lambda", k, value)
        usable = symbol.op == "var" and value.variables.isdisjoint([symbol, k])
        usable = usable and fits(value.sort, symbol.sort) and value.random <= symbol.random
        return Naming(symbol, value, hypothesis, k) if usable else None

    def undone(self, theorem: Theorem) -> Theorem:
        """A theorem with the value for the symbol, and so without the hypothesis."""
        formula = substitute(self.hypothesis, {self.symbol: self.value})
        evident = follows(open_binder(formula, self.k) if formula.op == "forall" else formula)
        evident = rules.generalize(evident, self.k) if formula.op == "forall" else evident
        return rules.cut(rules.substitute(theorem, self.symbol, self.value), evident)


class Link(NamedTuple):
    """A relation of a chain, read from left to right."""

    conditions: tuple[Term, ...]
    left: Term
    op: str
    right: Term
    falling: bool  # it is written with > or >=

    @staticmethod
    def of(goal: Term, falling: bool) -> "Link | None":
        conditions: tuple[Term, ...] = ()
        if goal.op == "implies":
            condition, goal = goal.args
            conditions = condition.args if condition.op == "and" else (condition,)
        if goal.op not in ("eq", "le", "lt"):
            return None
        left, right = goal.args[:: -1 if falling else 1]
        return Link(conditions, left, goal.op, right, falling)

    @property
    def relation(self) -> Term:
        return make(self.op, [self.left, self.right][:: -1 if self.falling else 1])

    @property
    def goal(self) -> Term:
        return implies(*self.conditions, self.relation)

    def then(self, link: "Link") -> "Link | None":
        """The first side and the last, if the two links are one chain and run the same way."""
        ops = {self.op, link.op}
        if self.right is not link.left or ("eq" not in ops and self.falling != link.falling):
            return None
        if self.right.sort not in (*SCALARS, VECTOR):
            return None
        conditions = tuple(dict.fromkeys(self.conditions + link.conditions))
        op = "lt" if "lt" in ops else "le" if "le" in ops else "eq"
        return Link(conditions, self.left, op, link.right, self.falling or link.falling)


def chained(first: Link, second: Link, whole: Link, *theorems: Theorem) -> Theorem:
    """The goal of a whole chain, from theorems of the goals of its two parts."""
    sort = REAL if first.right.sort in SCALARS else first.right.sort
    a, b, c = (variable(name, sort, random=True) for name in ("_a", "_b", "_c"))
    shapes = ((first, a, b), (second, b, c), (whole, a, c))
    law = _transitivity(*(link._replace(left=x, right=y).relation for link, x, y in shapes))
    law = rules.substitute(law, a, first.left, b, first.right, c, second.right)
    if whole.conditions:
        return follows(whole.goal, law, *theorems)
    return rules.modus_ponens(law, *theorems)


@cache
def _transitivity(first: Term, second: Term, whole: Term) -> Theorem:
    facts = [rules.assume(relation) for relation in (first, second)]
    law: Theorem = combine(whole, [(None, fact) for fact in facts]).inputs[0]
    return law
