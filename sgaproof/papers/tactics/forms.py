"""One normal form for the two sides of a line and for the facts, in which all is linear.

Definitions are written out, and means and sums are taken of monomials alone. A sum is shifted and
cut to the range on which its monomial was first met, so that whatever telescopes cancels. The form
is computed first. Its proof is made only for the few terms that a line turns out to need.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, product
from typing import NamedTuple

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import by_order, canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import INT, LINEAR, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import TRIVIAL, E, add_up, coarser, dot, eq, finite, norm, total
from sgaproof.kernel.terms import Term, as_term, make, substitute, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions
from sgaproof.papers.tactics.equations import (
    by_hypotheses,
    congruent,
    identical,
    joined,
    remembered,
)
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine import events, expectations, means, sum_laws
from sgaproof.proof.engine.iterates import Recursion, head, indices, recursion
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import (
    at,
    both_sides,
    conjuncts,
    follows,
    occurrences,
    replace,
    reverse,
)
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sum_linearity import expanded
from sgaproof.proof.engine.sums import factors, ranges
from sgaproof.proof.engine.sums.forms import Forms as SumForms
from sgaproof.proof.engine.termwise import Member, in_order
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search import budget
from sgaproof.theories.declaring import U

ARITHMETIC = frozenset({"add", "neg", "mul", "div", "pow", "dot", "matmul", "transpose", "trace"})
FOLDED, UNFOLDED, FURTHER = None, 0, -1  # the earliest step, beside the index, that is written out
MAX_STEPS = 3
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


class Forms:
    """The normal forms in one scope. Beneath a sum, the `parent` sees to what is free of j."""

    def __init__(
        self,
        S: Context,
        back: int | None,
        signs: Facts,
        about: Sequence[Term],
        parent: tuple[Forms, Member] | None = None,
    ) -> None:
        self.S, self.scope, self.back, self.parent = S, S._scope, back, parent
        self.signs, self.about = signs, about  # earlier facts on parameters; the terms to come
        self.recursions = parent[0].recursions if parent else _recursions(S)
        self.unproved: set[Term] = set()  # claims on parameters
        self._simple: dict[Term, Term] = {}
        self._polynomials: dict[Term, Polynomial] = {}
        self._rules: dict[Term, tuple[Term, Rule | None]] = {}
        self._proofs: dict[Term, Theorem] = {}
        self._known: dict[tuple[Term, Term], bool] = {}
        self._members: dict[tuple[Term, Term], tuple[Member, Forms]] = {}
        self._ranges: dict[tuple[Term, ...], tuple[Term, Term]] = {}

    def member(self, start: Term, stop: Term) -> tuple[Member, Forms]:
        """An arbitrary member of a range, and the forms there."""
        if (key := (canonical(start), canonical(stop))) not in self._members:
            member = Member(self.scope, *key, (), *self.about)
            S = self.S._within(member.scope)
            self._members[key] = member, Forms(S, self.back, self.signs, self.about, (self, member))
        return self._members[key]

    def result(self, theorem: Theorem) -> Result:
        return Result(self.S, theorem.statement, theorem, "a fact at hand")

    def _owner(self, term: Term) -> Forms:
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
            budget.charge(
                40 if term.op in ARITHMETIC else 400 if term.op in ("sum", "expect") else 80
            )
            self._simple[term] = term  # equations may go round in a circle
            if _is_square(term):  # its norm would be put in a form of its own, to no end
                self._simple[term] = self.simple(dot(*term.args[0].args * 2))
                return self._simple[term]
            new = term if term.op == "sum" else term.with_args(map(self.simple, term.args))
            if term.op == "lambda":
                new = term
            elif term.op not in ARITHMETIC and term.sort in LINEAR:
                new = new.with_args(map(canonical, new.args))
                if new is not term and new.op == term.op:
                    self._rules[term], new = (new, None), self.simple(new)
                elif rule := next(self._laws(term), None):
                    self._rules[term], new = (term, rule), self.simple(rule.value)
            self._simple[term] = new
        return self._simple[term]

    def proof(self, term: Term) -> Theorem:
        """That a term equals its normal form."""
        if (owner := self._owner(term)) is not self:
            return owner.proof(term)
        if term not in self._proofs:
            self._proofs[term] = None  # type: ignore[assignment]
            try:
                self._proofs[term] = rules.restate(eq(term, self.simple(term)), self._proof(term))
            finally:
                if self._proofs[term] is None:
                    del self._proofs[term]
        if self._proofs[term] is None:
            raise ProofError(eq(term, self.simple(term)))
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
        if atom.op == "sum":
            yield from self._of_a_sum(atom)
        elif atom.op == "expect":
            yield from self._of_a_mean(atom)
        elif atom.op == "call":
            yield from self._of_a_call(atom)
        elif atom.op == "power" and not self.parent:
            yield from self._of_a_power(*atom.args)
        elif atom.op == "norm":
            yield from self._of_a_norm(atom.args[0])
        elif atom.op == "var" and not self.parent:
            yield from self._by_an_equation(atom)

    def _identity(self, old: Term, new: Term) -> Theorem:
        return identical(old, new, lambda goal: by_hypotheses(self.scope, goal, self.signs))

    # Definitions

    def _of_a_call(self, call: Term) -> Iterator[Rule]:
        function, point = call.args
        if point.sort == VECTOR and (lowest := fractions.in_lowest_terms(point)) is not point:
            law = partial(self._identity, point, lowest)
            yield Rule(function(lowest), lambda: both_sides(function, law()))
        law = self.recursions.get(head(call))
        if law and law.gives(call) and not any(index.random for index in indices(call)[:1]):
            step = canonical(indices(call)[0] - law.lead)
            outright = not law.lead and law.state not in law.value.variables
            near = self.back is not None and self.back <= offset(step) < MAX_STEPS
            if (outright or near) and (law.defines or self.scope.attempt(step >= 0, effort=0)):
                with trying("write out {}", call):
                    yield Rule.of(law.at(self.scope, call))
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
        if n.sort == INT and not n.random and (not n.variables or offset(n) > 0) and offset(n) < 9:
            first, step = conjuncts(axioms.power_means(r, canonical(n - 1)))
            if n is as_term(0):
                yield Rule.of(first)
            elif sign := self.scope.attempt(step.statement.args[0], effort=0):
                yield Rule.of(rules.modus_ponens(step, sign))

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

    # Means

    def knows(self, term: Term, field: Term) -> bool:
        if term.random and (term, field) not in self._known:
            budget.charge(100)
            self._known[term, field] = expectations.knows(self.scope, term, field)
        return not term.random or self._known[term, field]

    def _spread(self, term: Term, field: Term) -> tuple[Term, Term, list[Term]]:
        """A term as known factors times monomials; its mean; and those monomials."""
        groups = normal(term).split(lambda x: x.sort not in SCALARS or not self.knows(x, field))
        summands, averages, units = [], [], []
        for monomial in sorted(groups, key=lambda m: sorted(map(by_order, m))):
            around, unit = _pulled_out(list(monomial), lambda x: self.knows(x, field))
            c, sure = to_term(groups[monomial]), unit is as_term(1)
            summands.append(c * around(unit))
            averages.append(c * around(unit if sure else E(unit, field)))
            units += [] if sure else [unit]
        return add_up(summands, term.sort), add_up(averages, term.sort), units

    def finite(self, unit: Term, field: Term) -> Theorem:
        """That a monomial has a mean."""
        goal, k = finite(unit, field), self.S.index
        scope = self._owner(goal).scope
        if unit.op == "expect" and (order := scope.attempt(coarser(field, unit.args[1]))):
            law = axioms.tower(unit.args[0], field, unit.args[1])
            return rules.restate(
                goal, rules.modus_ponens(law, order, self.exists(unit.args[0], field))
            )
        times = [n for n in goal.variables if n.sort == INT and n not in scope.members]
        if len(times) == 1 and k is not times[0]:
            # What is shown at the present index is remembered, and serves at every other.
            with trying("show {} at the present index", goal):
                now = self._owner(k).finite(*canonical(substitute(goal, {times[0]: k})).args)
                return rules.restate(goal, scope.reuse(now, {k: times[0]}, effort=0))
        return remembered(self.S, goal, lambda: scope.show(goal, (), 1))

    def _premises(self, spread: Term, units: Sequence[Term], field: Term) -> list[Theorem]:
        known = expectations.premises(self.scope, spread, field, moments=False)
        return [*known, *(self.finite(unit, field) for unit in units)]

    def exists(self, term: Term, field: Term) -> Theorem:
        """That a term has a mean, because its monomials have."""
        spread, _, units = self._spread(term, field)
        law = expectation.integrable(spread, field, *self._premises(spread, units, field))
        return rules.restate(finite(term, field), law)

    def _of_a_mean(self, mean: Term) -> Iterator[Rule]:
        (term, field), scope = mean.args, self.scope
        if field is not TRIVIAL or term.op == "call":
            yield from self._by_an_equation(mean)
        spread, value, units = self._spread(term, field)
        if not same(value, mean):
            given = partial(self._premises, spread, units, field)
            yield Rule(value, lambda: expectation.linear(spread, field, *given()))
        if term.op == "expect" and scope.attempt(coarser(field, term.args[1])):
            yield Rule(E(term.args[0], field), partial(self._tower, *term.args, field))
        if term.op == "sum" and not any(end.random for end in term.args[1:]):
            value = total(lambda j: E(term.args[0](j), field), *term.args[1:])
            yield Rule(value, partial(self._termwise, mean))
        yield from self._by_coins(term, field)
        for later in self._later_fields(term, field):
            inner = self.simple(E(term, later))
            if not same(inner, E(term, later)):
                yield Rule(E(inner, field), partial(self._in_stages, term, later, field))
        if field is not TRIVIAL:
            with suppress(ProofError):
                yield Rule.of(remembered(self.S, mean, partial(self._by_the_theories, mean)))

    def _by_the_theories(self, mean: Term) -> Theorem:
        """A mean over a pick, or of a product of independent draws, or of sums of such."""
        values = (rule.value(self.scope, mean, ()) for rule in self.scope.rules if sums_in(mean))
        for law in chain(filter(None, values), means.laws_of(self.scope, mean, [], [])):
            if law.statement.op == "eq" and same(law.statement.args[0], mean):
                if not occurrences(mean, law.statement.args[1]):
                    return law
        raise ProofError(eq(mean, mean))

    def _by_coins(self, term: Term, field: Term) -> Iterator[Rule]:
        """What depends on a coin is a mixture of its values at heads and at tails."""
        for (coin, two_valued), flip in product(self.scope.coins.items(), calls(term)):
            if flip.args[0] is coin.args[0] and events.stands_in(flip, term):
                heads, tails = (replace(term, {flip: as_term(side)}) for side in (1, 0))
                if not same(mixture := flip * heads + (1 - flip) * tails, term):

                    def prove(flip: Term = flip, law: Theorem = two_valued) -> Theorem:
                        law = self.scope.reuse(law, {self.S.index: flip.args[1]})
                        return both_sides(lambda t: E(t, field), means.by_a_coin(term, flip, law))

                    yield Rule(E(mixture, field), prove)

    def _later_fields(self, term: Term, field: Term) -> Iterator[Term]:
        """What is known before each draw in a term, if that is more than a field knows."""
        drawn = (t for t in calls(term) if t.random and head(t).op == "var")
        drawn = (t for t in drawn if head(t) not in self.S._states and indices(t)[0].sort == INT)
        times = dict.fromkeys(indices(t)[0] for t in drawn if not indices(t)[0].random)
        for time in sorted(times, key=offset, reverse=True):
            for later in dict.fromkeys([*reversed(self.scope.later.values()), self.S.past]):
                later = canonical(at(later, self.S.index, time))
                if not same(later, field) and self.scope.attempt(coarser(field, later)):
                    yield from [] if self.knows(term, later) else [later]

    def _tower(self, term: Term, later: Term, field: Term) -> Theorem:
        law = axioms.tower(term, field, later)
        order = self.scope.show(coarser(field, later))
        return list(conjuncts(rules.modus_ponens(law, order, self.exists(term, field))))[-1]

    def _in_stages(self, term: Term, later: Term, field: Term) -> Theorem:
        inner = both_sides(lambda t: E(t, field), self.proof(E(term, later)))
        return joined(reverse(self._tower(term, later, field)), inner)

    def _termwise(self, mean: Term) -> Theorem:
        summed, field = mean.args
        member, inner = self.member(*summed.args[1:])
        law = sum_laws.mean_of(summed, field)
        _, equation = conjuncts(member.by(law, inner.exists(member.term(summed), field)))
        return equation

    # Sums

    def _of_a_sum(self, summed: Term) -> Iterator[Rule]:
        terms, start, stop = summed.args
        if start.random or stop.random:
            return
        if (count := ranges.few(start, stop)) is not None:
            yield Rule.of(sum_laws.written_out(summed, count))
        ordered = partial(in_order, self.scope, start, stop)
        member, inner = self.member(start, stop)
        j, term = member.index, member.term(summed)
        if not same(new := inner.simple(term), term):
            yield Rule(member.total(new), lambda: member.summed(inner.proof(term)))
        if any(t.op == "if" and j in t.args[0].variables for t in subterms(term)):
            yield from map(
                Rule.of, filter(None, [SumForms(self.scope, (), *self.about).law(summed)])
            )
        if not same(new := fractions.in_partial_fractions(term, j), term):
            yield Rule(member.total(new), lambda: member.summed(inner._identity(term, new)))
        if law := expanded(summed):
            value = law.statement.args[1].args[1]
            yield Rule(value, lambda: rules.modus_ponens(law, ordered()))
        if term.op == "expect" and j not in term.args[1].variables:
            if expanded(inside := member.total(term.args[0])):  # a random factor is free of j
                mean = E(inside, term.args[1])
                if self.simple(inside).op != "sum":
                    yield Rule(mean, lambda: reverse(self._termwise(mean)))
        powers = [t for t in subterms(term) if t.op == "power" and j in t.args[1].variables]
        if offset(stop) > 0 and any(t.args[1].variables & stop.variables for t in powers):
            if self.scope.attempt(
                start <= stop - 1, effort=0
            ):  # r**(k - j) is then r*r**(k - 1 - j)
                yield self._moved(summed, start, canonical(stop - 1))
        for lowered in factors.of_powers(member.scope, term, j):
            whole = congruent(term, {lowered.statement.args[0]: lowered})
            if not same(*whole.statement.args):
                yield Rule.of(member.summed(whole))
        yield from self._by_the_members(summed, term, j)
        if law := ranges.shift(summed):
            value = law.statement.args[1].args[1]
            yield Rule(value, lambda: rules.modus_ponens(law, ordered()))
        key = terms, *(canonical(end - offset(end)) for end in (start, stop))
        first, last = self._ranges.setdefault(key, (start, stop))
        if start is not first:
            yield self._moved(summed, canonical(start + _sign(first - start)), stop)
        if stop is not last:
            yield self._moved(summed, start, canonical(stop + _sign(last - stop)))

    def _moved(self, summed: Term, start: Term, stop: Term) -> Rule:
        """A sum, as that over a range with one term more or less."""
        terms, first, last = summed.args
        other, at_start = total(terms, start, stop), start is not first
        longer = offset(stop - start) > offset(last - first)
        whole, part = (other, summed) if longer else (summed, other)
        place = whole.args[1] if at_start else part.args[2]
        value = other - terms(place) if longer else other + terms(place)

        def prove() -> Theorem:
            if at_start:
                law = self.scope.detach(sum_laws.split(whole, part.args[1]), effort=1)
                single = sum_laws.written_out(total(terms, place, part.args[1]), 1)
                law = joined(
                    law, congruent(law.statement.args[1], {single.statement.args[0]: single})
                )
            else:
                _, step = conjuncts(axioms.sum_means(*part.args))
                law = self.scope.detach(step, effort=1)
            return follows(eq(summed, value), law)

        return Rule(value, prove)

    def _by_the_members(self, summed: Term, term: Term, j: Term) -> Iterator[Rule]:
        """The sum of the members of a family of costs, or of their gradients, by their mean."""
        if term.op != "call" or term.args[1].sort != VECTOR or j in term.args[1].variables:
            return
        for pattern in self.scope.patterns:
            if pattern.kinds == {"eq"} and [x.sort for x in pattern.variables] == [VECTOR]:
                for law in conjuncts(rules.specialize(pattern.theorem, term.args[1])):
                    if law.statement.op == "eq" and occurrences(summed, law.statement.args[1]):
                        name, value = law.statement.args
                        share = normal(value).split({summed}.__contains__).get((summed,))
                        if share and name.op == "call" and same(value, to_term(share) * summed):
                            c = fractions.factored(normal(1 / to_term(share))).term
                            scaled = reverse(both_sides(partial(Term.__mul__, c), law))
                            back = partial(self._identity, summed, c * value)
                            yield Rule(c * name, lambda: joined(back(), scaled))  # noqa: B023


@lru_cache(maxsize=1 << 14)
def _product(monomial: Monomial, sort: Sort) -> Term:
    return to_term(Polynomial.of(*monomial), sort)


def _is_square(term: Term) -> bool:
    return term.op == "pow" and term.data == 2 and term.args[0].op == "norm"


def _sign(difference: Term) -> int:
    return 1 if offset(difference) > 0 else -1


def _parts(term: Term) -> list[Term]:
    """The outermost numbers and vectors within a term that are not mere arithmetic."""
    found = (
        [x] if _is_square(x) or (x.op not in ARITHMETIC and x.sort in LINEAR) else _parts(x)
        for x in term.args
        if x.op != "lambda"
    )
    return list(dict.fromkeys(x for parts in found for x in parts))


def _pulled_out(
    atoms: list[Term], is_known: Callable[[Term], bool]
) -> tuple[Callable[[Term], Term], Term]:
    """A monomial as known factors around a unit, which is 1 if all is known."""
    for atom in sorted(atoms, key=lambda x: (x.sort in SCALARS, x.order)):
        rest = [x for x in atoms if x is not atom] + [atom] * (atoms.count(atom) - 1)
        if atom.sort not in SCALARS and is_known(atom):
            around, unit = _pulled_out(rest, is_known)
            return lambda x: around(x) * atom, unit  # noqa: B023
        alone = atom.sort not in SCALARS or all(x.sort in SCALARS for x in rest)
        if atom.op in ("dot", "matmul") and alone and any(map(is_known, atom.args)):
            side = 0 if is_known(atom.args[0]) else 1
            around, unit = _pulled_out([*rest, atom.args[1 - side]], is_known)
            return lambda x: make(atom.op, [atom.args[side], around(x)][:: 1 - 2 * side]), unit  # noqa: B023
    sort = next((x.sort for x in atoms if x.sort not in SCALARS), REAL)
    return lambda x: x, to_term(Polynomial.of(*atoms), sort)
