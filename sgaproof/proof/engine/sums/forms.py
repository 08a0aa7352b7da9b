"""The normal form of the sums in a formula: combinations of sums of monomials.

At an arbitrary member of its range, a sum's term is unfolded and put in normal form itself. Then
`linearity` multiplies it out. So equal sums become the same atom to a certificate.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, gap, same
from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import eq, function, maximum, minimum
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import gathering, logic, sum_laws
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integers import gaps
from sgaproof.proof.engine.logic import at, follows, rewrite, rewrite_goal, transitive
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sum_linearity import expanded
from sgaproof.proof.engine.sums import factors
from sgaproof.proof.engine.sums.ranges import few
from sgaproof.proof.engine.termwise import Member, in_order
from sgaproof.proof.errors import trying

Fold = Callable[[Theorem], Theorem]


class Forms:
    """Puts sums in normal form, in one scope and with some results at hand.

    Beneath a sum there is a `parent`, which knows all that is free of the `index`.
    """

    def __init__(
        self, S: Scope, using: Facts, *terms: Term, parent: tuple[Forms, Member] | None = None
    ) -> None:
        self.S, self.using, self.terms, self.parent = S, using, terms, parent
        self._members: dict[tuple[Term, Term], tuple[Member, Forms]] = {}
        self._laws: dict[Term, Theorem | None] = {}
        self._valued: dict[Term, Theorem | None] = {}

    def member(self, summed: Term) -> tuple[Member, Forms]:
        """An arbitrary member of a sum's range, and the forms there."""
        start, stop = key = canonical(summed.args[1]), canonical(summed.args[2])
        if key not in self._members:
            member = Member(self.S, start, stop, self.using, *self.terms)
            inner = Forms(member.scope, member.using, *self.terms, parent=(self, member))
            self._members[key] = member, inner
        return self._members[key]

    def goal(self, goal: Term) -> tuple[Term, Fold]:
        """A goal in normal form, and the way back from a proof of that."""
        ways: list[Fold] = []
        for stage in self._stages():
            goal, back = rewrite_goal(goal, list(stage(goal)))
            ways.append(back)
        return goal, lambda theorem: reduce(lambda t, back: back(t), reversed(ways), theorem)

    def fact(self, fact: Theorem) -> Theorem:
        """A fact in normal form."""
        for stage in self._stages():
            fact = rewrite(fact, list(stage(fact.statement)))
        return fact

    def term(self, term: Term) -> Theorem:
        """That a term equals its normal form."""
        left = fresh(REAL if term.sort in SCALARS else term.sort, True)
        law = self.fact(supposed := rules.assume(eq(left, term)))
        itself = follows(eq(term, term))
        return itself if law is supposed else rules.cut(rules.substitute(law, left, term), itself)

    def continued(self, equation: Theorem) -> Theorem:
        """An equation, with its right side in normal form."""
        law = self.term(equation.statement.args[1])
        return equation if len({*law.statement.args}) == 1 else transitive(equation, law)

    def _stages(self) -> list[Callable[[Term], Iterator[Theorem]]]:
        inside = [self._unfoldings, self._decided, self._powers]
        return [*inside, self._sums, self._values, self._arguments]

    def _unfoldings(self, formula: Term) -> Iterator[Theorem]:
        yield from gathering.unfold(self.S, formula, self.using)[2]
        if self.parent:  # a sequence with a formula, such as a step-size, is written out
            own = [call for call in calls(formula) if self.parent[1].index in call.variables]
            for law in self.S.about(own, ["eq"]):
                name, value = law.statement.args
                if name.op == "call" and not any(t.op == "call" for t in subterms(value)):
                    yield law

    def _powers(self, formula: Term) -> Iterator[Theorem]:
        if self.parent:
            yield from factors.of_powers(self.S, formula, self.parent[1].index)

    def _decided(self, formula: Term) -> Iterator[Theorem]:
        """The value of each `if`, max or min on integers whose case is plain."""
        for choice, condition in reversed(list(choices(formula))):
            if shown := _decision(self.S, condition):
                value = choice.args[-2:][shown.statement is not condition]
                same_value = eq(choice, value)
                yield (
                    follows(same_value, shown)
                    if choice.op == "if"
                    else by_certificate(same_value, [shown])
                )
            elif choice.op != "if" and (shown := self.S.attempt(_other_way(condition), effort=0)):
                yield by_certificate(eq(choice, choice.args[1]), [shown])

    def _sums(self, formula: Term) -> Iterator[Theorem]:
        for summed in sorted(_outermost(formula), key=lambda s: -s.depth):
            if law := self.law(summed):
                yield law

    def _values(self, formula: Term) -> Iterator[Theorem]:
        """What the theories make of each sum, and of each mean that has one."""
        for term in (t for t in subterms(formula) if self.S.rules and t.op in ("sum", "expect")):
            if term not in self._valued and not term.loose and sums_in(term):
                self._valued[term] = None
                laws = (rule.value(self.S, term, self.using) for rule in self.S.rules)
                self._valued[term] = (law := next(filter(None, laws), None)) and self.continued(law)
            yield from filter(None, [self._valued.get(term)])

    def _arguments(self, formula: Term) -> Iterator[Theorem]:
        """An average of constants leaves n/n, which a certificate cannot cancel beneath a call."""
        for call in reversed([t for t in subterms(formula) if t.op == "call" and not t.loose]):
            if call.args[1].sort == VECTOR and (law := factors.cancelled(self.S, call.args[1])):
                yield law

    def law(self, summed: Term) -> Theorem | None:
        """That a sum equals its normal form, or None if it is in that form."""
        if self.parent and self.parent[1].index not in summed.variables:
            return self.parent[0].law(summed)
        if summed not in self._laws:
            self._laws[summed] = None
            with trying("multiply out {}", summed):
                law = self._law(summed)
                law = rules.restate(eq(summed, law.statement.args[1]), law)
                self._laws[summed] = None if same(*law.statement.args) else law
        return self._laws[summed]

    def _law(self, summed: Term) -> Theorem:
        if self.parent and (count := few(*summed.args[1:])) is not None:
            return self.continued(sum_laws.written_out(summed, count))
        ordered = in_order(self.S, *summed.args[1:])
        member, inner = self.member(summed)
        termwise = inner.term(member.term(summed))
        if lowest := factors.cancelled(member.scope, termwise.statement.args[1], member.index):
            termwise = transitive(termwise, lowest)
        before, term = termwise.statement.args
        if not same(before, term):
            law, summed = member.summed(termwise), member.total(term)
        else:
            law = follows(eq(summed, summed))
        if collapsed := self._collapsed(member, canonical(term)) or self._split(member, term):
            return transitive(law, self.continued(collapsed))
        if linear := expanded(summed):
            return transitive(law, rules.modus_ponens(linear, ordered))
        return law

    def _collapsed(self, member: Member, term: Term) -> Theorem | None:
        """A sum of terms with `if(j == p, a, b)`: that with b, and a correction at p."""
        j = member.index
        for choice in (t for t in subterms(term) if t.op == "if" and not t.loose):
            condition = choice.args[0]
            if condition.op in ("eq", "ne") and (place := solved(condition, j)) is not None:
                usual = choice.args[2 if condition.op == "eq" else 1]
                other = logic.replace(term, {choice: usual})
                try:
                    agree = _agree(eq(j, place), term, choice, usual)
                    law = sum_laws.apart_from(place, member.total(term), member.total(other))
                except (InputError, Rejected):  # a random place does not reach beneath a mean
                    continue
                return member.by(law, agree)
        return None

    def _split(self, member: Member, term: Term) -> Theorem | None:
        """A sum of terms with `if(j < p, a, b)`, as two sums in which that is decided."""
        j, start, stop = member.index, member.start, member.stop
        conditions = (t.args[0] for t in subterms(term) if t.op == "if" and not t.loose)
        for bound in (t for t in subterms(*conditions) if t.op in ("le", "lt") and not t.random):
            if (place := solved(bound, j)) is None or _decision(member.scope, bound):
                continue
            upper = j not in canonical(gap(bound) + j).variables
            place = canonical(place + 1) if upper == (bound.op == "le") else place
            place = place if self.S.attempt(place <= stop) else minimum(place, stop)
            place = place if self.S.attempt(start <= place) else maximum(start, place)
            parts = (Member(self.S, *ends, (), term) for ends in ((start, place), (place, stop)))
            if all(_decision(part.scope, at(bound, j, part.index)) for part in parts):
                return self.S.detach(sum_laws.split(member.total(term), place), effort=1)
        return None


