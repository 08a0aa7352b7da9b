"""Signs of polynomials, each with its derivation, and the rules that derive new ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import prod
from typing import Literal, NamedTuple, TypeAlias

from flint import fmpq

from sgaproof.kernel.syntax import norm
from sgaproof.kernel.terms import Term, make
from sgaproof.search.algebra.ring import Poly, Ring, Vector

Relation: TypeAlias = Literal[">", ">=", "==", "!="]  # of a polynomial to zero
# The kernel's operation that says the same of 0 and the polynomial, in that order.
OPERATION: dict[Relation, str] = {">": "lt", ">=": "le", "==": "eq", "!=": "ne"}
RELATION = {op: relation for relation, op in OPERATION.items()}
# What holds where a relation fails; for an inequality, of the negated polynomial.
OPPOSITE: dict[Relation, Relation] = {">": ">=", ">=": ">", "==": "!=", "!=": "=="}

Product: TypeAlias = tuple[fmpq | int, tuple["Fact", ...]]
Multiples: TypeAlias = Iterable[tuple["Fact", Poly]]  # equations, each times a polynomial
Branch: TypeAlias = Callable[["Fact"], "Fact | None"]  # an argument from an assumption


@dataclass(eq=False, slots=True)
class Fact:
    """That a polynomial is positive, nonnegative, zero or nonzero, and why.

    If it has no `identity`, `refutes` or `square`, the kernel knows it once it knows the `uses`.
    """

    poly: Poly
    relation: Relation
    uses: tuple[Fact, ...] = ()
    formula: Term | None = None  # as the user wrote it
    identity: Identity | None = None
    refutes: Fact | None = None  # the opposite assumption; `uses` holds the contradiction
    square: Callable[[Ring], Term] | None = None  # as a factor of a summand
    along: Term | None = None  # `formula` is an equation of vectors, and this is its dot with one
    implicit: bool = False  # an equation that the kernel applies by itself
    _halves: tuple[Fact, ...] = ()
    signs_when_read: tuple[int, ...] = ()  # of its variables, when it last gave no new sign

    @property
    def strict(self) -> bool:
        return self.relation == ">"

    @property
    def is_inequality(self) -> bool:
        return self.relation in (">", ">=")

    def as_formula(self, ring: Ring) -> Term:
        if self.formula is None:
            self.formula = make(OPERATION[self.relation], ring.sides(self.poly))
        return self.formula

    def plus(self, other: Fact) -> Fact:
        """The sum of two inequalities, which is 0 > 0 if they contradict each other."""
        return total(self.poly + other.poly, [(1, (self,)), (1, (other,))])

    def refuted_by(self, contradiction: Fact) -> Fact:
        """The opposite of this assumption, from which 0 > 0 has been derived."""
        p = -self.poly if self.is_inequality else self.poly
        return Fact(p, OPPOSITE[self.relation], (contradiction,), refutes=self)

    def contradicted_by(self, inequality: Fact) -> Fact:
        """The opposite of this assumed inequality, which adds up with another to 0 > 0."""
        return self.refuted_by(self.plus(inequality))

    def by_cases(self, p: Poly, strict: bool, holds: Branch, fails: Branch) -> Fact | None:
        """Prove p by one argument where this assumption holds, and by another where it fails."""
        if not (fact := holds(self)) or (strict and not fact.strict):
            return None
        denial = opposite(p, strict)
        fact = fails(self.refuted_by(denial.plus(fact)))
        return fact and denial.contradicted_by(fact)

    def dominates(self, p: Poly, squares: Iterable[Product], strict: bool = False) -> Fact:
        """p = u + v >= 0, where this is u >= 0 and the products add up to u^2 - v^2."""
        denial = opposite(p, strict)
        products = [(1, (denial, denial)), (2, (denial, self)), *squares]
        return denial.refuted_by(total(p * 0, products))

    def squared(self) -> Fact:
        """p^2 > 0, from p != 0."""
        return Fact(self.poly**2, ">", (self,), square=self.as_formula)

    def halves(self) -> tuple[Fact, ...]:
        """p >= 0 and -p >= 0, from p == 0."""
        if not self._halves:
            p, number = self.poly, self.poly.context().constant
            self._halves = tuple(total(s * p, [], [(self, number(s))]) for s in (1, -1))
        return self._halves

    def rescaled(self, p: Poly) -> Fact:
        """The same fact about a multiple of its polynomial: a positive one, for an inequality."""
        if self.poly == p:
            return self
        if self.is_inequality:
            return product(p, [self])
        if self.relation == "!=":
            return self.nonzero_factor(p)
        ratio = p.leading_coefficient() / self.poly.leading_coefficient()
        return vanishing(p, [(self, p.context().constant(ratio))])

    def nonzero_factor(self, factor: Poly) -> Fact:
        """A factor of a positive or nonzero polynomial is not zero."""
        if factor == self.poly or factor == -self.poly:
            return Fact(factor, "!=", (self,))
        positive, zero = self if self.strict else self.squared(), Fact(factor, "==")
        by = -positive.poly / factor
        return zero.refuted_by(total(factor * 0, [(1, (positive,))], [(zero, by)]))

    def divided_by(self, divisor: Fact) -> Fact:
        """Cancel a factor that is positive; from a strict fact, also one that is nonnegative."""
        if not divisor.strict:
            divisor = Fact(divisor.poly, ">", (divisor, self.nonzero_factor(divisor.poly)))
        p = self.poly / divisor.poly
        if self.relation == "==":
            return vanishing(p, [(self, p.context().constant(1))], divisor)
        if self.relation == "!=":
            return self.nonzero_factor(p)
        return total(p, [(1, (self,))], (), divisor)


class Identity(NamedTuple):
    """The product of `scale`, times the polynomial, is the sum of products and multiples."""

    scale: tuple[Fact, ...]
    products: tuple[Product, ...]
    multiples: tuple[tuple[Fact, Poly], ...]


def total(p: Poly, products: Iterable[Product], multiples: Multiples = (), *scale: Fact) -> Fact:
    """p >= 0, or p > 0 if one product is strict. The `scale` is as in an `Identity`."""
    identity = Identity(scale, tuple(products), tuple(multiples))
    strict = any(all(f.strict for f in factors) for _, factors in identity.products)
    return Fact(p, ">" if strict else ">=", identity=identity)


def vanishing(p: Poly, multiples: Multiples, *scale: Fact) -> Fact:
    return Fact(p, "==", identity=Identity(scale, (), tuple(multiples)))


def product(p: Poly, factors: Iterable[Fact]) -> Fact:
    """p >= 0, where p is a positive multiple of the product of the factors."""
    factors = tuple(factors)
    if len(factors) == 1 and factors[0].poly == p:
        return factors[0]
    ratio = p.leading_coefficient() / prod(f.poly.leading_coefficient() for f in factors)
    return total(p, [(ratio, factors)])


def square(p: Poly) -> Fact:
    return Fact(p * p, ">=", square=lambda ring: ring.term(p) ** 2)


def squared_norm(ring: Ring, v: Vector) -> Fact:
    return Fact(ring.inner(v, v), ">=", square=lambda _: norm(ring.vector_term(v)) ** 2)


def opposite(p: Poly, strict: bool) -> Fact:
    """The assumption that p > 0, or p >= 0, fails."""
    return Fact(-p, ">=" if strict else ">")
