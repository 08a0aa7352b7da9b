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
    """Declare a map F from vectors to vectors, under a `name`. It need not be a gradient.

    `lipschitz` is an L with `|F(x) - F(y)| <= L |x - y|`; F then has a second moment wherever its
    argument has one. `strongly_monotone` is a mu with `dot(F(x) - F(y), x - y) >= mu |x - y|^2`,
    and `monotone` says that with 0. Assume their signs first. `zero` names a point with `F == 0`.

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
