"""A rational operand changes the variable of a minimal polynomial, and needs no resultant."""

from fractions import Fraction as F

import pytest

from sgaproof.semantics import algebraic as real


@pytest.mark.parametrize(
    "x", [real.root(F(2), 2), real.add(real.root(F(2), 3), real.root(F(3), 2))]
)
@pytest.mark.parametrize(("slope", "shift"), [(F(-1), F(0)), (F(-3, 7), F(5, 2)), (F(6), F(-1, 4))])
def test_an_affine_image_has_its_minimal_polynomial(x, slope, shift):
    image = real.add(shift, real.multiply(x, slope))
    by_resultant = real._apply(
        lambda a, m, c: m * a + c, lambda z, a, m, c: z - m * a - c, x, slope, shift
    )
    assert (image.polynomial, image.index()) == (by_resultant.polynomial, by_resultant.index())
    assert real.add(image, real.negate(by_resultant)) == 0
