"""Declare a cost, with the assumptions of its class."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST
from sgaproof.kernel.syntax import differentiable, hessian, spectrum, twice_differentiable
from sgaproof.kernel.terms import Term
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Text
from sgaproof.theories.declaring import everywhere
from sgaproof.theories.functions.convex import Convex
from sgaproof.theories.functions.minimisers import BoundedBelow, Minimiser, MinimiserOverSet
from sgaproof.theories.functions.smooth import Smooth
from sgaproof.theories.operators.projections import Projection
from sgaproof.theories.samples import BOWL, SHIFTED_BOWL


@dataclass(eq=False)
class HessianBounds(Assumption):
    """A twice differentiable cost with `low I <= hessian(f)(x) <= high I` at every x."""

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


def cost(
    S: Context,
    name: str,
    smooth: Text | None = None,
    convex: bool = False,
    strongly_convex: Text | None = None,
    hessian: tuple[Text, Text] | None = None,
    minimiser: str = "",
    at_least: Text | None = None,
    subgradients: bool = False,
    over: Term | str = "",
) -> Term:
    """Declare a function f from vectors to numbers, with the assumptions of its class.

    Assume the signs of the constants first. For a smooth cost, the means that a proof needs are
    shown finite from the second moment of the point.

    Args:
        name: The name of the cost.
        smooth: L, if `f(x)` is within `L/2 |x - y|^2` of its tangent at y. This is equivalent to
            an L-Lipschitz gradient.
        convex: Whether `f(x)` is at least its tangent at y.
        strongly_convex: mu, if `f(x)` is at least `mu/2 |x - y|^2` above that tangent.
        hessian: Two bounds on the spectrum of the Hessian; f is then twice differentiable.
        minimiser: The name of a new vector at which f is least. In the whole space, it follows
            that the gradient vanishes there.
        at_least: A lower bound on the values.
        subgradients: Whether f need not be differentiable, and `grad(f)` is any choice of
            subgradients.
        over: A projection, if the minimiser lies in its set and is least only there.

    >>> S = sga.Setting("0 < mu <= L")
    >>> f, a = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star"), S.vector("a")
    >>> S.prove("f(a) - f(x_star) >= mu/2*norm(a - x_star)**2").status
    'proved'
    """
    P = S[over] if isinstance(over, Term) else S._names.get(over)
    if over != "" and not (minimiser and P is not None and Projection.find(S, P)):
        raise InputError(f"`over` is a declared projection, and goes with `minimiser`; got {over}")
    f = S.symbol(name, COST)
    assume_curvature(S, f, smooth, convex, strongly_convex)
    if hessian is not None:
        S.assume(HessianBounds(f, *(S[bound] for bound in hessian)))
    elif smooth is None and not subgradients:
        S.assume(differentiable(f))
    if at_least is not None:
        S.assume(BoundedBelow(f, S[at_least]))
    if minimiser:
        best = S.vector(minimiser)
        S.assume(Minimiser(f, best) if P is None else MinimiserOverSet(f, best, P))
    return f


def assume_curvature(
    S: Context, f: Term, smooth: Text | None, convex: bool, strongly_convex: Text | None
) -> None:
    """Put in force what these arguments of `cost` and of `sampled_cost` say."""
    if smooth is not None:
        S.assume(Smooth(f, S[smooth]))
    if convex or strongly_convex is not None:
        S.assume(Convex(f, None if strongly_convex is None else S[strongly_convex]))
