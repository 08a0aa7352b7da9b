"""Whether a polynomial is zero once the values of its bases are put in. FLINT multiplies."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import lcm
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

# Each generator, by its number, with its exponent. g**c means exp(c log g), for one fixed log g.
Monomial: TypeAlias = frozenset[tuple[int, Any]]
Polynomial: TypeAlias = dict[Monomial, fmpq]

UNIT = 0  # the generator j
_SPEEDUP = 50  # of FLINT over Python, in a product of two terms


class Elimination:
    """Each generator is a power of a variable of the ring, so that all exponents are whole.

    The value of a base holds only earlier generators. `spend` is told of the work.
    """

    def __init__(
        self, p: Polynomial, values: Mapping[int, Polynomial], spend: Callable[[float], None]
    ) -> None:
        self.p, self.values, self.spend = p, values, spend
        self.roots = {UNIT: 1}
        for g, e in (power for q in (p, *values.values()) for monomial in q for power in monomial):
            self.roots[g] = lcm(self.roots.get(g, 1), int(e.denominator))
        self.places = {g: place for place, g in enumerate(self.roots)}
        self.ring = fmpq_mpoly_ctx.get(("t", len(self.places)), "lex")
        self.unit = self.ring.gen(0) ** 2 + 1
        self.fractions: dict[int, tuple[fmpq_mpoly, fmpq_mpoly]] = {}
        self.zeros: dict[int, bool] = {}  # whether a base is itself zero

    def vanishes(self) -> bool:
        """Terms that differ in a generator that no base holds cannot cancel, and go apart."""
        held = {g for value in self.values.values() for monomial in value for g, _ in monomial}
        held |= {UNIT, *self.values}
        groups = defaultdict[Monomial, Polynomial](dict)
        for monomial, c in self.p.items():
            groups[frozenset((g, e) for g, e in monomial if g not in held)][monomial] = c
        return all(self.is_zero(self.fraction(group)[0]) for group in groups.values())

    def fraction(self, p: Polynomial) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """A polynomial over a monomial, both without negative exponents."""
        self.spend(len(p))
        below = [0] * len(self.places)
        for g, e in (power for monomial in p for power in monomial if power[1] < 0):
            below[self.places[g]] = max(below[self.places[g]], int(-e * self.roots[g]))
        terms = {}
        for monomial, c in p.items():
            exponents = below.copy()
            for g, e in monomial:
                exponents[self.places[g]] += int(e * self.roots[g])
            terms[tuple(exponents)] = c
        return self.ring.from_dict(terms), self.ring.from_dict({tuple(below): 1})

    def is_zero(self, p: fmpq_mpoly) -> bool:
        degrees = p.degrees()
        base = max((g for g in self.values if degrees[self.places[g]] > 0), default=None)
        if base is None:
            return p.is_zero()
        if base not in self.fractions:
            self.fractions[base] = self.fraction(self.values[base])
        # The terms whose exponents of the base differ by integers make a polynomial in it.
        groups = defaultdict[int, dict[int, fmpq_mpoly]](dict)
        powers = self.by_powers(p, self.places[base])
        for n, coefficient in powers.items():
            groups[n % self.roots[base]][n // self.roots[base]] = coefficient
        above, below = self.fractions[base]
        if all(self.is_zero(self.horner(group, above, below)) for group in groups.values()):
            return True
        if base not in self.zeros:
            self.zeros[base] = self.is_zero(above)
        return self.zeros[base] and (0 not in powers or self.is_zero(powers[0]))

    def by_powers(self, p: fmpq_mpoly, place: int) -> dict[int, fmpq_mpoly]:
        """The coefficient of each power of one variable."""
        t, powers, n = self.ring.gen(place), {}, 0
        while not p.is_zero():
            self.spend(len(p) / _SPEEDUP)
            lowest = int(p.term_content().degrees()[place])
            n, (rest, coefficient) = n + lowest, divmod(p / t**lowest, t)
            powers[n], p, n = coefficient, rest, n + 1
        return powers

    def horner(self, group: dict[int, fmpq_mpoly], above: fmpq_mpoly, below: fmpq_mpoly) -> Any:
        """A polynomial at above/below, without its denominator and its lowest power of that."""
        total = group[top := max(group)]
        for n in range(top - 1, min(group) - 1, -1):
            self.spend(len(total) * len(above) / _SPEEDUP)
            total = total * above % self.unit + group.get(n, 0) * below ** (top - n)
        return total
