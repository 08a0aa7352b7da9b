"""The number pi, which a formula knows as a variable between two bounds."""

from collections.abc import Iterable
from fractions import Fraction

from sgaproof.kernel.terms import Term, variable

PI = variable("pi")
PI_BETWEEN = Fraction(103993, 33102), Fraction(104348, 33215)  # convergents, 10**-9 apart
PI_BOUNDS = (PI_BETWEEN[0] < PI) & (PI < PI_BETWEEN[1])


def makes_pi_a_variable(hypotheses: Iterable[Term]) -> bool:
    """Whether a hypothesis speaks of pi alone, as `0 < pi < 1` does."""
    return any(
        makes_pi_a_variable(h.args) if h.op == "and" else h.variables == {PI} for h in hypotheses
    )
