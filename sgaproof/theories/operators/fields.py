"""Declare a vector field, with the assumptions of its class."""

from __future__ import annotations

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import eq
from sgaproof.kernel.terms import Term
from sgaproof.proof.context import Context, Text
from sgaproof.theories.operators.lipschitz import Lipschitz
from sgaproof.theories.operators.monotone import Monotone


def vector_field(
    S: Context,
    name: str,
    lipschitz: Text | None = None,
    monotone: bool = False,
    strongly_monotone: Text | None = None,
    zero: str = "",
) -> Term:
    """Declare a map F from vectors to vectors that need not be a gradient, as in a game.

    Assume the signs of the constants first. For a Lipschitz map, the means that a proof needs are
    shown finite from the second moment of the point.

    Args:
        name: The name of the map.
        lipschitz: L, if `|F(x) - F(y)| <= L |x - y|`.
        monotone: Whether `dot(F(x) - F(y), x - y) >= 0`.
        strongly_monotone: mu, if `dot(F(x) - F(y), x - y) >= mu |x - y|^2`.
        zero: The name of a new vector at which F is 0.

    Examples:
        >>> S = sga.Setting("L > 0")
        >>> F, a = S.vector_field("F", lipschitz="L", zero="x_star"), S.vector("a")
        >>> S.prove("norm(F(a))**2 <= L**2*norm(a - x_star)**2").status
        'proved'
    """
    F = S.symbol(name, (VECTOR, VECTOR))
    if zero:
        S.assume(eq(F(S.vector(zero)), 0))
    if monotone or strongly_monotone is not None:
        S.assume(Monotone(F, S[0 if strongly_monotone is None else strongly_monotone]))
    if lipschitz is not None:
        S.assume(Lipschitz(F, S[lipschitz]))
    return F
