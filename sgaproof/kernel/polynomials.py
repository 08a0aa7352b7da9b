"""Polynomials with rational coefficients, whose variables are terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias

from flint import fmpq

from sgaproof.errors import LimitError
from sgaproof.kernel.terms import Term

MAX_PRODUCTS = 4_000_000  # pairs of monomials in one multiplication
MAX_BITS = 100_000  # of a coefficient
MAX_DEGREE = 2_000

# Atoms with repeats, ordered by identity.
Monomial: TypeAlias = tuple[Term, ...]


class Polynomial:
    """Never changed once built. No coefficient is zero."""

    __slots__ = ("coefficients",)

    def __init__(self, summands: Iterable[tuple[Monomial, fmpq]] = ()) -> None:
        sums: dict[Monomial, fmpq] = {}
        for monomial, c in summands:
            sums[monomial] = sums[monomial] + c if monomial in sums else c
        self.coefficients = {monomial: c for monomial, c in sums.items() if c}

    @staticmethod
    def of(*atoms: Term, times: fmpq | int = 1) -> Polynomial:
        return Polynomial([(tuple(sorted(atoms, key=id)), fmpq(times))])

    @staticmethod
    def sum(polynomials: Iterable[Polynomial]) -> Polynomial:
        return Polynomial(item for p in polynomials for item in p.coefficients.items())

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial.sum([self, other])

    def __neg__(self) -> Polynomial:
        return Polynomial((monomial, -c) for monomial, c in self.coefficients.items())

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        if len(self.coefficients) * len(other.coefficients) > MAX_PRODUCTS:
            raise LimitError(f"an expansion is past the limit of {MAX_PRODUCTS:,} products")
        return Polynomial(
            (tuple(sorted(m + n, key=id)), c * d)
            for m, c in self.coefficients.items()
            for n, d in other.coefficients.items()
        )

    def __pow__(self, exponent: int) -> Polynomial:
        for monomial, c in self.coefficients.items():
            if len(monomial) * exponent > MAX_DEGREE or c.height_bits() * exponent > MAX_BITS:
                raise LimitError(f"a power is past degree {MAX_DEGREE:,} or {MAX_BITS:,} bits")
        result = ONE
        for _ in range(exponent):
            result *= self
        return result

    def atoms(self) -> set[Term]:
        return {atom for monomial in self.coefficients for atom in monomial}

    def constant(self) -> fmpq | None:
        """The value, if there is no atom."""
        return None if any(self.coefficients) else self.coefficients.get((), fmpq(0))

    def split(self, chosen: Callable[[Term], bool]) -> dict[Monomial, Polynomial]:
        """The coefficient of each monomial in the chosen atoms."""
        groups: dict[Monomial, list[tuple[Monomial, fmpq]]] = {}
        for monomial, c in self.coefficients.items():
            rest = tuple(atom for atom in monomial if not chosen(atom))
            groups.setdefault(tuple(filter(chosen, monomial)), []).append((rest, c))
        return {monomial: Polynomial(items) for monomial, items in groups.items()}


ONE = Polynomial.of()
