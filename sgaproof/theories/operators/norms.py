"""The norm of an operator is the least factor by which it stretches every vector."""

from __future__ import annotations

from sgaproof.kernel import axioms
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.result import Result


def bound_norm(S: Context, A: Text, c: Text, using: Using = (), label: str = "") -> Result:
    """Prove `norm(A)**2 <= c`, from `norm(A x)**2 <= c*norm(x)**2` for all vectors x.

    Args:
        A: An operator.
        c: The bound on the square of its norm.

    Examples:
        >>> sga.Setting().bound_norm(2 * sga.IDENTITY, 4)
        proved: norm(2*I)**2 <= 4
    """
    return S.apply(axioms.norm_is_least(S[A], S[c]), using, label)
