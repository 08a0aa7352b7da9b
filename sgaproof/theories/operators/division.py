"""Prove an inequality by long division: cancel its longest product by a fact, and go on.

After its products are in normal form, a step is mostly linear in them, with coefficients in the
parameters. Each multiplier then needs only its sign, which is a far smaller search than the whole.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Any, TypeAlias

from sgaproof.kernel.normal import by_order, gap, normal, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import certified, combine
from sgaproof.proof.engine.relevance import objects
from sgaproof.proof.engine.scope import Facts
from sgaproof.search.algebra.ring import Ring
from sgaproof.theories.operators.words import length, products

Uses: TypeAlias = list[tuple[Theorem | Term | None, Theorem]]
MAX_TRIES = 40


def by_division(goal: Term, facts: Facts) -> Theorem | None:
    """A weak inequality, as a sum of multiples of some facts; or None."""
    if goal.op != "le":
        return None
    on_numbers = [fact for fact in facts if not _is_quantity(fact.statement)]
    size, bound = goal.args
    if size.op == "norm" and (squared := by_division(size**2 <= bound**2, facts)):
        return certified(goal, [squared, *on_numbers], 1)
    leading: dict[Monomial, list[tuple[Theorem, Polynomial, Polynomial]]] = {}
    for fact in facts:
        formula = fact.statement
        if formula.op in ("le", "eq") and formula.args[0].sort in SCALARS:
            monomial, c = _lead(whole := normal(gap(formula)))
            leading.setdefault(monomial, []).append((fact, whole, c))
    tries = count()

    @cache
    def sign(term: Term) -> Theorem | None:
        return certified(0 <= term, on_numbers, 1)

    def divided(rest: Polynomial) -> Iterator[Uses]:
        monomial, c = _lead(rest)
        if not monomial:
            yield from ([(None, last)] for last in [sign(to_term(rest))] if last)
            return
        for fact, whole, d in leading.get(monomial, ()):
            if next(tries) < MAX_TRIES and (quotient := _quotient(c, d)):
                times = to_term(quotient)
                if (factor := times if fact.statement.op == "eq" else sign(times)) is not None:
                    yield from (
                        [(factor, fact), *uses] for uses in divided(rest - quotient * whole)
                    )

    uses = next(divided(normal(gap(goal))), None)
    return None if uses is None else combine(goal, uses)


def _is_quantity(term: Term) -> bool:
    return bool(objects(term) or products(term))


def _lead(polynomial: Polynomial) -> tuple[Monomial, Polynomial]:
    """The monomial with the longest products, and its coefficient in the parameters."""

    def rank(monomial: Monomial) -> tuple[Any, ...]:
        return sorted(map(length, products(*monomial)))[::-1], sorted(map(by_order, monomial))

    parts = polynomial.split(_is_quantity)
    monomial = max(parts, key=rank, default=())
    return monomial, parts.get(monomial, polynomial)


def _quotient(c: Polynomial, d: Polynomial) -> Polynomial | None:
    ring = Ring(c.atoms() | d.atoms())
    quotient, remainder = divmod(ring.poly(c), ring.poly(d))
    return None if remainder else normal(ring.term(quotient))
