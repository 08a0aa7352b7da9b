"""The linear matrix inequality of the S-procedure, exactly, with the parameters as symbols."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from flint import fmpq, fmpq_mat

from sgaproof.search import budget
from sgaproof.search.algebra.context import Context
from sgaproof.search.algebra.facts import Fact
from sgaproof.search.algebra.projection import outermost_first
from sgaproof.search.algebra.ring import Poly, Ring, members
from sgaproof.search.certify.vectors.gram import vectors_in

Equation: TypeAlias = list[Poly]  # a coefficient for each generator of a family
Block: TypeAlias = list[list[int]]  # a symmetric matrix of positions in a generator


def _weight(ring: Ring, p: Poly, state: int) -> int:
    """The degree in the state, where an inner product counts twice."""
    gram = ring.inner_products
    in_state = ([(x, e) for x, e in m.powers if state >> x & 1] for m in ring.monomials(p))
    return max((sum(e << (gram >> x & 1) for x, e in powers) for powers in in_state), default=0)


def primitive(row: Sequence[Poly], count: int | None = None) -> list[Poly]:
    """A row divided by the common factor of its first `count` entries, and made monic."""
    common = reduce(Poly.gcd, row[:count]) * next(filter(None, row)).leading_coefficient()
    return [c / common for c in row]


def state_of(context: Context, p: Poly, lengths: bool) -> int:
    """Variables in which the goal and the facts are quadratic. The others are parameters."""
    ring = context.ring
    variables = context.variables | ring.variables(p)
    state = variables & (ring.inner_products | (ring.lengths if lengths else 0))
    polys = [p, *(fact.poly for fact in context.facts)]
    polys = [q for q in polys if _weight(ring, q, state) <= 2]
    order = outermost_first(context, variables & ~state & ~ring.lengths)
    degree = {x: max(q.degrees()[x] for q in [*polys, p]) for x in order}
    for x in order:
        wider = state | 1 << x
        if not context.signed >> x & 1 and all(_weight(ring, q, wider) <= 2 for q in polys):
            state = wider
    for x in order:
        monomials = [m for q in polys for m in ring.monomials(q) if m.variables >> x & 1]
        if degree[x] == 1 and not any(m.variables & state for m in monomials):
            sharing = [q for q in polys[1:] if ring.variables(q) >> x & 1]
            state |= any(ring.variables(q) & state for q in sharing) << x
    return state


@dataclass(frozen=True)
class Family:
    """The combinations, over rational functions of the parameters, of some generators.

    A generator lists the goal's multiplier, those of the hypotheses, and then the entries of the
    blocks that these leave. Only the first generator has the goal in it.
    """

    hypotheses: Sequence[Fact]
    blocks: Sequence[Block]
    generators: Sequence[Sequence[Poly]]

    @staticmethod
    def of(context: Context, p: Poly, state: int) -> Family | None:
        """None if the goal is not quadratic in the state."""
        ring = context.ring
        signs = context.sign_facts(state & ~ring.inner_products)
        facts = context.facts + [f for f in signs if ring.key(f.poly) not in context.known]
        facts = [fact for fact in facts if fact.relation != "!="]
        hypotheses = [fact for fact in facts if 1 <= _weight(ring, fact.poly, state) <= 2]
        if _weight(ring, p, state) > 2:
            return None
        vectors = vectors_in(ring, state)
        scalars = [ring.one, *(ring.gens[x] for x in members(state & ~ring.inner_products))]
        gram = [[ring.dot(u, v) for v in vectors] for u in vectors]
        tables = [gram, [[x * y for y in scalars] for x in scalars]]
        count = len(hypotheses) + 1
        blocks = [[[i]] for i, h in enumerate(hypotheses, 1) if h.is_inequality]
        slots: dict[str, int] = {}
        for table in filter(None, tables):
            block = [[slots.setdefault(str(m), count + len(slots)) for m in row] for row in table]
            blocks.append(block)
        diagonal = {str(row[i]) for table in tables for i, row in enumerate(table)}
        generators = []
        for i, q in enumerate([p, *(-h.poly for h in hypotheses)]):
            generator = [ring.one if j == i else ring.zero for j in range(count + len(slots))]
            for m in ring.monomials(q):
                name = str(ring.power_product(xe for xe in m.powers if state >> xe[0] & 1))
                rest = ring.power_product(xe for xe in m.powers if not state >> xe[0] & 1)
                generator[slots[name]] += rest * m.coefficient / (1 if name in diagonal else 2)
            generators.append(generator)
        return Family(hypotheses, blocks, generators)

    @property
    def multipliers(self) -> Sequence[Poly]:
        """Those of the first generator: the answer, once it is the only one."""
        return self.generators[0][: len(self.hypotheses) + 1]

    def entry(self, slot: int) -> Equation:
        return [generator[slot] for generator in self.generators]

    def times(self, row: Sequence[int], vector: Sequence[Poly]) -> Equation:
        """A row of a block times a vector."""
        pairs = list(zip(row, vector, strict=True))
        return [reduce(Poly.__add__, (g[slot] * c for slot, c in pairs)) for g in self.generators]

    def subject_to(self, equation: Equation) -> Family | None:
        """The combinations that meet an equation and have the goal in them, if there are any."""
        pivots = [j for j, c in enumerate(equation) if j and c]
        if not pivots:
            return None if equation[0] else self
        j = min(pivots, key=lambda j: (equation[j].total_degree(), len(equation[j])))
        generators = []
        for i, generator in enumerate(self.generators):
            if i != j and equation[i]:
                pairs = zip(generator, self.generators[j], strict=True)
                mixed = [equation[j] * a - equation[i] * b for a, b in pairs]
                budget.charge(5 * len(mixed) + sum(map(len, mixed)))
                generators.append(primitive(mixed, len(self.hypotheses) + 1))
            elif i != j:
                generators.append(list(generator))
        return Family(self.hypotheses, self.blocks, generators)

    def trimmed(self) -> Family | None:
        """Drop each row with a zero on the diagonal, which forces the whole row to be zero."""
        for b, block in enumerate(self.blocks):
            for i, row in enumerate(block):
                if not any(self.entry(row[i])):
                    family: Family | None = self
                    for slot in row:
                        family = family and family.subject_to(family.entry(slot))
                    smaller = [r[:i] + r[i + 1 :] for r in block if r is not row]
                    blocks = list(filter(None, [*self.blocks[:b], smaller, *self.blocks[b + 1 :]]))
                    return family and Family(self.hypotheses, blocks, family.generators).trimmed()
        return Family(self.hypotheses, list(map(self._independent, self.blocks)), self.generators)

    def _independent(self, block: Block) -> Block:
        """Without the directions that every member annihilates, as seen at an arbitrary point."""
        if len(block) == 1:
            return block
        count = self.generators[0][0].context().nvars()
        point = [fmpq(1009 + 7919 * x * x % 997, 211) for x in range(count)]
        rows = [[g[slot](*point) for slot in row] for g in self.generators for row in block]
        echelon, rank = fmpq_mat(rows).rref()
        kept = [next(j for j, c in enumerate(row) if c) for row in echelon.tolist()[:rank]]
        return [[block[i][j] for j in kept] for i in kept]

    def entries(self) -> Iterator[Equation]:
        """The equations that drop a hypothesis, cancel a cross term, or cancel a square."""
        yield from (self.entry(i + 1) for i in range(len(self.hypotheses)))
        for block in self.blocks:
            yield from (self.entry(slot) for i, row in enumerate(block) for slot in row[:i])
        for block in self.blocks:
            yield from (self.entry(row[i]) for i, row in enumerate(block))

    def minors(self, ring: Ring, most_terms: int) -> Iterator[Equation]:
        """The linear factors of the minors that elimination meets, and of their derivatives.

        A minor that is quadratic in a multiplier is largest where its derivative vanishes.
        """
        first = len(ring.gens)
        wide = ring.context.append_gens(*(f"t{j}" for j in range(len(self.generators))))
        unknowns = range(first, first + len(self.generators))

        def form(slot: int) -> Poly:
            parts = zip(self.entry(slot), wide.gens()[first:], strict=True)
            return sum((c.project_to_context(wide) * t for c, t in parts), wide.constant(0))

        def linear_factors(minor: Poly) -> Iterator[Equation]:
            budget.charge(20 * len(minor))
            for factor, _ in minor.factor()[1] if minor and len(minor) <= most_terms else []:
                if sum(factor.monomial(0)[first:]) == 1:
                    yield [factor.derivative(t).project_to_context(ring.context) for t in unknowns]

        def unknowns_in(p: Poly) -> int:
            return sum(p.degrees()[t] > 0 for t in unknowns[1:])

        for block in self.blocks:
            matrix, previous = [[form(slot) for slot in row] for row in block], wide.constant(1)
            while len(matrix) > 1 and max(len(c) for row in matrix for c in row) <= most_terms / 4:
                diagonal = {i: row[i] for i, row in enumerate(matrix) if row[i]}
                if not diagonal:
                    break
                k = min(diagonal, key=lambda i: (unknowns_in(diagonal[i]), len(diagonal[i])))
                pivot, rest = matrix[k], [i for i in range(len(matrix)) if i != k]
                matrix = [
                    [(pivot[k] * matrix[i][j] - pivot[i] * pivot[j]) / previous for j in rest]
                    for i in rest
                ]
                previous = pivot[k]
                for i, row in enumerate(matrix):
                    for minor in row[: i + 1]:
                        yield from linear_factors(minor)
                    for t in unknowns[1:]:
                        if row[i].degrees()[t] > 1:
                            factors = {f.degrees()[t]: f for f, _ in row[i].factor()[1][::-1]}
                            yield from linear_factors(factors[max(factors)].derivative(t))
