"""Sets of vectors. To the kernel, a set is a function that is at most 0 exactly on its members."""

from sgaproof.kernel.signature import INT, VECTOR, Sort
from sgaproof.kernel.terms import Term, as_term

SET: Sort = (VECTOR, INT)
SET_VALUED: Sort = (VECTOR, SET)  # an operator A, with `v in A(x)`


def inside(x: Term, X: Term) -> Term:
    """The formula `x in X`, for a vector `x` and a set `X`.

    >>> S = sga.Setting()
    >>> inside(S.vector("a"), S.symbol("X", SET))
    a in X
    """
    return X(x) <= 0


def membership_in(formula: Term) -> tuple[Term, Term] | None:
    """The point and the set, if a formula reads `x in X`."""
    if formula.op != "le" or formula.args[1] is not as_term(0) or formula.args[0].op != "call":
        return None
    X, x = formula.args[0].args
    return (x, X) if X.sort == SET else None
