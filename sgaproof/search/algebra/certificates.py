"""Turn a derivation of 0 > 0 into a short certificate, by merging steps that are used once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod

from flint import fmpq

from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.terms import Term, make
from sgaproof.search.algebra.facts import OPERATION, OPPOSITE, Fact, Identity, Product
from sgaproof.search.algebra.ring import Poly, Ring
from sgaproof.semantics.algebraic import fraction

Lemmas = list[tuple[Term, Certificate]]
NOTHING = Identity((), (), ())
MAX_SUMMANDS, MAX_FACTORS = 8, 5  # beyond these, a step stays a lemma of its own


@dataclass
class Sum:
    """Products and multiples that add up to zero, and what the kernel must know to see it."""

    products: list[Product] = field(default_factory=list)
    multiples: dict[Fact, Poly] = field(default_factory=dict)
    needs: list[Fact] = field(default_factory=list)

    def add_multiple(self, equation: Fact, by: Poly) -> None:
        """Write out an equation that is a mere combination, and drop one that the kernel knows."""
        if equation.implicit:
            self.needs.append(equation)
        elif equation.identity and not equation.identity.scale:
            for inner, times in equation.identity.multiples:
                self.add_multiple(inner, by * times)
        else:
            self.multiples[equation] = self.multiples.get(equation, 0) + by

    def add_product(self, coefficient: fmpq | int, factors: tuple[Fact, ...]) -> None:
        """Write out each factor that is a mere product."""
        if any(f.identity == NOTHING for f in factors):
            return
        waiting, kept = list(reversed(factors)), []
        while waiting:
            factor = waiting.pop()
            match factor.identity:
                case Identity((), [(c, inner)], rest) if all(e.implicit for e, _ in rest):
                    coefficient *= c
                    waiting.extend(reversed(inner))
                    self.needs.extend(equation for equation, _ in rest)
                case _:
                    kept.append(factor)
        self.products.append((coefficient, tuple(kept)))

    def substituted(self, position: int, fact: Fact, identity: Identity) -> Sum:
        """With a fact's identity in place of the fact, a factor of one product."""
        result = Sum(needs=list(self.needs))
        for i, (c, factors) in enumerate(self.products):
            if i != position:
                result.add_product(c, (*identity.scale, *factors))
                continue
            others = tuple(factor for factor in factors if factor is not fact)
            for d, inner in identity.products:
                result.add_product(c * d, (*others, *inner))
            for equation, by in identity.multiples:
                result.add_multiple(equation, prod((f.poly for f in others), start=c * by))
        for equation, by in self.multiples.items():
            result.add_multiple(equation, prod((f.poly for f in identity.scale), start=by))
        return result


def write(ring: Ring, contradiction: Fact) -> Certificate:
    return _Writer(ring, contradiction).refutation(contradiction, set())


def _sources(fact: Fact) -> list[Fact]:
    identity = fact.identity or NOTHING
    factors = (factor for _, factors in identity.products for factor in factors)
    return [*fact.uses, *identity.scale, *factors, *(e for e, _ in identity.multiples)]


