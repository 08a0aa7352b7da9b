"""Signs of polynomials, each with its derivation, and the rules that derive new ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from flint import fmpq

from sgaproof.kernel.syntax import gram, norm
from sgaproof.kernel.terms import Term, make
from sgaproof.search.certify.algebra.ring import Poly, Ring, Vector

# How a polynomial compares with zero, by the kernel's names for 0 < p, 0 <= p, 0 = p and 0 != p.
POSITIVE, NONNEGATIVE, ZERO, NONZERO = "lt", "le", "eq", "ne"

Product: TypeAlias = tuple[fmpq | int, tuple["Fact", ...]]


@dataclass(eq=False, slots=True)
class Fact:
    """That a polynomial is positive, nonnegative, zero or nonzero, and why.

    If it has no `identity`, `refutes` or `square`, the kernel knows it once it knows the `uses`.
    """

    poly: Poly
    relation: str
    uses: tuple[Fact, ...] = ()
    formula: Term | None = None  # as the user wrote it
    identity: Identity | None = None
    refutes: Fact | None = None  # the opposite assumption; `uses` holds the contradiction
    square: Callable[[Ring], Term] | None = None  # as a factor of a summand
    along: Term | None = None  # `formula` is an equation of vectors, and this is its dot with one
    implicit: bool = False  # an equation that the kernel applies by itself
    halves: tuple[Fact, ...] = ()  # an equation as two inequalities, once asked for
    signs_when_read: tuple[int, ...] = ()  # of its variables, when it last gave no new sign

    @property
    def strict(self) -> bool:
        return self.relation == POSITIVE

    @property
    def is_inequality(self) -> bool:
        return self.relation in (POSITIVE, NONNEGATIVE)


@dataclass(frozen=True, slots=True)
class Identity:
    """The product of `scale`, times the polynomial, is the sum of products and multiples."""

    scale: tuple[Fact, ...]
    products: tuple[Product, ...]
    multiples: tuple[tuple[Fact, Poly], ...]


def total(
    p: Poly,
    products: Iterable[Product],
    multiples: Iterable[tuple[Fact, Poly]] = (),
    scale: Iterable[Fact] = (),
) -> Fact:
    """p >= 0, or p > 0 if one product is strict."""
    identity = Identity(tuple(scale), tuple(products), tuple(multiples))
    strict = any(all(f.strict for f in factors) for _, factors in identity.products)
    return Fact(p, POSITIVE if strict else NONNEGATIVE, identity=identity)


def vanishing(p: Poly, multiples: Iterable[tuple[Fact, Poly]], scale: Iterable[Fact] = ()) -> Fact:
    return Fact(p, ZERO, identity=Identity(tuple(scale), (), tuple(multiples)))


def product(p: Poly, factors: Iterable[Fact]) -> Fact:
    """p >= 0, where p is a positive multiple of the product of the factors."""
    factors = tuple(factors)
    if len(factors) == 1 and factors[0].poly == p:
        return factors[0]
    ratio = p.leading_coefficient()
    for factor in factors:
        ratio /= factor.poly.leading_coefficient()
    return total(p, [(ratio, factors)])


def square(p: Poly) -> Fact:
    return Fact(p * p, NONNEGATIVE, square=lambda ring: ring.term(p) ** 2)


def positive_square(nonzero: Fact) -> Fact:
    return Fact(nonzero.poly**2, POSITIVE, (nonzero,), square=lambda ring: formula(ring, nonzero))


def squared_norm(ring: Ring, v: Vector) -> Fact:
    return Fact(ring.inner(v, v), NONNEGATIVE, square=lambda _: norm(ring.vector_term(v)) ** 2)


def cauchy_schwarz(ring: Ring, u: Vector, v: Vector) -> Fact:
    p = ring.inner(u, u) * ring.inner(v, v) - ring.inner(u, v) ** 2
    return Fact(p, NONNEGATIVE, square=lambda _: gram(ring.vector_term(u), ring.vector_term(v)))


def volume(ring: Ring, vectors: Sequence[Term]) -> Fact:
    """The Gram determinant of three vectors of the basis."""
    (a, b, c), (_, d, e), (_, _, f) = (
        [ring.inner({u: ring.one}, {v: ring.one}) for v in vectors] for u in vectors
    )
    p = a * d * f + 2 * b * c * e - a * e**2 - d * c**2 - f * b**2
    return Fact(p, NONNEGATIVE, square=lambda _: gram(*vectors))


def formula(ring: Ring, fact: Fact) -> Term:
    if fact.formula is None:
        fact.formula = make(fact.relation, ring.sides(fact.poly))
    return fact.formula


def opposite(p: Poly, strict: bool) -> Fact:
    """The assumption that p > 0, or p >= 0, fails."""
    return Fact(-p, NONNEGATIVE if strict else POSITIVE)


def refuted(assumption: Fact, contradiction: Fact) -> Fact:
    relation = {POSITIVE: NONNEGATIVE, NONNEGATIVE: POSITIVE, ZERO: NONZERO, NONZERO: ZERO}
    p = -assumption.poly if assumption.is_inequality else assumption.poly
    return Fact(p, relation[assumption.relation], (contradiction,), refutes=assumption)


def clash(a: Fact, b: Fact) -> Fact:
    """0 > 0, from two inequalities whose polynomials add up to zero."""
    return total(a.poly + b.poly, [(1, (a,)), (1, (b,))])


def dominates(p: Poly, u: Fact, squares: Iterable[Product], strict: bool = False) -> Fact:
    """p = u + v >= 0, where u >= 0 and the products add up to u^2 - v^2."""
    denial = opposite(p, strict)
    return refuted(denial, total(p * 0, [(1, (denial, denial)), (2, (denial, u)), *squares]))


def restated(p: Poly, relation: str, *facts: Fact) -> Fact:
    """What facts about p and -p alone say of p."""
    return Fact(p, relation, facts)


def rescaled(fact: Fact, p: Poly) -> Fact:
    """The same fact about a multiple of its polynomial: a positive one, for an inequality."""
    if fact.poly == p:
        return fact
    ratio = p.leading_coefficient() / fact.poly.leading_coefficient()
    if fact.is_inequality:
        return product(p, [fact])
    if fact.relation == ZERO:
        return vanishing(p, [(fact, p.context().constant(ratio))])
    return nonzero_factor(fact, p)


def nonzero_factor(fact: Fact, factor: Poly) -> Fact:
    """A factor of a positive or nonzero polynomial is not zero."""
    if factor == fact.poly or factor == -fact.poly:
        return restated(factor, NONZERO, fact)
    positive = fact if fact.strict else positive_square(fact)
    zero = Fact(factor, ZERO)
    return refuted(zero, total(factor * 0, [(1, (positive,))], [(zero, -positive.poly / factor)]))


def halves(equation: Fact) -> tuple[Fact, ...]:
    """p >= 0 and -p >= 0, from p = 0."""
    if not equation.halves:
        p, number = equation.poly, equation.poly.context().constant
        equation.halves = tuple(total(s * p, [], [(equation, number(s))]) for s in (1, -1))
    return equation.halves


def quotient(fact: Fact, divisor: Fact) -> Fact:
    """Cancel a factor that is positive; from a strict fact, also one that is nonnegative."""
    if not divisor.strict:
        divisor = restated(divisor.poly, POSITIVE, divisor, nonzero_factor(fact, divisor.poly))
    p = fact.poly / divisor.poly
    if fact.relation == ZERO:
        return vanishing(p, [(fact, p.context().constant(1))], [divisor])
    if fact.relation == NONZERO:
        return nonzero_factor(fact, p)
    return total(p, [(1, (fact,))], scale=[divisor])
