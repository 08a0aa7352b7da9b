"""Declared matrices: symmetric ones, with bounds on their spectra."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel import blocks, syntax
from sgaproof.kernel.signature import OPERATOR
from sgaproof.kernel.syntax import IDENTITY, eq, transpose
from sgaproof.kernel.terms import Term
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Text
from sgaproof.theories.declaring import needs
from sgaproof.theories.samples import tilted


@dataclass(eq=False)
class Symmetric(Assumption):
    """A symmetric matrix `A`, whose eigenvalues may be at least `low` and at most `high`.

    >>> S = sga.Setting("0 < a <= b")
    >>> bounded = S.assume(Symmetric(S.matrix("A"), "a", "b"))
    >>> S.prove("trace(A) > 0").assumptions
    [Symmetric(A=A, low='a', high='b')]
    """

    A: Term
    low: Text | None = None
    high: Text | None = None
    about = OPERATOR
    sentence = "{A} is symmetric"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        A, (low, high) = self.A, (x if x is None else S[x] for x in (self.low, self.high))
        if low is not None and high is not None:
            needs(S, low <= high)
            self.sentence += ", with its eigenvalues between {low} and {high}"
            yield syntax.spectrum(A, low, high)
        elif low is not None:
            self.sentence += ", with no eigenvalue below {low}"
            yield blocks.block_le(low * IDENTITY, A)
        elif high is not None:
            self.sentence += ", with no eigenvalue above {high}"
            yield blocks.block_le(A, high * IDENTITY)
        else:
            yield eq(transpose(A), A)

    def samples(self, S: Context) -> Samples:
        n = sum(x.sort == OPERATOR and x.order < self.A.order for x in S._names.values())
        return {self.A: [tilted(n), "$x", [["$x", 0], [0, "$z"]]]}


def matrix(
    S: Context,
    name: str,
    symmetric: bool = False,
    spectrum: tuple[Text | None, Text | None] | None = None,
) -> Term:
    """Declare a constant square matrix under a `name`. It may be `symmetric`.

    A `spectrum` of `(low, high)` says `low I <= A <= high I`, and so that A is symmetric. Assume
    `low <= high` first. A bound may be None: `(0, None)` is a positive semidefinite matrix.

    >>> S = sga.Setting("0 < nu <= delta")
    >>> H, R = S.matrix("H", spectrum=("nu", "delta")), S.matrix("R", spectrum=(0, None))
    >>> S.prove("0 <= trace(H^-1 R) <= trace(R)/nu").status
    'proved'
    """
    A = S.symbol(name, OPERATOR)
    if symmetric or spectrum is not None:
        S.assume(Symmetric(A, *(spectrum or ())))
    return A