def _agree(exception: Term, term: Term, choice: Term, usual: Term) -> Theorem:
    """But for an exception, a term stays as it is with the usual value for a choice in it."""
    other = logic.replace(term, {choice: usual})
    if exception.random:
        outcome = function(choice.sort, lambda value: logic.replace(term, {choice: value}))
        law = axioms.congruence(outcome, choice, usual)
    else:
        value = follows(eq(choice, usual), rules.assume(~exception))
        law = rules.discharge(
            logic.both_sides(lambda x: logic.replace(term, {choice: x}), value), ~exception
        )
    return follows(exception | eq(term, other), law)


def solved(comparison: Term, j: Term) -> Term | None:
    """The integer j at which the two sides of a comparison are equal, if it occurs plainly."""
    if comparison.args[0].sort in SCALARS:
        for place in (canonical(j + gap(comparison)), canonical(j - gap(comparison))):
            if j not in place.variables and place.sort == INT:
                return place
    return None


def choices(formula: Term) -> Iterator[tuple[Term, Term]]:
    """Each `if` on integers, and each max or min of two, with the condition for its first value."""
    for term in (t for t in subterms(formula) if not t.loose):
        if term.op == "if" and _on_integers(term.args[0]):
            yield term, term.args[0]
        elif term.op in ("max", "min") and term.sort == INT and len(term.args) == 2:
            first, second = term.args
            yield term, second <= first if term.op == "max" else first <= second


def _other_way(bound: Term) -> Term:
    return bound.with_args(reversed(bound.args))


def _decision(S: Scope, condition: Term) -> Theorem | None:
    """A condition or its negation, if either is plain."""
    cases = (condition, ~condition)
    shown = (S.attempt(case, gaps(S, case, []), effort=0) for case in cases)
    return next((rules.restate(case, t) for case, t in zip(cases, shown, strict=True) if t), None)


def _on_integers(condition: Term) -> bool:
    if condition.op in ("and", "or", "not"):
        return all(map(_on_integers, condition.args))
    return all(side.sort == INT for side in condition.args)


def _outermost(term: Term) -> list[Term]:
    """The sums in a term that lie beneath no other."""
    found: dict[Term, Term] = {}
    logic.replace(
        term, lambda t: found.setdefault(t, t) if t.op == "sum" else None if sums_in(t) else t
    )
    return list(found)
