"""Prove an inequality by long division: cancel its longest product by a fact, and go on.

Once its products are in normal form, a step is mostly linear in them, with coefficients in the
parameters. Each multiplier then needs only its sign, which is a far smaller search than the whole.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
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
from sgaproof.theories.operators.algebra.words import has_operator, length, products

Uses: TypeAlias = list[tuple[Theorem | Term | None, Theorem]]
Finish: TypeAlias = Callable[[Term], Theorem | None]
MAX_TRIES = 60


def by_division(goal: Term, facts: Facts, finish: Finish | None = None) -> Theorem | None:
    """A weak inequality, as a sum of multiples of some facts; or None.

    With `finish`, only the operators are divided out, and that function proves what remains.
    """
    if goal.op != "le":
        return None
    on_numbers = [fact for fact in facts if not _is_quantity(fact.statement)]
    size, bound = goal.args
    if size.op == "norm" and (squared := by_division(size**2 <= bound**2, facts, finish)):
        return certified(goal, [squared, *on_numbers], 1)
    leading: dict[Monomial, list[tuple[Theorem, Polynomial, Polynomial]]] = {}
    for fact in facts:
        formula = fact.statement
        if formula.op in ("le", "eq") and formula.args[0].sort in SCALARS:
            monomial, c = _lead(whole := normal(gap(formula)))
            leading.setdefault(monomial, []).append((fact, whole, c))
    tries, seen = count(), set[Term]()

    @cache
    def sign(term: Term) -> Theorem | None:
        return certified(0 <= term, on_numbers, 1)

    def divided(rest: Polynomial) -> Iterator[Uses]:
        monomial, c = _lead(rest)
        if (term := to_term(rest)) in seen:
            return
        seen.add(term)
        if not monomial or (finish and not has_operator(term)):
            if last := finish(0 <= term) if finish and monomial else sign(term):
                yield [(None, last)]
            return
        for fact, whole, d in leading.get(monomial, ()):
            if (quotient := _quotient(c, d)) and next(tries) < MAX_TRIES:
                times = to_term(quotient)
                if (factor := times if fact.statement.op == "eq" else sign(times)) is not None:
                    for uses in divided(rest - quotient * whole):
                        yield [(factor, fact), *uses]

    uses = next(divided(normal(gap(goal))), None)
    return None if uses is None else combine(goal, uses)


@lru_cache(maxsize=1 << 12)
def _is_quantity(term: Term) -> bool:
    return bool(objects(term) or products(term))


@lru_cache(maxsize=1 << 12)
def _rank(monomial: Monomial) -> tuple[Any, ...]:
    lengths = sorted(map(length, products(*monomial)), reverse=True)
    return any(map(has_operator, monomial)), lengths, sorted(map(by_order, monomial))


def _lead(polynomial: Polynomial) -> tuple[Monomial, Polynomial]:
    """The monomial with the longest products, and its coefficient in the parameters."""
    parts = polynomial.split(_is_quantity)
    monomial = max(parts, key=_rank, default=())
    return monomial, parts.get(monomial, polynomial)


def _quotient(c: Polynomial, d: Polynomial) -> Polynomial | None:
    ring = Ring(c.atoms() | d.atoms())
    quotient, remainder = divmod(ring.poly(c), ring.poly(d))
    return None if remainder else normal(ring.term(quotient))
