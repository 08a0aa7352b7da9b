"""A formula cut into the facts that a sentence can state, and those that go without saying."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple

from sgaproof.kernel.signature import INT, OF_THE_LAW, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import TRIVIAL, known
from sgaproof.kernel.terms import Term, open_binder, subterms, variable
from sgaproof.language.notation import is_sequence, is_size
from sgaproof.proof.engine.filtration import FILTRATION, GROWS
from sgaproof.proof.engine.logic import at, tidy_indices
from sgaproof.proof.engine.members import Members, size_of
from sgaproof.proof.statements.conditions import is_chain
from sgaproof.semantics.coordinates import conjuncts

LETTERS: dict[Sort, str] = {INT: "jnml", VECTOR: "xyzuv", REAL: "trsz", OPERATOR: "SAB"}


class Fact(NamedTuple):
    """For all values of the `bound` variables that meet the `guards`, the `formula` holds.

    It does so almost surely. No guard is random, so each holds at all outcomes or at none.
    """

    formula: Term
    bound: tuple[Term, ...] = ()
    guards: tuple[Term, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.formula, *self.guards

    @property
    def symbols(self) -> set[Term]:
        return {x for term in self.terms for x in term.variables}.difference(self.bound)


@dataclass
class Splitter:
    """Names the bound variables: the first integer as the `index`, and none as what is `taken`.

    One that runs over the members of a family is named by one of the indices of `members`.
    """

    index: Term
    taken: Collection[str]
    members: Members = field(default_factory=dict)

    def facts(self, formula: Term, scope: Fact | None = None) -> Iterator[Fact]:
        """Facts that together say just what a formula does. They reuse no name of a `scope`."""
        return self._split(Fact(formula), (*scope.bound, *scope.symbols) if scope else ())

    def _split(self, fact: Fact, outer: tuple[Term, ...]) -> Iterator[Fact]:
        formula, bound, guards = fact
        if formula.op == "forall":
            sort, random = formula.data
            scope = fact._replace(bound=(*outer, *bound))
            var = self.variable(sort, scope, random=random and not _is_sure(formula))
            if (size := size_of(formula)) is not None and size in self.members.values():
                var = self._member(size, scope)
            body = tidy_indices(open_binder(formula, var))
            yield from self._split(Fact(body, (*bound, var), guards), outer)
        elif formula.op == "implies" and not formula.args[0].random:
            guard, body = formula.args
            yield from self._split(Fact(body, bound, (*guards, *_links(guard))), outer)
        elif formula.op in ("and", "always") and formula.args and not _is_whole(formula):
            for part in formula.args:
                yield from self._split(Fact(part, bound, guards), outer)
        else:
            yield self._without_idle_index(fact)

    def variable(self, sort: Sort, scope: Fact, letters: str = "", random: bool = False) -> Term:
        """A variable to bind within a fact, named by one of some `letters` or the usual ones."""
        used = {x.name for x in (*scope.symbols, *scope.bound)}
        if sort == INT and not (letters or random) and self.index.name not in used:
            return self.index
        used.update(x.name for x in (self.index, *self.members))
        letters = letters or LETTERS.get(sort, "hgf")
        names = chain(letters, (f"{letters[0]}_{n}" for n in count(1)))
        name = next(name for name in names if name not in used and name not in self.taken)
        return variable(name, sort, random)

    def _member(self, size: Term, scope: Fact) -> Term:
        free = (i for i in self.members if i not in scope.symbols and i not in scope.bound)
        return next((i for i in free if self.members[i] is size), self.variable(INT, scope, "jlmr"))

    def _without_idle_index(self, fact: Fact) -> Fact:
        k = self.index
        guards = tuple(guard for guard in fact.guards if guard is not (k >= 0))
        if k not in fact.bound or any(k in term.variables for term in (fact.formula, *guards)):
            return fact
        return Fact(fact.formula, tuple(x for x in fact.bound if x is not k), guards)


def _links(guard: Term) -> list[Term]:
    return [guard] if _is_whole(guard) else [*conjuncts([guard])]


def _is_whole(formula: Term) -> bool:
    return is_chain(formula) or is_equivalence(formula)


def is_equivalence(formula: Term) -> bool:
    """Whether a formula says that each of two statements, which are not random, gives the other."""
    both = formula.op == "and" and [part.op for part in formula.args] == ["implies"] * 2
    return both and formula.args[0].args == formula.args[1].args[::-1] and not formula.random


def _is_sure(formula: Term) -> bool:
    """Whether a formula for all random points holds just if it holds at all fixed ones."""
    while formula.op == "forall":
        [formula] = formula.args
    across_outcomes = {*OF_THE_LAW, "expect", "forall", "exists"}
    parts = subterms(formula)
    return not any(t.op in across_outcomes or (t.op == "var" and t.random) for t in parts)


def adapted(fact: Fact, index: Term) -> Term | None:
    """The sequence, if a fact says that the past at each index knows its value at that index."""
    if fact.formula.op != "known" or fact[1:] != ((index,), (index >= 0,)):
        return None
    value, field = fact.formula.args
    if value.op == "call" and value.args[0].op == "var" and value.args[1].sort == INT:
        return value.args[0] if field is FILTRATION(value.args[1]) else None
    return None


def implied_by(
    fact: Fact, others: Collection[Fact], index: Term, context: Collection[Term]
) -> bool:
    """Whether a fact goes without saying beside some `others`, none of which needs it in turn.

    A mean that has a value or a bound exists, and so do the lower moments. A filtration remembers.
    A sequence such as tau/(k + 1) is positive if its constants are.
    """
    if fact.formula.op == "finite":
        return any(_gives_moment(other, fact) for other in others if other[1:] == fact[1:])
    if fact.formula.op == "lt":
        return any(_makes_positive(other, fact, others) for other in others)
    return fact.formula.op == "known" and GROWS in context and _remembered(fact, others, index)


def _makes_positive(equation: Fact, wanted: Fact, others: Collection[Fact]) -> bool:
    def is_positive(term: Term) -> bool:
        if term.op in ("add", "mul", "div", "pow", "root"):
            parts = [x for x in term.args if term.op != "add" or (x >= 0) not in wanted.guards]
            return bool(parts) and all(map(is_positive, parts))
        return bool(term.data > 0) if term.op == "number" else Fact(term > 0) in others

    if equation.formula.op != "eq" or not wanted.bound or equation[1:] != wanted[1:]:
        return False
    left, right = equation.formula.args
    return left.sort == REAL and wanted.formula is (left > 0) and is_positive(right)


def _gives_moment(given: Fact, wanted: Fact) -> bool:
    formula, (size, field) = given.formula, wanted.formula.args
    mean = formula.args[0] if formula.op in ("le", "lt", "eq") else formula
    if mean.op not in ("expect", "finite") or mean.args[1] is not field:
        return False
    is_signed = not is_size(mean.args[0]) and mean.args[0].op != "exp"
    if formula.op in ("le", "lt") and is_signed:  # the mean might be -oo
        return False
    (x, order), (y, higher) = _moment(size), _moment(mean.args[0])
    if y.op == "add" and len(y.args) == 2 and y.args[0] is x:  # a moment about a known centre
        centre = y.args[1]
        fixed = all(not v.random or known(v, field) in wanted.guards for v in centre.variables)
        y = x if fixed and mean.op == "expect" else y
    return x is y and (order < higher or (order == higher and mean.op == "expect"))


def _moment(term: Term) -> tuple[Term, int]:
    """x and p, for a term whose size is that of x to the power p."""
    order = 1
    if term.op == "pow" and term.data > 0:
        term, order = term.args[0], term.data
    return term.args[0] if term.op in ("norm", "abs", "opnorm") else term, order


def _remembered(fact: Fact, others: Collection[Fact], index: Term) -> bool:
    """Whether it is of an earlier value of an adapted sequence, whose first values are fixed."""
    value, field = fact.formula.args
    for other in others:
        if adapted(other, index) is not None and fact[1:] == other[1:]:
            present, past = other.formula.args
            for lag in range(1, len(others) + 1):
                earlier = at(present, index, index - lag)
                if Fact(known(at(earlier, index, 0), TRIVIAL)) not in others:
                    break
                if earlier is value and past is field:
                    return True
    return False


def solved_for(fact: Fact) -> Term | None:
    """The symbol on the left of an equation such as x(k + 1) == ... or beta**2 == ..."""
    if fact.formula.op != "eq":
        return None
    left = fact.formula.args[0]
    left = left.args[0] if left.op == "pow" and not fact.bound else left
    while left.op == "call" and not left.args[1].variables.isdisjoint(fact.bound):
        left = left.args[0]
    return left if left.op == "var" and left not in fact.bound else None


def is_recursion(fact: Fact) -> bool:
    x = solved_for(fact)
    return x is not None and bool(fact.bound) and x in fact.formula.args[1].variables


def is_recurrence(fact: Fact) -> bool:
    """Whether it bounds a value of a sequence, or its mean, by other values of that sequence."""
    if fact.formula.op not in ("le", "lt") or not fact.bound:
        return False
    left, right = fact.formula.args
    left = left.args[0] if left.op == "expect" else left
    return left.op == "call" and is_sequence(left.args[0]) and left.args[0] in right.variables


def terms_of(facts: Sequence[Fact]) -> list[Term]:
    return [term for fact in facts for term in fact.terms]
