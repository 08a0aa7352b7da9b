"""Costs whose Hessian lies between two bounds."""

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel.signature import COST
from sgaproof.kernel.syntax import hessian, spectrum, twice_differentiable
from sgaproof.kernel.terms import Term
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Text
from sgaproof.theories.declaring import everywhere
from sgaproof.theories.samples import BOWL, SHIFTED_BOWL


@dataclass(eq=False)
class HessianBounds(Assumption):
    """A twice differentiable cost with `low I <= hessian(f)(x) <= high I` at every x.

    Args:
        f: The cost, as `S.cost(name, hessian=(low, high))` declares it.
        low: The lower bound on the eigenvalues.
        high: The upper bound.

    Examples:
        >>> S = sga.Setting("0 < nu <= delta")
        >>> J, w = S.cost("J", hessian=("nu", "delta")), S.vector("w")
        >>> S.prove("spectrum(hessian(J)(w), nu, delta)").assumptions
        [HessianBounds(f=J, low=nu, high=delta)]
    """

    f: Term
    low: Text
    high: Text
    about = COST
    sentence = "{f} has its Hessian between {low} and {high}"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        low, high = S[self.low], S[self.high]
        yield twice_differentiable(self.f)
        yield everywhere(lambda x: spectrum(hessian(self.f)(x), low, high))

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL]}