class _Writer:
    def __init__(self, ring: Ring, contradiction: Fact) -> None:
        self.ring = ring
        self.sums: dict[Fact, Sum] = {}
        self.rests_on: dict[Fact, frozenset[Fact]] = {}
        self.mentions = Counter([contradiction])
        waiting = [contradiction]
        while waiting:
            sources = _sources(waiting.pop())
            waiting += [fact for fact in dict.fromkeys(sources) if fact not in self.mentions]
            self.mentions.update(sources)
        self.assumptions = {fact.refutes for fact in self.mentions}

    def refutation(self, contradiction: Fact, established: set[Fact]) -> Certificate:
        lemmas: Lemmas = []
        for need in self.sum(contradiction).needs:
            self.establish(need, established, lemmas)
        return self.certificate(self.sum(contradiction), lemmas)

    def establish(self, fact: Fact, established: set[Fact], lemmas: Lemmas) -> None:
        if fact in established:
            return
        if fact.refutes is not None:
            for need in self.shared(fact.uses[0], established, set()):
                self.establish(need, established, lemmas)
            proof: Certificate | None = self.refutation(fact.uses[0], established | {fact.refutes})
        else:
            for need in self.needs(fact):
                self.establish(need, established, lemmas)
            proof = self.certificate(self.sum(fact), []) if fact.identity or fact.square else None
        if proof and all(fact.as_formula(self.ring) is not lemma for lemma, _ in lemmas):
            lemmas.append((fact.as_formula(self.ring), proof))
        established.add(fact)

    def shared(self, fact: Fact, established: set[Fact], seen: set[Fact]) -> Iterator[Fact]:
        """What a case needs that does not rest on it: proved outside, it serves later cases."""
        for need in self.needs(fact):
            if need not in seen and need not in established:
                seen.add(need)
                if need.poly and self.open_assumptions(need) <= established:
                    yield need
                else:
                    yield from self.shared(need, established, seen)

    def open_assumptions(self, fact: Fact) -> frozenset[Fact]:
        if fact not in self.rests_on:
            own = frozenset([fact] if fact in self.assumptions else [])
            inherited = own.union(*map(self.open_assumptions, self.needs(fact)))
            self.rests_on[fact] = inherited - {fact.refutes}
        return self.rests_on[fact]

    def needs(self, fact: Fact) -> list[Fact]:
        return self.sum(fact).needs if fact.identity or fact.square else list(fact.uses)

    def sum(self, fact: Fact) -> Sum:
        if fact not in self.sums:
            zero = self.against_negation(fact)
            while shorter := next(self.merged_steps(zero), None):
                zero = shorter
            zero.multiples = {equation: by for equation, by in zero.multiples.items() if by}
            for factor in (factor for _, factors in zero.products for factor in factors):
                zero.needs += factor.uses if factor.square else [factor]
            zero.needs += zero.multiples
            self.sums[fact] = zero
        return self.sums[fact]

    def against_negation(self, fact: Fact) -> Sum:
        """A contradiction from the fact's identity and its negation."""
        identity, zero = fact.identity or Identity((), ((1, (fact,)),), ()), Sum()
        if fact.poly or not fact.strict:
            relation = OPPOSITE[fact.relation]
            denial = make(OPERATION[relation], fact.as_formula(self.ring).args[::-1])
            p = fact.poly**2 if relation == "!=" else -fact.poly
            negation = Fact(p, ">" if relation == "!=" else relation, formula=denial)
            zero.add_product(1, (*identity.scale, negation))
        for product in identity.products:
            zero.add_product(*product)
        for equation, by in identity.multiples:
            zero.add_multiple(equation, -by * fact.poly if fact.relation == "==" else by)
        return zero

    def merged_steps(self, zero: Sum) -> Iterator[Sum]:
        """The sum with one step written into it that serves nowhere else, if it stays short."""
        factors = Counter(factor for _, factors in zero.products for factor in factors)
        for position, (_, own) in enumerate(zero.products):
            for fact in own:
                steps, once = fact.identity, self.mentions[fact] == factors[fact] == 1
                if steps and once and len(steps.products) < MAX_SUMMANDS:
                    merged = zero.substituted(position, fact, steps)
                    longest = max((len(factors) for _, factors in merged.products), default=0)
                    if len(merged.products) <= MAX_SUMMANDS and longest <= MAX_FACTORS:
                        yield merged

    def certificate(self, zero: Sum, lemmas: Lemmas) -> Certificate:
        ring, summands, multiples = self.ring, [], []
        for c, factors in zero.products:
            terms = tuple(f.square(ring) if f.square else f.as_formula(ring) for f in factors)
            summands.append(Summand(fraction(fmpq(c)), terms))
        for equation, by in zero.multiples.items():
            term = ring.term(by) if equation.along is None else ring.term(by) * equation.along
            multiples.append(Multiple(equation.as_formula(ring), term))
        return Certificate(tuple(lemmas), tuple(summands), tuple(multiples))
