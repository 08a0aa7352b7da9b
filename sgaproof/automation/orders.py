"""Bounds on a polynomial in the parameters, found term by term and with no search."""

from collections.abc import Sequence

from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Text
from sgaproof.proof.engine.certificates import by_certificate, combine, nonnegative
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.result import Result


def _positive(polynomial: Polynomial) -> Polynomial:
    return Polynomial((monomial, c) for monomial, c in polynomial.coefficients.items() if c > 0)


def positive_terms(term: Term) -> Term:
    """A polynomial without its terms that have a minus sign."""
    view = Expansion()
    return view.term(_positive(view.polynomial(term)))


def _dropped(S: Context, term: Term) -> Theorem:
    """Prove that the terms with a minus sign only make a polynomial smaller."""
    return nonnegative(S._scope, positive_terms(-term))


def positive_part(S: Context, term: Text) -> Result:
    """Prove that a `term` is at most its summands with no minus sign, if no symbol is negative.

    >>> sga.Setting("mu > 0").positive_part("(1 - mu)**2").statement
    (1 - mu)**2 <= 1 + mu**2
    """
    term = S[term]
    theorem = combine(term <= positive_terms(term), [(None, _dropped(S, term))])
    return S._record(theorem, "negative terms dropped")


def big_o(S: Context, term: Text, unit: Text, small: Sequence[Text], name: str) -> Result:
    """Prove `term <= C*unit`, which makes the constant in "term is O(unit)" explicit.

    The `term` is a polynomial in the `small` quantities, whose products in it are at most `unit`.
    C is a new parameter called `name`, assumed to be at least the sum of the positive coefficients.

    >>> S = sga.Setting("0 < mu <= 1", "L > 0")
    >>> S.big_o("L*mu**2 + 3*mu**3 - mu**4", "mu**2", small=["mu"], name="C")
    proved: L*mu**2 + 3*mu**3 - mu**4 <= C*mu**2, if 0 < mu <= 1 and L > 0 and 3 + L <= C
    """
    term, unit, symbols, view = S[term], S[unit], {S[each] for each in small}, Expansion()
    coefficients = _positive(view.polynomial(term)).split(
        lambda atom: not view.restore(atom).variables.isdisjoint(symbols)
    )
    total = view.term(Polynomial.sum(coefficients.values()))
    C = S.above(name, total)
    large_enough = S._scope.show(total <= C)
    S._scope.keep(combine(0 <= C, [(None, nonnegative(S._scope, total)), (None, large_enough)]))

    ranges = [fact for fact in S._scope.facts if fact.statement.variables <= symbols]
    uses = [(None, _dropped(S, term)), (S._scope.show(0 <= unit), large_enough)]
    for product, c in coefficients.items():
        within_unit = by_certificate(view.term(Polynomial.of(*product)) <= unit, ranges)
        uses.append((nonnegative(S._scope, view.term(c)), within_unit))
    return S._record(combine(term <= C * unit, uses), "each term is of that order")
