from dataclasses import FrozenInstanceError
from fractions import Fraction

import pytest
from kernel.symbols import A, B, a, b, bound, c, k, one, x, y

from sgaproof.errors import Rejected
from sgaproof.kernel.certificate import Certificate, Multiple, Summand, check
from sgaproof.kernel.syntax import FALSE, TRUE, dot, eq, gram, implies, ne, norm


def proof(*products, times=(), lemmas=(), coefficient=1):
    """The products, the first with a coefficient, and the multiples (equation, by) add up to 0."""
    weights = [coefficient] + [1] * len(products)
    summands = tuple(Summand(Fraction(w), p) for w, p in zip(weights, products, strict=False))
    return Certificate(tuple(lemmas), summands, tuple(Multiple(*pair) for pair in times))


CAUCHY = dot(x, y) ** 2 <= dot(x, x) * dot(y, y)
NESTED = 1 / (1 + 1 / a)

ACCEPTED = [
    (implies(a > 0, a * b**2 >= 0), proof((a * b**2 < 0,), (a > 0, b**2))),
    (implies(a > 0, ne(0, b), a * b**2 > 0), proof((a * b**2 <= 0,), (a > 0, ne(0, b)))),
    (implies(a > 0, b > 0, 1 / a / b > 0), proof((), (a > 0, b > 0, 1 / a / b <= 0))),
    (implies(a < b, a <= b), proof()),
    (a**2 >= 0, proof((a**2 < 0,), (a**2,))),
    (a**2 + 0.5 > 0, proof((), (a**2 + 0.5 <= 0,), (a**2,), coefficient=Fraction(1, 2))),
    (implies(a > 0, b >= 0, a * b >= 0), proof((a * b < 0,), (a > 0, b >= 0))),
    (implies(ne(a, b), (a - b) ** 2 > 0), proof((ne(a, b),), ((a - b) ** 2 <= 0,))),
    (implies(ne(x, y), norm(x - y) ** 2 > 0), proof((ne(x, y),), (norm(x - y) ** 2 <= 0,))),
    (CAUCHY, proof((CAUCHY.args[1] < CAUCHY.args[0],), (gram(x, y),))),
    (implies(eq(a, b), a * k <= b * k), proof((b * k < a * k,), times=[(eq(a, b), k)])),
    (
        implies(eq(x, y), dot(x, y) <= dot(y, y)),
        proof((dot(y, y) < dot(x, y),), times=[(eq(x, y), y)]),
    ),
    (implies(norm(x) > 0, dot(x, x) > 0), proof((norm(x) > 0, norm(x) > 0), (dot(x, x) <= 0,))),
    (implies(a > 0, 1 / a > 0), proof((), (a > 0, 1 / a <= 0))),
    (implies(ne(a, 0), eq(a**2 / a / a, 1)), proof((ne(a**2 / a / a, 1),))),
    (
        implies(norm(x) > 0, eq(dot(x, x) / norm(x), norm(x))),
        proof((ne(dot(x, x) / norm(x), norm(x)),)),
    ),
    (
        implies(ne(a, 0), ne(1 + 1 / a, 0), eq(NESTED * (a + 1), a)),
        proof((ne(NESTED * (a + 1), a),)),
    ),
    (implies(a > 1, a > 0), proof(lemmas=[(a > 0, proof((), (a > 1,), (a <= 0,)))])),
    (implies(a**2 < 0, FALSE), proof(lemmas=[(a**2 >= 0, proof((a**2 < 0,), (a**2,)))])),
]

REFUSED = [
    (a > 0, proof(lemmas=[(FALSE, proof())]), "strictly positive"),
    (a >= 0, Certificate(summands=(Summand(a), Summand(1, (a < 0,)))), "must be positive"),
    (a < 0, proof(), "strictly positive"),
    (a**2 > 0, proof((a**2 <= 0,), (a**2,)), "strictly positive"),
    (implies(a >= 0, a * b >= 0, b >= 0), proof((a >= 0, b < 0), (a * b >= 0,)), "strictly"),
    (a >= 0, proof((a < 0,)), "identity fails"),
    (a**2 >= 0, proof((a**2 < 0,), (a**2,), coefficient=2), "identity fails"),
    (FALSE, proof((), coefficient=0), "must be positive"),
    (FALSE, proof((), (), coefficient=-1), "must be positive"),
    (a >= 0, proof((a < 0,), (a > 0,)), "not established"),
    (a >= 0, proof((a < 0,), (a >= 0,)), "not established"),
    (FALSE, proof((ne(a, a),)), "not established"),
    (a >= 0, proof((a < 0,), times=[(eq(0, a), one)]), "not established"),
    (a >= 0, proof((a < 0,), times=[(a < 0, -one)]), "not an equation"),
    (a >= 0, proof((a < 0,), (a,)), "neither a square"),
    (a**3 >= 0, proof((a**3 < 0,), (a**3,)), "neither a square"),
    (a**0.5 >= 0, proof((a**0.5 < 0,), (a**0.5,)), "neither a square"),
    (implies(eq(a, b), FALSE), proof((), (eq(a, b),)), "neither a square"),
    (implies(eq(x, y), FALSE), proof((), times=[(eq(x, y), a)]), "two scalars or two vectors"),
    (implies(eq(a, b), FALSE), proof((), times=[(eq(a, b), x)]), "two scalars or two vectors"),
    (eq(A, B), proof((ne(A, B),)), "two scalars or two vectors"),
    (eq(a / a, 1), proof((ne(a / a, 1),)), "denominator"),
    (implies(ne(a, 1), a >= 0, eq(a / a, 1)), proof((ne(a / a, 1),)), "denominator"),
    (implies(ne(a, 0), eq(a / a, 2)), proof((ne(a / a, 2),)), "identity fails"),
    (a > 0, proof(lemmas=[(a > 0, proof())]), "strictly positive"),
    (a > 0, proof(lemmas=[(TRUE, proof())]), "strictly positive"),
    (a > 0, proof(lemmas=[(c, proof())]), "not a formula"),
    (a > 0, proof(lemmas=[(bound(0) <= bound(0), proof())]), "not a formula"),
    (a, proof(), "not a formula"),
    (bound(0) <= bound(0), proof(), "not a formula"),
]


@pytest.mark.parametrize("formula, certificate", ACCEPTED)
def test_a_certificate_proves_its_formula_and_not_the_opposite(formula, certificate):
    check(formula, certificate)
    with pytest.raises(Rejected):
        check(~formula, certificate)


@pytest.mark.parametrize("formula, certificate, reason", REFUSED)
def test_a_faulty_certificate_is_refused(formula, certificate, reason):
    with pytest.raises(Rejected, match=reason):
        check(formula, certificate)


def test_a_certificate_cannot_be_changed_once_checked():
    assert Certificate() == proof()
    assert Summand(Fraction(1)).factors == ()
    for part in (Certificate(), Summand(Fraction(1)), Multiple(eq(a, b), a)):
        with pytest.raises(FrozenInstanceError):
            part.lemmas = ()
