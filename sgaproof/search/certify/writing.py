"""From a derivation of 0 > 0 to a certificate."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.terms import Term, make
from sgaproof.search.certify.proofs import NONZERO, ZERO, Fact, Identity, Product, formula
from sgaproof.search.certify.ring import Poly, Ring, fraction


class Sum(NamedTuple):
    """Products and multiples that add up to zero, and what the kernel must know to see it."""

    products: list[Product]
    multiples: list[tuple[Fact, Poly]]
    needs: list[Fact]


def write(ring: Ring, contradiction: Fact) -> Certificate:
    return _Writer(ring).refutation(contradiction, set())


class _Writer:
    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.sums: dict[Fact, Sum] = {}
        self.assumptions: set[Fact] = set()
        self.rests_on: dict[Fact, frozenset[Fact]] = {}

    def refutation(self, contradiction: Fact, established: set[Fact]) -> Certificate:
        lemmas: list[tuple[Term, Certificate]] = []
        for need in self.sum(contradiction).needs:
            self.establish(need, established, lemmas)
        return self.certificate(self.sum(contradiction), lemmas)

    def establish(
        self, fact: Fact, established: set[Fact], lemmas: list[tuple[Term, Certificate]]
    ) -> None:
        if fact in established:
            return
        if fact.refutes is not None:
            self.assumptions.add(fact.refutes)
            for shared in self.free_of_assumptions(fact.uses[0], established, set()):
                self.establish(shared, established, lemmas)
            proof = self.refutation(fact.uses[0], established | {fact.refutes})
            lemmas.append((formula(self.ring, fact), proof))
        else:
            for need in self.needs(fact):
                self.establish(need, established, lemmas)
            if fact.identity or fact.square:
                lemmas.append((formula(self.ring, fact), self.certificate(self.sum(fact), [])))
        established.add(fact)

    def free_of_assumptions(
        self, fact: Fact, established: set[Fact], seen: set[Fact]
    ) -> Iterator[Fact]:
        """What a case needs that does not rest on it: proved outside, it serves later cases."""
        if fact.refutes is not None:
            self.assumptions.add(fact.refutes)
        for need in self.needs(fact):
            if need not in seen and need not in established:
                seen.add(need)
                if need.poly and self.open_assumptions(need) <= established:
                    yield need
                else:
                    yield from self.free_of_assumptions(need, established, seen)

    def open_assumptions(self, fact: Fact) -> frozenset[Fact]:
        if fact not in self.rests_on:
            if fact.refutes is not None:
                self.assumptions.add(fact.refutes)
            own = frozenset([fact] if fact in self.assumptions else [])
            inherited = own.union(*map(self.open_assumptions, self.needs(fact)))
            self.rests_on[fact] = inherited - {fact.refutes}
        return self.rests_on[fact]

    def needs(self, fact: Fact) -> list[Fact]:
        return self.sum(fact).needs if fact.identity or fact.square else list(fact.uses)

    def sum(self, fact: Fact) -> Sum:
        if fact not in self.sums:
            self.sums[fact] = self.flattened(*self.against_negation(fact))
        return self.sums[fact]

    def against_negation(self, fact: Fact) -> tuple[list[Product], list[tuple[Fact, Poly]]]:
        """A contradiction from the fact's identity and its negation."""
        identity = fact.identity or Identity((), ((1, (fact,)),), ())
        products, multiples = list(identity.products), list(identity.multiples)
        if fact.strict and not fact.poly:
            match products:  # where two facts clash, one of them need not be a lemma
                case [(1, (other,)), (1, (Fact(identity=Identity() as inner),))] if not multiples:
                    return [(1, (*inner.scale, other)), *inner.products], list(inner.multiples)
            return products, multiples
        relation = NONZERO if fact.relation == ZERO else "le" if fact.strict else "lt"
        denial = make(relation, formula(self.ring, fact).args[::-1])
        if fact.relation == ZERO:
            negation = Fact(fact.poly**2, NONZERO, formula=denial)
            multiples = [(equation, -by * fact.poly) for equation, by in multiples]
        else:
            negation = Fact(-fact.poly, relation, formula=denial)
        return [(1, (*identity.scale, negation)), *products], multiples

    def flattened(self, products: list[Product], multiples: list[tuple[Fact, Poly]]) -> Sum:
        """Write out each factor that is a mere product, and drop what the kernel does unasked."""
        flat = Sum([], [], [])
        for coefficient, factors in products:
            waiting, kept, number = list(reversed(factors)), [], fmpq(coefficient)
            while waiting:
                factor = waiting.pop()
                match factor.identity:
                    case Identity((), [(c, inner)], rest) if all(e.silent for e, _ in rest):
                        number *= c
                        waiting.extend(reversed(inner))
                        flat.needs.extend(equation for equation, _ in rest)
                    case _:
                        kept.append(factor)
                        flat.needs.extend(factor.uses if factor.square else [factor])
            flat.products.append((number, tuple(kept)))
        for equation, by in multiples:
            if by:
                flat.needs.append(equation)
                if not equation.silent:
                    flat.multiples.append((equation, by))
        return flat

    def certificate(self, zero: Sum, lemmas: list[tuple[Term, Certificate]]) -> Certificate:
        ring = self.ring
        summands = tuple(
            Summand(
                fraction(fmpq(c)),
                tuple(f.square(ring) if f.square else formula(ring, f) for f in factors),
            )
            for c, factors in zero.products
        )
        multiples = tuple(
            Multiple(
                formula(ring, e), ring.term(by) if e.along is None else ring.term(by) * e.along
            )
            for e, by in zero.multiples
        )
        return Certificate(tuple(lemmas), summands, multiples)
