"""One normal form for the two sides of a line and for the facts, in which all is linear.

Definitions are written out, and means and sums are taken of monomials alone. A sum is shifted and
cut to the range on which its monomial was first met, so that whatever telescopes cancels.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import E, eq, ne, total
from sgaproof.kernel.terms import Term, bind, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions
from sgaproof.papers.tactics.equations import congruent, joined
from sgaproof.papers.tactics.fractions import Factored
from sgaproof.papers.tactics.means import WithMeans
from sgaproof.papers.tactics.rewriting import Rule, offset
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.logic import at, both_sides, conjuncts, follows, reverse
from sgaproof.proof.engine.sum_linearity import expanded
from sgaproof.proof.engine.sums import factors, ranges
from sgaproof.proof.engine.sums.forms import Forms as SumForms
from sgaproof.proof.engine.termwise import in_order
from sgaproof.theories.functions.finite_sums import MeanOf


class Forms(WithMeans):
    """The normal forms in one scope."""

    def _laws(self, atom: Term) -> Iterator[Rule]:
        return self._of_a_sum(atom) if atom.op == "sum" else super()._laws(atom)

    def _of_a_sum(self, summed: Term) -> Iterator[Rule]:
        terms, start, stop = summed.args
        if start.random or stop.random:
            return
        if (count := ranges.few(start, stop)) is not None:
            yield Rule.of(sum_laws.written_out(summed, count))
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
            yield self._in_order(law, start, stop)
        if term.op == "expect" and j not in term.args[1].variables:
            inside = member.total(term.args[0])
            if expanded(inside) and self.simple(inside).op != "sum":  # a factor is free of j
                mean = E(inside, term.args[1])
                yield Rule(mean, lambda: reverse(self._termwise(mean)))
        powers = [t for t in subterms(term) if t.op == "power" and j in t.args[1].variables]
        ahead = offset(stop) > 0 and any(t.args[1].variables & stop.variables for t in powers)
        if ahead and self.scope.attempt(start <= stop - 1, effort=0):
            yield self._moved(summed, start, canonical(stop - 1))  # r**(k - j) is r*r**(k - 1 - j)
        exponentials = any(t.op == "exp" for t in subterms(term)) and not powers
        for lowered in factors.of_powers(member.scope, term, j) if exponentials else ():
            whole = congruent(term, {lowered.statement.args[0]: lowered})
            if not same(*whole.statement.args):
                yield Rule.of(member.summed(whole))
        yield from self._by_the_members(summed, term, j)
        if law := ranges.shift(summed):
            yield self._in_order(law, start, stop)
        yield from self._geometric(summed, term) if powers and on_numbers(term) else ()
        key = terms, *(canonical(end - offset(end)) for end in (start, stop))
        first, last = self._ranges.setdefault(key, (start, stop))
        if start is not first:
            yield self._moved(summed, canonical(start + _sign(first - start)), stop)
        if stop is not last:
            yield self._moved(summed, start, canonical(stop + _sign(last - stop)))

    def _in_order(self, law: Theorem, start: Term, stop: Term) -> Rule:
        """An equation that holds if a range is proper."""
        ordered = partial(in_order, self.scope, start, stop)
        return Rule(law.statement.args[1].args[1], lambda: rules.modus_ponens(law, ordered()))

    def _geometric(self, summed: Term, term: Term) -> Iterator[Rule]:
        """A sum whose terms have a constant ratio, other than 1, telescopes."""
        member, inner = self.member(*summed.args[1:])
        j, following = member.index, at(term, member.index, member.index + 1)
        change = fractions.factored(normal(inner.simple(following) / term - 1))
        if j in change.term.variables or not change.number:
            return
        if all(self.scope.attempt(ne(factor, 0)) for factor in (*change.above, *change.below)):
            F = Factored(1 / change.number, change.below, change.above).term * term
            law = sum_laws.telescoped("eq", summed, bind("lambda", j, F))

            def prove() -> Theorem:
                step = inner.proof(at(F, j, j + 1) - F)
                termwise = joined(step, inner._identity(step.statement.args[1], term))
                return member.by(law, reverse(termwise))

            yield Rule(law.statement.args[1].args[1], prove)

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
        averages = (a for a in self.S._assumptions if isinstance(a, MeanOf))
        laws = (rules.specialize(r.proof, term.args[1]) for a in averages for r in a.assumed)
        for law in laws:
            name, value = law.statement.args
            share = normal(value).split({summed}.__contains__).get((summed,))
            if share and name.op == "call" and same(value, to_term(share) * summed):
                c = fractions.factored(normal(1 / to_term(share))).term
                yield Rule(c * name, partial(self._solved, summed, c, law))

    def _solved(self, summed: Term, c: Term, law: Theorem) -> Theorem:
        scaled = reverse(both_sides(partial(Term.__mul__, c), law))
        return joined(self._identity(summed, scaled.statement.args[0]), scaled)


def _sign(difference: Term) -> int:
    return 1 if offset(difference) > 0 else -1
