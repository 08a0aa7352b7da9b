"""Declare a cost, with bounds on its Hessian or its values, and where it is least."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations

from sgaproof.errors import InputError
from sgaproof.kernel import cited, rules, syntax
from sgaproof.kernel.signature import COST
from sgaproof.kernel.syntax import dot, eq, grad, hessian, norm, spectrum
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, Fact, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.suggestions import Points
from sgaproof.theories.declaring import U, at_points, declared, everywhere
from sgaproof.theories.functions.convex import Convex, convex_cost, order_the_constants
from sgaproof.theories.functions.curvature import Curvature
from sgaproof.theories.functions.finite_sums import assume_mean
from sgaproof.theories.functions.smooth import Smooth, smooth_cost, step_constant
from sgaproof.theories.operators.projections import Projection
from sgaproof.theories.samples import BOWL, SHIFTED_BOWL


@dataclass(eq=False)
class BoundedBelow(Assumption):
    """A cost `f` with `f(x) >= bound` at every x. The `bound` need not be attained.

    >>> S = sga.Setting()
    >>> f, a = S.cost("f", at_least="f_inf"), S.vector("a")
    >>> S.prove("f(a) - f_inf >= 0").assumptions
    [BoundedBelow(f=f, bound=f_inf)]
    """

    f: Term
    bound: Text
    about = COST
    sentence = "{f} is bounded below by {bound}"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        yield everywhere(lambda x: S[self.bound] <= self.f(x))


@dataclass(eq=False)
class _LeastPoint(Assumption):
    f: Term
    point: Term
    about = COST

    def _least_point(self, cost: Term) -> Term | None:
        return self.point if cost is self.f else None


class Minimiser(_LeastPoint):
    """A `point` at which a cost `f` is least. If f is differentiable, its gradient is 0 there.

    >>> S = sga.Setting()
    >>> f = S.cost("f", minimiser="x_star")
    >>> S.prove("grad(f)(x_star) == 0").cites
    ['fermat']
    """

    sentence = "{point} is a minimiser of {f}"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        self.solution = self.point
        yield everywhere(lambda x: self.f(self.point) <= self.f(x))

    def consequences(self, S: Context) -> Iterator[Result]:
        f, best = self.f, self.point
        if Smooth.find(S, f):
            yield S.prove(eq(grad(f)(best), 0), gradient_bound(S, f, best))
        elif {syntax.differentiable(f), syntax.twice_differentiable(f)} & S._scope.declared.keys():
            yield S.apply(cited.fermat(f, best))

    def inequalities(self, S: Context, points: Points) -> Iterator[Result]:
        if Smooth.find(S, self.f):
            yield from (gradient_bound(S, self.f, x) for x in points.iterates)


@dataclass(eq=False)
class MinimiserOverSet(_LeastPoint):
    """A point of the set of a projection P, with `f(point) <= f(P(x))` at every x."""

    P: Term
    sentence = "{point} is a minimiser of {f} over the set onto which {P} projects"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        yield eq(self.P(self.point), self.point)
        yield everywhere(lambda y: self.f(self.point) <= self.f(self.P(y)))

    def consequences(self, S: Context) -> Iterator[Theorem]:
        """The variational inequality. Its proof: a projected gradient step stays at the point."""
        if not (Smooth.find(S, self.f) or _has_positive_curvature(S, self.f)):
            return
        smooth = smooth_cost(S, self.f)
        P, best, slope = self.P, self.point, grad(self.f)(self.point)
        obtuse, moved = declared(S, Projection, P), best - slope / S[smooth.L]
        descent = [smooth.at(S, P(moved), best), obtuse.at(S, moved, best)]
        stays = S._scope.show(eq(P(moved), best), descent)
        uphill = S._scope.show(0 <= dot(slope, P(U) - best), [stays, obtuse.at(S, moved, U)])
        nearer = S._scope.show(dot(U - P(U), best - P(U)) <= 0, [obtuse.at(S, U, best)])
        yield from (rules.generalize(fact, U) for fact in (uphill, nearer))


def _has_positive_curvature(S: Context, f: Term) -> bool:
    """Whether the Hessian of a cost has an upper bound that is known to be positive."""
    curvature = Curvature.of(S, f)
    return curvature is not None and S._scope.attempt(curvature.high > 0) is not None


def gradient_bound(S: Context, f: Term, x: Text, label: str = "") -> Result:
    """Prove `|grad f(x)|^2 <= 2 L (f(x) - f(x_star))` at `x`, for a smooth `f` with a minimiser.

    If f has only a lower bound, that stands for `f(x_star)`.

    >>> S = sga.Setting("L > 0")
    >>> S.gradient_bound(S.cost("f", smooth="L", minimiser="x_star"), S.vector("a"))
    proved: norm(grad(f)(a))**2 <= 2*L*(f(a) - f(x_star)), if L > 0
    """
    f = S._families.get(f, f)
    if not Minimiser.find(S, f) and (bounded := BoundedBelow.find(S, f)):
        least = S[bounded.bound]
    else:
        least = f(declared(S, Minimiser, f, "with a `minimiser` in the whole space").point)
    L = step_constant(S, smooth := smooth_cost(S, f))
    claim = norm(grad(f)(U)) ** 2 <= 2 * L * (f(U) - least)
    shown = at_points(S, claim, [smooth.at(S, U - grad(f)(U) / L, U)], x, x)
    return S._record(shown, "a gradient step cannot pass the minimum", label)


@dataclass(eq=False)
class HessianBounds(Assumption):
    """A twice differentiable cost with `low I <= hessian(f)(x) <= high I` at every x.

    It lies between the two parabolas of these curvatures that touch it at any point.
    """

    f: Term
    low: Text
    high: Text
    about = COST
    sentence = "{f} has its Hessian between {low} and {high}"
    _stated_by = "formulas"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        yield syntax.twice_differentiable(self.f)
        yield everywhere(lambda x: spectrum(hessian(self.f)(x), S[self.low], S[self.high]))

    def inequalities(self, S: Context, points: Points) -> Iterator[Fact]:
        """The sector bound between gradients and, if the step has values of f, the parabolas."""
        f, curvature = self.f, Curvature(self.f, S[self.low], S[self.high])
        for x, y in combinations(points.of(grad(f)), 2):
            yield from curvature.sector(S, x, y)
            yield curvature.lipschitz(S, x, y)
        if any(f(x) in points.calls for x in points.every):
            smooth, convex = smooth_cost(S, f), convex_cost(S, f, weakly=True)
            yield from smooth.inequalities(S, points)
            yield from (convex.at(S, x, y) for x, y in permutations(points.known, 2))
            if Minimiser.find(S, f) and _has_positive_curvature(S, f):
                yield from (gradient_bound(S, f, x) for x in points.iterates)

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
    mean_of: Term | None = None,
    weights: Text | None = None,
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
        hessian: Two bounds on the spectrum of the Hessian, of any signs; f is then twice
            differentiable. Its smoothness and convexity are proved from them.
        minimiser: The name of a new vector at which f is least. In the whole space, it follows
            that the gradient vanishes there.
        at_least: A lower bound on the values.
        subgradients: Whether f need not be differentiable, and `grad(f)` is any choice of
            subgradients.
        over: A projection, if the minimiser lies in its set and is least only there. Or an index
            from `members`, to declare a cost for each member.
        mean_of: A family of costs, whose values and gradients those of f are the means of. If the
            members are smooth or convex, then so is f, with the mean of their constants.
        weights: With `mean_of`, the weight of a member, such as `w(i)`, in place of 1/n.

    >>> S = sga.Setting("0 < mu <= L")
    >>> f, a = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star"), S.vector("a")
    >>> S.prove("f(a) - f(x_star) >= mu/2*norm(a - x_star)**2").status
    'proved'
    """
    P = S[over] if isinstance(over, Term) else S._names.get(over)
    if over != "" and not (minimiser and P is not None and Projection.find(S, P)):
        wanted = "`over` is a declared projection, and goes with `minimiser`"
        raise InputError(f"{wanted}; got {over}. For a named set X, use S.minimiser(..., over=X)")
    f = S.symbol(name, COST)
    assume_curvature(S, f, smooth, convex, strongly_convex)
    if mean_of is not None:
        assume_mean(S, f, S[mean_of], None if weights is None else S[weights])
    elif weights is not None:
        raise InputError("`weights` go with `mean_of`")
    order_the_constants(S, f)
    if hessian is not None:
        S.assume(HessianBounds(f, *(S[bound] for bound in hessian)))
    elif not subgradients and not Smooth.find(S, f):
        S.assume(syntax.differentiable(f))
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
