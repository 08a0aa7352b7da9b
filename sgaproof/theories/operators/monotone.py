"""Monotone and strongly monotone maps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel.syntax import dot, norm
from sgaproof.kernel.terms import Term
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Text
from sgaproof.proof.result import Result
from sgaproof.theories.declaring import MAP, declared, for_pairs, needs
from sgaproof.theories.samples import AFFINE, ROTATION, SATURATION, SCALING


@dataclass(eq=False)
class Monotone(Assumption):
    """A map `F` with `dot(F(x) - F(y), x - y) >= mu |x - y|^2`, for a `mu` of at least 0.

    >>> S = sga.Setting("mu > 0")
    >>> F, a = S.vector_field("F", strongly_monotone="mu", zero="z"), S.vector("a")
    >>> S.prove("dot(F(a), a - z) >= mu*norm(a - z)**2").assumptions
    [Monotone(F=F, mu=mu)]
    """

    F: Term
    mu: Text = 0
    about = MAP
    sentence = "{F} is monotone"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        F, mu = self.F, S[self.mu]
        if mu is not S[0]:
            self.sentence = "{F} is {mu}-strongly monotone"
            needs(S, mu >= 0)
        yield for_pairs(lambda x, y: mu * norm(x - y) ** 2 <= dot(F(x) - F(y), x - y))

    def samples(self, S: Context) -> Samples:
        return {self.F: [ROTATION, SCALING, SATURATION, AFFINE]}


def monotonicity(S: Context, F: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove `dot(F(x) - F(y), x - y) >= mu |x - y|^2` at `x` and `y`, for a monotone field `F`.

    >>> S = sga.Setting("mu > 0")
    >>> F = S.vector_field("F", strongly_monotone="mu")
    >>> S.monotonicity(F, S.vector("a"), S.vector("b"))
    proved: mu*norm(a - b)**2 <= dot(F(a) - F(b), a - b)
    """
    monotone = declared(S, Monotone, F)
    return S._record(monotone.at(S, S[x], S[y]), "monotonicity", label)
