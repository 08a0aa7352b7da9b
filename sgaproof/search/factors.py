"""A term as a product of powers of irreducible ones. It only suggests: signs are left out."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from flint import fmpq_mpoly_ctx, fmpz

from sgaproof.kernel.normal import by_order, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.syntax import dot
from sgaproof.kernel.terms import Term, as_term

MAX_FACTORED = 10**12

Factors = dict[Term, Fraction]


@lru_cache(maxsize=1 << 12)
def factors(term: Term) -> Factors:
    """The exponent of each prime number and irreducible polynomial, also beneath roots."""
    found: Factors = {}

    def add(more: Factors, times: Fraction) -> None:
        for factor, n in more.items():
            found[factor] = found.get(factor, Fraction(0)) + n * times

    for sign, polynomial in zip((1, -1), _as_quotient(normal(term)), strict=True):
        for factor, n in _irreducible(polynomial).items():
            if factor.op == "root":
                add(factors(factor.args[0]), Fraction(sign * n, factor.data))
            elif factor.op == "norm":
                add(factors(dot(*factor.args * 2)), Fraction(sign * n, 2))
            else:
                add({factor: Fraction(1)}, Fraction(sign * n))
    return {factor: n for factor, n in found.items() if n}


def _irreducible(polynomial: Polynomial) -> Counter[Term]:
    atoms, found = sorted(polynomial.atoms(), key=by_order), Counter[Term]()
    ring = fmpq_mpoly_ctx.get(("x", len(atoms) + 1), "lex")
    terms = {(*map(m.count, atoms), 0): c for m, c in polynomial.coefficients.items()}
    content, parts = ring.from_dict(terms).factor()
    for part, n in parts:
        content *= (lead := part.leading_coefficient()) ** int(n)
        monomials = (
            Polynomial.of(*(a for a, e in zip(atoms, m, strict=False) for _ in range(e)), times=c)
            for m, c in (part / lead).to_dict().items()
        )
        found[to_term(Polynomial.sum(monomials))] += int(n)
    for sign, number in ((1, abs(content.p)), (-1, content.q)):
        for prime, n in fmpz(number).factor() if 0 < number < MAX_FACTORED else [(number, 1)]:
            found[as_term(int(prime))] += sign * int(n)
    return found


def _as_quotient(polynomial: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A numerator and a denominator in which nothing is divided."""
    if not (inverses := [atom for atom in polynomial.atoms() if atom.op == "div"]):
        return polynomial, Polynomial.of()
    inverse = max(inverses, key=by_order)
    parts, below = polynomial.split({inverse}.__contains__), normal(inverse.args[1])
    degree = max(map(len, parts))
    above = Polynomial.sum(c * below ** (degree - len(m)) for m, c in parts.items())
    (a, b), (c, d) = _as_quotient(above), _as_quotient(below**degree)
    return a * d, b * c
