"""Cocoercive maps."""

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.builders import dot, norm
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Text
from sgaproof.theories.declaring import MAP, for_pairs, needs
from sgaproof.theories.operators.fields import finite_moments
from sgaproof.theories.samples import AFFINE, SATURATION, SCALING


@dataclass(eq=False)
class Cocoercive(Assumption):
    """A vector field `F` with `dot(F(x) - F(y), x - y) >= beta |F(x) - F(y)|^2` for all x and y.

    The constant `beta` must be known to be positive. In this convention the gradient of a convex
    L-smooth cost is (1/L)-cocoercive; a paper that puts its constant l on the other side has `beta
    = 1/l`. The map has a second moment wherever its argument has one.

    >>> S = sga.Setting("0 < gamma <= 2*beta")
    >>> F, a = S.vector_field("F", zero="x_star"), S.vector("a")
    >>> cocoercive = S.assume(sga.Cocoercive(F, "beta"))
    >>> S.prove("norm(a - gamma*F(a) - x_star)**2 <= norm(a - x_star)**2").status
    'proved'
    """

    F: Term
    beta: Text
    about = MAP
    sentence = "{F} is {beta}-cocoercive"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        F, beta = self.F, S[self.beta]
        needs(S, beta > 0)
        yield for_pairs(lambda x, y: beta * norm(F(x) - F(y)) ** 2 <= dot(F(x) - F(y), x - y))

    def consequences(self, S: Context) -> list[Theorem]:
        return finite_moments(S, self.F, 1 / S[self.beta])

    @property
    def constants(self) -> list[Term]:
        """Its Lipschitz constant, which `S.moments` tries."""
        return [1 / beta for beta in super().constants]

    def samples(self, S: Context) -> Samples:
        return {self.F: [SCALING, AFFINE, SATURATION]}
