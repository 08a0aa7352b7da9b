"""O(.) made explicit: a polynomial in small quantities is at most a constant times one monomial."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.terms import Term
from sgaproof.proof.engine.combinations import combine, nonnegative
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.prover import by_certificate

if TYPE_CHECKING:
    from sgaproof.proof.context import Context
    from sgaproof.proof.result import Result


def _plus(polynomial: Polynomial) -> Polynomial:
    return Polynomial(item for item in polynomial.coefficients.items() if item[1] > 0)


def positive_part(term: Term) -> Term:
    """A polynomial without its terms that have a minus sign."""
    view = Expansion()
    return view.term(_plus(view.polynomial(term)))


def free_of(term: Term, var: Term) -> Term:
    """The terms of a polynomial in which a variable does not occur."""
    view = Expansion()
    groups = view.polynomial(term).split(lambda atom: var in view.restore(atom).variables)
    return view.term(groups.get((), Polynomial()))


def at_most_multiple(
    S: Context, term: Term, unit: Term, small: Sequence[Term], name: str
) -> Result:
    """term <= C * unit, where each product of the small quantities in it is at most the unit.

    C is a new parameter, assumed to be at least the sum of the positive coefficients.
    """
    view = Expansion()
    whole = view.polynomial(term)
    groups = _plus(whole).split(lambda atom: not view.restore(atom).variables.isdisjoint(small))
    total = view.term(Polynomial.sum(groups.values()))
    constant = S.above(name, total)
    S._scope.keep(
        combine(
            0 <= constant,
            [(None, nonnegative(S._scope, total)), (None, S._scope.show(total <= constant))],
        )
    )
    ranges = [fact for fact in S._scope.facts if fact.statement.variables <= {*small}]
    uses = [
        (
            nonnegative(S._scope, view.term(c)),
            by_certificate(view.term(Polynomial.of(*product)) <= unit, ranges),
        )
        for product, c in groups.items()
    ]
    dropped = nonnegative(S._scope, view.term(_plus(-whole)))
    rounded = S._scope.show(0 <= unit), S._scope.show(total <= constant)
    theorem = combine(term <= constant * unit, [*uses, (None, dropped), rounded])
    return S._record(theorem, "each term is of that order")


def without_negatives(S: Context, term: Term) -> Result:
    """That a polynomial is at most its positive part."""
    view = Expansion()
    dropped = nonnegative(S._scope, view.term(_plus(-view.polynomial(term))))
    return S._record(
        combine(term <= positive_part(term), [(None, dropped)]), "negative terms dropped"
    )
