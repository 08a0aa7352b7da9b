"""Handelman certificates: a contradiction as a sum of monomials times products of facts.

The weights solve a linear program. Its columns are generated from the goal outwards: a product is
added only if it can cancel a term that is already there.
"""

from collections.abc import Hashable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from flint import fmpq

from sgaproof.search import budget
from sgaproof.search.algebra.context import Context
from sgaproof.search.algebra.facts import Fact, total
from sgaproof.search.algebra.ring import Monomial, Powers, members
from sgaproof.search.solvers.highs import cheapest_combination

# A signed monomial is an integer: its lowest bit is set for a minus, and above it lies a field for
# each exponent. So a product is a sum, but for the sign.
WIDTH = 16
STRICT = "strict"
Column = tuple[int, tuple[int, ...]]  # a signed monomial, and the numbers of some facts


class ProgramSize(NamedTuple):
    rounds: int
    factors: int  # facts in one product
    columns: int


def _fields(variables: int) -> int:
    return sum(2 << WIDTH * x for x in members(variables))


def _packed(m: Monomial) -> int:
    return sum([e << 1 + WIDTH * x for x, e in m.powers], m.coefficient < 0)


def _powers(monomial: int) -> Powers:
    fields = range(monomial.bit_length() // WIDTH + 1)
    return tuple((x, e) for x in fields if (e := monomial >> 1 + WIDTH * x & (1 << WIDTH) - 1))


class _Program:
    def __init__(self, context: Context, seeds: Sequence[Fact]) -> None:
        self.context, every = context, (1 << len(context.ring.atoms)) - 1
        self.guards = _fields(every) << WIDTH - 1  # a borrow from one shows a failed division
        self.unsigned, self.negative = _fields(every & ~context.signed), _fields(context.negative)
        self.may_vanish = _fields(every & ~context.never_zero) * ((1 << WIDTH) - 1)
        useful = (fact for fact in context.facts if fact.relation == "==" or self.says_more(fact))
        self.facts = list(dict.fromkeys([*seeds, *useful]))
        self.products: dict[tuple[int, ...], dict[int, fmpq]] = {}
        self.terms = [(term, i) for i in range(len(self.facts)) for term in self.expanded((i,))]
        self.columns: dict[Column, list[int]] = {}
        self.followed: set[Column] = set()
        self.wanted: dict[int, None] = {}
        self.tried = 0
        for i, fact in enumerate(self.facts):
            for sign in (0, 1) if fact.relation == "==" else (0,):
                self.add((sign, (i,)), follow=i < len(seeds))

    def says_more(self, fact: Fact) -> bool:
        """Whether an inequality adds to the signs of the variables."""
        context = self.context
        monomials = context.ring.monomials(fact.poly)
        return fact.is_inequality and (
            any(context.sign(m) <= 0 for m in monomials)
            or (fact.strict and all(m.variables & ~context.never_zero for m in monomials))
        )

    def is_nonnegative(self, monomial: int) -> bool:
        return not monomial & self.unsigned and not (monomial & (self.negative | 1)).bit_count() & 1

    def expanded(self, facts: tuple[int, ...]) -> dict[int, fmpq]:
        """The signed monomials of a product of facts, and the sizes of their coefficients."""
        if facts not in self.products:
            ring, polys = self.context.ring, [self.facts[i].poly for i in facts]
            p = polys[0] if len(polys) == 1 else prod(polys, start=ring.one)
            self.products[facts] = {_packed(m): abs(m.coefficient) for m in ring.monomials(p)}
        return self.products[facts]

    def add(self, column: Column, follow: bool = True) -> None:
        """With `follow`, the next round looks for ways to cancel the column's terms."""
        if column not in self.followed:
            monomial, facts = column
            size, sign = monomial & ~1, monomial & 1
            terms = self.columns[column] = [term + size ^ sign for term in self.expanded(facts)]
            budget.charge(3 + len(terms))
            if follow:
                self.followed.add(column)
                self.wanted.update(dict.fromkeys([term ^ 1 for term in terms]))

    def supplies(self, monomial: int, factors: int, first: int = 0) -> Iterator[Column]:
        """Columns that have this term."""
        budget.charge(2 + (len(self.terms) - first) // 6)
        guarded, guards = monomial | self.guards | 1, self.guards
        for position in range(first, len(self.terms)):
            term, i = self.terms[position]
            if (guarded - term) & guards != guards:
                continue
            rest = (monomial & ~1) - (term & ~1) | (monomial ^ term) & 1
            if self.facts[i].relation == "==":
                yield from () if first else [(rest, (i,))]
            elif term > 1 or not first:
                if self.is_nonnegative(rest):
                    yield rest, (i,)
                if factors > 1:
                    after = max(position, 1) if term > 1 else position + 1
                    for inner, facts in self.supplies(rest, factors - 1, after):
                        yield inner, tuple(sorted((i, *facts)))

    def usable(self) -> list[Column]:
        """Drop each column with a term that nothing can cancel; add the monomials that can."""
        columns = self.columns
        while True:
            present = set().union(*columns.values())
            stuck = {t for t in present if t ^ 1 not in present and not self.is_nonnegative(t ^ 1)}
            if not stuck:
                monomials = [(t ^ 1, ()) for t in sorted(present) if self.is_nonnegative(t ^ 1)]
                return [*columns, *monomials]
            columns = {c: terms for c, terms in columns.items() if stuck.isdisjoint(terms)}

    def is_strict(self, column: Column) -> bool:
        return not column[0] & self.may_vanish and all(self.facts[i].strict for i in column[1])

    def entries(self, column: Column) -> dict[Hashable, fmpq]:
        monomial, facts = column
        found: dict[Hashable, fmpq] = {
            (monomial >> 1) + (term >> 1): -c if (monomial ^ term) & 1 else c
            for term, c in self.expanded(facts).items()
        }
        return found | {STRICT: fmpq(1)} if self.is_strict(column) else found

    def solve(self) -> Fact | None:
        columns = self.usable()
        if len(columns) == self.tried or not any(map(self.is_strict, columns)):
            return None
        self.tried = len(columns)
        costs = [len(facts) + 0.1 for _, facts in columns]
        if not (weights := cheapest_combination([*map(self.entries, columns)], costs, STRICT)):
            return None
        ring, unit = self.context.ring, weights[min(weights)]
        products, multiples = [], []
        for j, weight in weights.items():
            monomial, numbers = columns[j]
            facts, powers = [self.facts[i] for i in numbers], _powers(monomial)
            share = (-weight if monomial & 1 else weight) / unit
            if facts and facts[0].relation == "==":
                multiples.append((facts[0], ring.power_product(powers) * share))
            else:
                products.append((abs(share), (*self.context.size(powers), *facts)))
        return total(ring.zero, products, multiples)


def by_handelman(context: Context, seeds: Sequence[Fact], size: ProgramSize) -> Fact | None:
    """A contradiction between the seeds, or some of them, and the context."""
    program, served = _Program(context, seeds), 0
    for _ in range(size.rounds):
        wanted, served = list(program.wanted)[served:], len(program.wanted)
        for monomial in wanted:
            needed = size.factors > 1 or not monomial or not program.is_nonnegative(monomial)
            if needed and len(program.followed) < size.columns:
                for column in program.supplies(monomial, size.factors):
                    program.add(column)
        if (contradiction := program.solve()) or len(program.wanted) == served:
            return contradiction
    return None
