"""Certificates: a formula holds at every outcome because its negation gives 0 < 0."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from sgaproof.errors import Rejected
from sgaproof.kernel.facts import Facts
from sgaproof.kernel.normal import gap, normal, square_norms
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import FORMULA, SCALARS, VECTOR
from sgaproof.kernel.syntax import dot, ne
from sgaproof.kernel.terms import Term, as_term


@dataclass(frozen=True)
class Summand:
    """A positive number times factors that cannot be negative.

    A factor is an even power, a `gram` determinant, or an established fact: `a < b` and `a <= b`
    stand for b - a, and `a != b` for the square, or squared norm, of b - a.
    """

    coefficient: Fraction
    factors: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Multiple:
    """An established equation a = b, standing for (b - a) times `by`; of vectors, their `dot`."""

    equation: Term
    by: Term


@dataclass(frozen=True)
class Certificate:
    """A contradiction from the established facts.

    Each lemma comes with a contradiction from its negation, and is established from then on: so a
    lemma is also a split into two cases. Then the facts clash outright, or the summands and the
    multiples add up to the zero polynomial, although one summand is strictly positive.
    """

    lemmas: tuple[tuple[Term, Certificate], ...] = ()
    summands: tuple[Summand, ...] = ()
    multiples: tuple[Multiple, ...] = ()


def check(formula: Term, certificate: Certificate) -> None:
    """Raise `Rejected` unless the certificate shows that the formula always holds."""
    refute(Facts().given(_closed(formula), False), certificate)


def refute(facts: Facts, certificate: Certificate) -> None:
    for lemma, proof in certificate.lemmas:
        refute(facts.given(_closed(lemma), False), proof)
        facts = facts.given(lemma)
    if facts.contradictory:
        return
    # Read once: an iterator of factors would look empty, and so strict, the second time.
    summands = [(s.coefficient, [*map(as_term, s.factors)]) for s in certificate.summands]
    zero = Polynomial.sum(
        [_summand(facts, *summand) for summand in summands]
        + [_multiple(facts, as_term(m.equation), as_term(m.by)) for m in certificate.multiples]
    )
    if not any(all(f.op in ("lt", "ne") for f in factors) for _, factors in summands):
        raise Rejected(
            "no summand is strictly positive: the goal's multiplier, or for a strict goal the sum, "
            "needs a positive constant or a product of strict facts"
        )
    if _clear_denominators(facts, square_norms(zero)).coefficients:
        raise Rejected("the identity fails, or needs a denominator that is not shown to be nonzero")


def _closed(formula: Term) -> Term:
    if as_term(formula).sort != FORMULA or formula.loose:
        raise Rejected(f"{formula} is not a formula")
    return formula


def _established(facts: Facts, fact: Term) -> Term:
    if not facts.says(fact):
        raise Rejected(f"the certificate uses {fact}, which is not established")
    return gap(fact)


def _summand(facts: Facts, coefficient: Fraction, factors: list[Term]) -> Polynomial:
    number = as_term(coefficient)
    if number.op != "number" or number.data <= 0:
        raise Rejected("the coefficient of a summand must be positive")
    product = normal(number)
    for factor in factors:
        if factor.op in ("lt", "le"):
            product *= normal(_established(facts, factor))
        elif factor.op == "ne":
            difference = _established(facts, factor)
            product *= _product(difference, difference)
        elif factor.op == "gram" or (factor.op == "pow" and factor.data % 2 == 0):
            product *= normal(factor)
        else:
            raise Rejected(f"{factor} is neither a square nor an inequality")
    return product


def _multiple(facts: Facts, equation: Term, by: Term) -> Polynomial:
    if equation.op != "eq":
        raise Rejected(f"{equation} is not an equation")
    return _product(_established(facts, equation), by)


def _product(a: Term, b: Term) -> Polynomial:
    if a.sort in SCALARS and b.sort in SCALARS:
        return normal(a) * normal(b)
    if a.sort == b.sort == VECTOR:
        return normal(dot(a, b))
    raise Rejected(f"{a} and {b} are not two scalars or two vectors")


def _clear_denominators(facts: Facts, polynomial: Polynomial) -> Polynomial:
    """Multiply by each denominator that is established to be nonzero, outermost first."""
    while inverses := [
        atom for atom in polynomial.atoms() if atom.op == "div" and facts.says(ne(atom.args[1], 0))
    ]:
        inverse = max(inverses, key=lambda atom: atom.order)
        parts = polynomial.split({inverse}.__contains__)
        degree, denominator = max(map(len, parts)), normal(inverse.args[1])
        cleared = (c * denominator ** (degree - len(m)) for m, c in parts.items())
        polynomial = square_norms(Polynomial.sum(cleared))
    return polynomial
