from unittest.mock import patch

import pytest
from flint import fmpq
from kernel.symbols import a, b

from sgaproof.errors import LimitError
from sgaproof.kernel import polynomials
from sgaproof.kernel.polynomials import ONE, Polynomial

of = Polynomial.of
X, Y = of(a), of(b)


@pytest.mark.parametrize(
    "left, right",
    [
        (of(a, b), of(b, a)),
        (X * Y, of(b, a)),
        (Y * X, of(b, a)),
        (X - X, Polynomial()),
        (X + X + X, of(a, times=3)),
        (of(a, times=2) * of(times=fmpq(1, 3)), of(a, times=fmpq(2, 3))),
        ((X - Y) ** 2, Polynomial.sum([of(a, a), of(a, b, times=-2), of(b, b)])),
        (X**0, ONE),
    ],
)
def test_ring_laws(left, right):
    assert left.coefficients == right.coefficients


def test_atoms_and_constants():
    assert (X * Y + ONE).atoms() == {a, b}
    assert [p.constant() for p in (Polynomial(), ONE, X, X + ONE)] == [0, 1, None, None]


def test_splitting_by_chosen_atoms():
    parts = (X * X * Y + X * X - Y).split(lambda atom: atom is a)
    coefficients = {monomial: part.coefficients for monomial, part in parts.items()}
    assert coefficients == {(a, a): {(b,): 1, (): 1}, (): {(b,): -1}}


def test_limits_of_size():
    assert (of(*[a] * 1000) ** 2).atoms() == {a}
    assert (of(times=2**49_999) ** 2).constant() == 2**99_998
    for base, exponent in [(of(*[a] * 667), 3), (of(times=2**9_090), 11)]:
        with pytest.raises(LimitError):
            base**exponent
    with patch.object(polynomials, "MAX_PRODUCTS", 6):
        assert len(((X + Y + ONE) * (X + Y)).coefficients) == 5
        with pytest.raises(LimitError):
            (X + Y + ONE) * (X + Y + ONE)
