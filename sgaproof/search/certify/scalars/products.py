"""A contradiction as a sum of monomials times products of facts, by linear programming.

The columns are found from the goal: only those that can cancel a term already in play.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from flint import fmpq
from sgaproof.search.certify.algebra.context import Context
from sgaproof.search.certify.algebra.proofs import ZERO, Fact, total
from sgaproof.search.certify.algebra.ring import Poly, Powers, members
from sgaproof.search.certify.scalars.linear import cheapest_combination

# A monomial is an integer with a field for each exponent, so that a product is a sum.
WIDTH = 16
STRICT = "strict"


class Reach(NamedTuple):
    rounds: int
    factors: int  # facts in one product
    columns: int


class Column(NamedTuple):
    monomial: int
    sign: int
    facts: tuple[int, ...]


def _spread(variables: int) -> int:
    return sum(1 << WIDTH * x for x in members(variables))


def _powers(monomial: int) -> Powers:
    fields = range(monomial.bit_length() // WIDTH + 1)
    return tuple((x, e) for x in fields if (e := monomial >> WIDTH * x & (1 << WIDTH) - 1))


class _Program:
    def __init__(self, context: Context, seeds: Sequence[Fact]) -> None:
        self.context, ring = context, context.ring
        useful = (f for f in context.facts if f.relation == ZERO or self.says_more(f))
        self.facts = list(dict.fromkeys([*seeds, *useful]))
        self.products: dict[tuple[int, ...], dict[int, fmpq]] = {
            (i,): self.packed(fact.poly) for i, fact in enumerate(self.facts)
        }
        every = (1 << len(ring.atoms)) - 1
        self.guards = _spread(every) << WIDTH - 1
        self.unsigned, self.negative = _spread(every & ~context.signed), _spread(context.negative)
        self.may_vanish = _spread(every & ~context.never_zero) * ((1 << WIDTH) - 1)
        self.terms = [
            (monomial, 1 if c > 0 else -1, i)
            for i in range(len(self.facts))
            for monomial, c in self.products[i,].items()
        ]
        self.columns: dict[Column, dict[Hashable, fmpq]] = {}
        self.tried = 0
        self.followed: set[Column] = set()
        self.wanted: dict[tuple[int, int], None] = {}
        self.add(Column(0, 1, ()))
        for i, seed in enumerate(seeds):
            for sign in (1, -1) if seed.relation == ZERO else (1,):
                self.add(Column(0, sign, (i,)))
        for i, fact in enumerate(self.facts):
            for sign in (1, -1) if fact.relation == ZERO else (1,):
                self.add(Column(0, sign, (i,)), follow=False)

    def says_more(self, fact: Fact) -> bool:
        """Whether an inequality adds to the signs of the variables."""
        context = self.context
        monomials = context.ring.monomials(fact.poly)
        return fact.is_inequality and (
            any(context.sign(m) <= 0 for m in monomials)
            or (fact.strict and all(m.variables & ~context.never_zero for m in monomials))
        )

    def packed(self, p: Poly) -> dict[int, fmpq]:
        monomials = self.context.ring.monomials(p)
        return {sum(e << WIDTH * x for x, e in m.powers): m.coefficient for m in monomials}

    def sign(self, monomial: int) -> int:
        return (
            0 if monomial & self.unsigned else 1 - 2 * ((monomial & self.negative).bit_count() & 1)
        )

    def expanded(self, facts: tuple[int, ...]) -> dict[int, fmpq]:
        if facts not in self.products:
            p = self.context.ring.one
            for i in facts:
                p = p * self.facts[i].poly
            self.products[facts] = self.packed(p)
        return self.products[facts]

    def add(self, column: Column, follow: bool = True) -> None:
        """With `follow`, the next round looks for ways to cancel the column's terms."""
        if column in self.followed:
            return
        if follow:
            self.followed.add(column)
        monomial, sign, facts = column
        entries: dict[Hashable, fmpq] = {}
        for term, c in self.expanded(facts).items():
            entries[monomial + term] = c = c if sign > 0 else -c
            wanted = monomial + term, -1 if c > 0 else 1
            if facts and follow:
                self.wanted.setdefault(wanted)
            if facts and self.sign(wanted[0]) == wanted[1]:
                self.add(Column(*wanted, ()))
        if not monomial & self.may_vanish and all(self.facts[i].strict for i in facts):
            entries[STRICT] = fmpq(1)
        self.columns[column] = entries

    def supplies(self, monomial: int, sign: int, factors: int, first: int = 0) -> Iterator[Column]:
        """Columns with a term of this monomial and sign."""
        if self.sign(monomial) == sign:
            yield Column(monomial, self.sign(monomial), ())
        if not factors:
            return
        guarded = monomial | self.guards
        for position in range(first, len(self.terms)):
            term, term_sign, i = self.terms[position]
            if (guarded - term) & self.guards == self.guards:
                rest = monomial - term
                if self.facts[i].relation == ZERO:
                    if not first:
                        yield Column(rest, sign * term_sign, (i,))
                elif term or not first:
                    after = position + 1 if not term else max(position, 1)
                    for inner in self.supplies(rest, sign * term_sign, factors - 1, after):
                        yield Column(inner.monomial, inner.sign, tuple(sorted((i, *inner.facts))))

    def usable(self) -> list[Column]:
        """Drop each column with a term that no other column can cancel."""
        columns = list(self.columns)
        while True:
            present = {(m, c > 0) for column in columns for m, c in self.columns[column].items()}
            stuck = {m for m, sign in present if (m, not sign) not in present} - {STRICT}
            if not stuck:
                return columns
            columns = [column for column in columns if stuck.isdisjoint(self.columns[column])]

    def solve(self) -> Fact | None:
        columns = self.usable()
        if len(columns) == self.tried:
            return None
        self.tried = len(columns)
        entries = [self.columns[column] for column in columns]
        if not any(STRICT in column for column in entries):
            return None
        costs = [len(column.facts) + 0.1 for column in columns]
        weights = cheapest_combination(entries, costs, STRICT)
        if not weights:
            return None
        ring, unit = self.context.ring, next(iter(weights.values()))
        for j in weights:
            if columns[j].facts == (0,):
                unit = weights[j]
                break
        products, multiples = [], dict[Fact, Poly]()
        for j, weight in weights.items():
            monomial, sign, numbers = columns[j]
            facts = [self.facts[i] for i in numbers]
            if facts and facts[0].relation == ZERO:
                by = ring.power_product(_powers(monomial)) * (sign * weight / unit)
                multiples[facts[0]] = multiples.get(facts[0], ring.zero) + by
            else:
                products.append((weight / unit, (*self.context.size(_powers(monomial)), *facts)))
        return total(ring.zero, products, multiples.items())


def by_products(context: Context, seeds: Sequence[Fact], reach: Reach) -> Fact | None:
    """A contradiction between the seeds, or some of them, and the context."""
    program = _Program(context, seeds)
    served = 0
    for _ in range(reach.rounds):
        wanted = list(program.wanted)[served:]
        served, before = len(program.wanted), len(program.followed)
        for monomial, sign in wanted:
            if len(program.followed) < reach.columns and (
                program.sign(monomial) != sign or not monomial or reach.factors > 1
            ):
                for column in program.supplies(monomial, sign, reach.factors):
                    program.add(column)
        if len(program.followed) == before and served > len(wanted):
            break
        if contradiction := program.solve():
            return contradiction
    return None
