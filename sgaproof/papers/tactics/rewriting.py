"""Rewrite a term until no rule applies, with the rules for definitions, norms and powers.

The normal form is computed first. Its proof is made only for the few terms that a line needs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, Self

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import INT, LINEAR, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import ZERO, E, dot, eq, norm
from sgaproof.kernel.terms import Term, as_term, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions, powers
from sgaproof.papers.tactics.equations import by_hypotheses, congruent, identical, joined
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.iterates import Recursion, head, indices, recursion
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import applications, both_sides, follows, occurrences, reverse
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.engine.termwise import Member
from sgaproof.proof.errors import trying
from sgaproof.search import budget
from sgaproof.theories.composite.laws import within
from sgaproof.theories.composite.proximal import NearestPoint
from sgaproof.theories.declaring import U

ARITHMETIC = frozenset({"add", "neg", "mul", "div", "pow", "dot", "matmul", "transpose", "trace"})
FOLDED, UNFOLDED, FURTHER = None, 0, -1  # the earliest step, beside the index, that is written out
MAX_STEPS = 3
WORK = {"sum": 500, "expect": 400, "call": 100}  # for one term of each kind
SCALE = variable("_scale", random=True)


class Rule(NamedTuple):
    """What a term equals, and how to prove that."""

    value: Term
    prove: Callable[[], Theorem]

    @staticmethod
    def of(equation: Theorem) -> Rule:
        return Rule(equation.statement.args[1], lambda: equation)


def _recursions(S: Context) -> dict[Term, Recursion]:
    """The updates and definitions of sequences. A mere claim of that form is none of them."""
    given = {fact.statement for fact in S._scope.facts} | S._book.updates.keys()
    given |= {definition.statement for _, definition in S._definitions.values()}
    laws = (recursion(h) for h in reversed(S._scope.declared) if h in given and h.op == "forall")
    return {law.state: law for law in laws if law}


def offset(index: Term) -> int:
    """The number in an index such as k + 1."""
    return int(normal(index).coefficients.get((), 0))


class Rewriting:
    """The normal forms in one scope. Beneath a sum, the `parent` sees to what is free of j."""

    def __init__(
        self,
        S: Context,
        back: int | None,
        signs: Facts,
        about: Sequence[Term],
        parent: tuple[Self, Member] | None = None,
    ) -> None:
        self.S, self.scope, self.back, self.parent = S, S._scope, back, parent
        self.signs, self.about = signs, about  # earlier facts on parameters; the terms to come
        self.recursions: dict[Term, Recursion] = parent[0].recursions if parent else _recursions(S)
        self.lemmas: dict[Term, Rule] = {}  # what the author's equations say of some atoms
        self.proved: dict[Term, Theorem] = {}  # claims on parameters
        self.unproved: set[Term] = set()
        self._simple: dict[Term, Term] = {}
        self._polynomials: dict[Term, Polynomial] = {}
        self._rules: dict[Term, tuple[Term, Rule | None]] = {}
        self._proofs: dict[Term, Theorem] = {}
        self._known: dict[tuple[Term, Term], bool] = {}
        self._members: dict[tuple[Term, Term], tuple[Member, Self]] = {}
        self._ranges: dict[tuple[Term, ...], tuple[Term, Term]] = {}

    def member(self, start: Term, stop: Term) -> tuple[Member, Self]:
        """An arbitrary member of a range, and the forms there."""
        if (key := (canonical(start), canonical(stop))) not in self._members:
            member = Member(self.scope, *key, (), *self.about)
            S = self.S._within(member.scope)
            self._members[key] = (
                member,
                type(self)(S, self.back, self.signs, self.about, (self, member)),
            )
        return self._members[key]

    def result(self, theorem: Theorem) -> Result:
        return Result(self.S, theorem.statement, theorem, "a fact at hand")

    def _owner(self, term: Term) -> Self:
        if self.parent and self.parent[1].index not in term.variables:
            return self.parent[0]._owner(term)
        return self

    def polynomial(self, term: Term) -> Polynomial:
        """The normal form. It is put together from those of the monomials, which recur."""
        if (owner := self._owner(term)) is not self:
            return owner.polynomial(term)
        if term not in self._polynomials:
            self._polynomials[term] = found = self._polynomial(term)
            budget.charge(20 + 5 * len(found.coefficients))
        return self._polynomials[term]

    def atoms(self, *terms: Term) -> list[Term]:
        return sorted({x for term in terms for x in self.polynomial(term).atoms()}, key=by_order)

    def _polynomial(self, term: Term) -> Polynomial:
        match term.op, term.args:
            case "add", parts:
                return Polynomial.sum(map(self.polynomial, parts))
            case "neg", [x]:
                return -self.polynomial(x)
            case "mul", [a, b] if on_numbers(a) or on_numbers(b):
                return self.polynomial(a) * self.polynomial(b)
            case "div", [x, c] if on_numbers(c):
                return self.polynomial(x) * normal(self.simple(1 / c))
            case "expect", [x, field]:
                groups = self.polynomial(x).split(lambda a: a.random or a.sort not in SCALARS)
                return self._of_each(groups, lambda unit: E(unit, field), x)
            case "sum", [_, start, stop] if not (start.random or stop.random):
                member, inner = self.member(start, stop)
                j, x = member.index, member.term(term)
                groups = inner.polynomial(x).split(
                    lambda a: j in a.variables or a.sort not in SCALARS
                )
                return self._of_each(groups, member.total, x)
        return normal(self.simple(term))

    def _of_each(
        self, groups: dict[Monomial, Polynomial], linear: Callable[[Term], Term], whole: Term
    ) -> Polynomial:
        ordered = sorted(groups, key=lambda m: sorted(map(by_order, m)))
        images = (self.simple(linear(_product(m, whole.sort))) for m in ordered)
        return Polynomial.sum(groups[m] * normal(x) for m, x in zip(ordered, images, strict=True))

    def simple(self, term: Term) -> Term:
        """A term whose polynomial is the normal form."""
        if (owner := self._owner(term)) is not self:
            return owner.simple(term)
        if term not in self._simple:
            budget.charge(WORK.get(term.op, 40))
            self._simple[term] = term  # equations may go round in a circle
            try:
                found = self._rewritten(term)
            finally:
                del self._simple[term]
            self._simple[term] = found
        return self._simple[term]

    def _rewritten(self, term: Term) -> Term:
        if _is_square(term):  # its norm would be put in a form of its own, to no end
            return self.simple(dot(*term.args[0].args * 2))
        new = term if term.op in ("sum", "lambda") else term.with_args(map(self.simple, term.args))
        if term.op in ARITHMETIC or term.sort not in LINEAR:
            return new
        if (new := new.with_args(map(canonical, new.args))) is not term:
            self._rules[term] = new, None
            return self.simple(new)
        if rule := next(self._laws(term), None) or self.lemmas.get(term):
            self._rules[term] = term, rule
            return self.simple(rule.value)
        return term

    def proof(self, term: Term) -> Theorem:
        """That a term equals its normal form."""
        if (owner := self._owner(term)) is not self:
            return owner.proof(term)
        if term not in self._proofs:
            self._proofs[term] = rules.restate(eq(term, self.simple(term)), self._proof(term))
        return self._proofs[term]

    def _proof(self, term: Term) -> Theorem:
        budget.charge(150)
        if same(term, self.simple(term)):
            return follows(eq(term, term))
        middle, rule = self._rules.get(term, (None, None))
        if _is_square(term):
            return self.proof(dot(*term.args[0].args * 2))
        if rule:
            return joined(rule.prove(), self.proof(rule.value))
        parts = [part for part in _parts(term) if not same(part, self.simple(part))]
        inside = congruent(term, {part: self.proof(part) for part in parts})
        return inside if middle is None else joined(inside, self.proof(middle))

    def _laws(self, atom: Term) -> Iterator[Rule]:
        """What may be done with an atom whose arguments are in normal form."""
        if atom.op == "call":
            yield from self._of_a_call(atom)
        elif atom.op == "power":
            yield from self._of_a_power(*atom.args)
        elif atom.op == "norm":
            yield from self._of_a_norm(atom.args[0])
        elif atom.op == "if" and not atom.args[0].random:
            condition, *values = atom.args
            for case, value in zip((condition, ~condition), values, strict=True):
                if met := self.scope.attempt(case, effort=0):
                    yield Rule(value, partial(follows, eq(atom, value), met))
        elif atom.op == "var" and not self.parent:
            yield from self._by_an_equation(atom)

    def open_cases(self, term: Term) -> list[Term]:
        """The conditions in a term that are not random, and are not known to hold or to fail."""
        found = (t.args[0] for t in applications("if", term) if not t.args[0].random)
        return [c for c in found if not any(self.scope.attempt(x, effort=0) for x in (c, ~c))]

    def solved(self, equation: Theorem) -> Iterator[tuple[Term, Rule]]:
        """An equation of vectors, as a rule for the one among them that is a step ahead."""
        difference = gap(equation.statement)
        parts = self.polynomial(difference).split(lambda atom: atom.sort == VECTOR)
        ahead = [x for (x,), c in parts.items() if is_ahead(x) and not fractions.vanishes(c)]
        if len(ahead) == 1 and on_numbers(c := to_term(parts[*ahead,])):
            [x], inverse = ahead, fractions.factored(normal(1 / c)).term
            rest = Polynomial.sum(c * Polynomial.of(*m) for m, c in parts.items() if m != (x,))
            value = fractions.in_lowest_terms(-inverse * to_term(rest, VECTOR))

            def prove() -> Theorem:
                zero = follows(eq(difference, ZERO[VECTOR]), equation)
                zero = joined(reverse(self.proof(difference)), zero)
                law = both_sides(lambda v: value + inverse * v, zero)
                return follows(eq(x, value), joined(self._identity(x, law.statement.args[0]), law))

            yield x, Rule(value, prove)

    def _identity(self, old: Term, new: Term) -> Theorem:
        return identical(old, new, lambda goal: by_hypotheses(self.scope, goal, self.signs))

    def _of_a_call(self, call: Term) -> Iterator[Rule]:
        function, point = call.args
        if point.sort == VECTOR and (lowest := fractions.in_lowest_terms(point)) is not point:
            yield Rule(
                function(lowest), lambda: both_sides(function, self._identity(point, lowest))
            )
        if point.op in ("var", "call") and (projection := NearestPoint.find(self.S, function)):
            [inside] = within(projection.convex.X, point)
            if member := self.scope.attempt(inside, effort=0):
                yield Rule(point, partial(projection.fixes, point, member))
        law = self.recursions.get(head(call))
        if law and law.gives(call) and not any(index.random for index in indices(call)[:1]):
            step = canonical(indices(call)[0] - law.lead)
            outright = not law.lead and law.state not in law.value.variables
            near = self.back is not None and self.back <= offset(step) < MAX_STEPS
            if (outright or near) and (law.defines or self.scope.attempt(step >= 0, effort=0)):
                with trying("write out {}", call):
                    equation = law.at(self.scope, call)
                    if outright or not self.open_cases(equation.statement):
                        yield Rule.of(equation)
            if step.variables or offset(step) >= 0:
                return
        yield from self._by_an_equation(call)

    def _of_a_norm(self, v: Term) -> Iterator[Rule]:
        """The first coefficient of a vector comes out of its norm, if it is a common factor."""
        if (lowest := fractions.in_lowest_terms(v)) is not v:
            yield Rule(norm(lowest), lambda: both_sides(norm, self._identity(v, lowest)))
        parts = normal(v).split(lambda atom: atom.sort == VECTOR)
        if not parts:
            yield Rule(as_term(0), partial(self.scope.show, eq(norm(v), 0)))
            return
        first = parts[min(parts, key=lambda m: m[0].order)]
        c = to_term(first)
        unit = fractions.in_lowest_terms(v / c) if first.constant() is None else canonical(v / c)
        if c is as_term(1) or any(x.op == "div" for x in normal(unit).atoms()):
            return
        for sign in (1, -1):
            if known := self.scope.attempt(0 <= sign * c, effort=0):
                law = lemma(0 <= SCALE, eq(norm(sign * SCALE * U), SCALE * norm(U)))
                yield Rule(sign * c * norm(unit), partial(self._scaled, v, law, known, unit))

    def _scaled(self, v: Term, law: Theorem, sign: Theorem, unit: Term) -> Theorem:
        law = applied(law, {SCALE: sign.statement.args[1], U: unit}, sign)
        return joined(both_sides(norm, self._identity(v, law.statement.args[0].args[0])), law)

    def _of_a_power(self, r: Term, n: Term) -> Iterator[Rule]:
        if self.parent and self.parent[1].index in r.variables:
            return
        others = (t.args[1] for t in subterms(*self.about) if t.op == "power" and not t.loose)
        lower = offset(n) > 0 or any(same(x, n - 1) for x in others) or self.parent is not None
        yield from map(
            Rule.of,
            powers.split(self.scope, self._owner(r).scope, r, n, lower and offset(n) > -MAX_STEPS),
        )

    def _by_an_equation(self, atom: Term) -> Iterator[Rule]:
        for law in self.scope.about([atom], ["eq"]):
            left, right = law.statement.args
            if atom.op == "expect" and right.op == "expect" and left.op != "expect":
                law, left, right = reverse(law), right, left
            if left.op == atom.op and same(left, atom) and not occurrences(atom, right):
                opens = any(
                    t.op in ("sum", "expect") and not on_numbers(t) for t in subterms(right)
                )
                if on_numbers(right) or atom.op == "expect" or not (opens or on_numbers(atom)):
                    yield Rule.of(law)


@lru_cache(maxsize=1 << 14)
def _product(monomial: Monomial, sort: Sort) -> Term:
    return to_term(Polynomial.of(*monomial), sort)


def is_ahead(vector: Term) -> bool:
    """Whether a vector is x(k + 1), or a sum of such."""
    states = (t for t in applications("call", vector) if t.args[0].op == "var")
    return any(t.args[1].sort == INT and offset(t.args[1]) == 1 for t in states)


def _is_square(term: Term) -> bool:
    return term.op == "pow" and term.data == 2 and term.args[0].op == "norm"


def _parts(term: Term) -> list[Term]:
    """The outermost numbers and vectors within a term that are not mere arithmetic."""
    found = (
        [x] if _is_square(x) or (x.op not in ARITHMETIC and x.sort in LINEAR) else _parts(x)
        for x in term.args
        if x.op != "lambda"
    )
    return list(dict.fromkeys(x for parts in found for x in parts))
