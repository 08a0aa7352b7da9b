"""Convex and strongly convex costs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, product

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.builders import COST, IDENTITY, dot, grad, norm
from sgaproof.proof.assumptions import Assumption, Fact, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.errors import ProofError
from sgaproof.proof.suggestions import Points
from sgaproof.theories.declaring import ORIGIN, U, V, declared, for_pairs, needs
from sgaproof.theories.functions.curvature import BELOW, Curvature, tangent
from sgaproof.theories.functions.smooth import Smooth, by_parabolas, smooth_cost, step_constant
from sgaproof.theories.samples import BOWL, CONE, HUBER, SHIFTED_BOWL

_A, _B, _MU = (variable(f"_{name}", random=True) for name in ("a", "b", "mu"))


@dataclass(eq=False)
class Convex(Assumption):
    """A convex cost `f`, with `f(x) >= f(y) + dot(grad f(y), x - y) + mu/2 |x - y|^2`.

    The constant `mu` of strong convexity may be left out. It must be known not to be negative.

    >>> S = sga.Setting("mu > 0")
    >>> f, a, b = S.cost("f", strongly_convex="mu"), S.vector("a"), S.vector("b")
    >>> S.prove("dot(grad(f)(a) - grad(f)(b), a - b) >= mu*norm(a - b)**2").assumptions
    [Convex(f=f, mu=mu)]
    """

    f: Term
    mu: Text | None = None
    about = COST
    sentence = "{f} is convex"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> list[Term]:
        f = self.f
        if self.mu is None:
            return [for_pairs(lambda x, y: tangent(f, x, y) <= f(x))]
        mu, self.sentence = S[self.mu], "{f} is {mu}-strongly convex"
        needs(S, mu >= 0)
        if (smooth := Smooth.find(S, f)) and S._scope.attempt(S[smooth.L] < mu, effort=0):
            raise InputError(f"no function is {S[smooth.L]}-smooth and {mu}-strongly convex")
        return [for_pairs(lambda x, y: tangent(f, x, y) + mu / 2 * norm(x - y) ** 2 <= f(x))]

    def _above_tangent(self, S: Context, x: Term, y: Term) -> Theorem:
        """That f at `x` lies above its tangent at `y`, without the square of strong convexity."""
        if self.mu is None:
            return self.at(S, x, y)
        law, mu = lemma(0 <= _MU, _A + _MU / 2 * norm(U) ** 2 <= _B, _A <= _B), S[self.mu]
        values = {_MU: mu, _A: tangent(self.f, x, y), _B: self.f(x), U: x - y}
        return applied(law, values, self.at(S, x, y), S._scope.show(0 <= mu))

    def inequalities(self, S: Context, points: Points) -> Iterator[Fact]:
        """Its tangents at the known points and, if it is smooth, cocoercivity."""
        f = self.f
        # With a minimiser, the bound on the gradient serves for cocoercivity, and is smaller.
        minimised = any(a.subject is f and a.solution is not None for a in S._assumptions)
        if Smooth.find(S, f) and not minimised:
            to_solutions = product(points.iterates, points.solutions)
            for x, y in to_solutions if f.random else combinations(points.known, 2):
                yield cocoercivity(S, f, x, y)
        if not f.random:
            yield from (self.at(S, x, y) for x, y in permutations(points.known, 2))

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL, HUBER, CONE]}


def order_the_constants(S: Context, f: Term) -> None:
    """Remember that mu <= L, for a cost that is mu-strongly convex and L-smooth."""
    smooth, convex, scope = Smooth.find(S, f), Convex.find(S, f), S._scope
    if smooth is None or convex is None or convex.mu is None:
        return
    mu, L = S[convex.mu], S[smooth.L]
    if not scope.attempt(mu <= L):
        # Some vector is not 0, which the kernel knows as Tr(I) >= 1.
        A, tangents = (L - mu) * IDENTITY, [law.at(S, U, ORIGIN) for law in (smooth, convex)]
        form = rules.generalize(scope.show(0 <= dot(U, A @ U), tangents), U)
        *_, sign, dimension, _ = conjuncts(axioms.trace_means(A, A))
        S._keep(by_certificate(mu <= L, [rules.modus_ponens(sign, form), dimension]))


class _ByCurvature(Convex):
    """The bound by a tangent, where it is a theorem on the Hessian. Here mu may be negative."""

    def __init__(self, curvature: Curvature) -> None:
        self.f, self.mu, self.curvature = curvature.f, curvature.low, curvature

    def at(self, S: Context, *points: Term) -> Theorem:
        return self.curvature.parabola(S, BELOW, *points)


def convex_cost(S: Context, f: Term, weakly: bool = False) -> Convex:
    """The convexity of a cost: as it was declared, or else from the bounds on its Hessian."""
    if Convex.find(S, f) or not (curvature := Curvature.of(S, f)):
        return declared(S, Convex, f)
    if not weakly and not S._scope.attempt(0 <= curvature.low, effort=2):
        hint = f"{f} is known to be convex only if the lower bound on its Hessian is not negative"
        raise ProofError(0 <= curvature.low, hint=hint)
    return _ByCurvature(curvature)


def convexity(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove `f(x) >= f(y) + dot(grad f(y), x - y) + mu/2 |x - y|^2`, where mu may be 0.

    Here `f` is a convex cost or sampled cost, and `x` and `y` are any points. If only its Hessian
    is bounded, mu is the lower bound, of whatever sign.

    >>> S = sga.Setting()
    >>> S.convexity(S.cost("f", convex=True), S.vector("a"), S.vector("b"))
    proved: f(b) + dot(grad(f)(b), a - b) <= f(a)
    """
    return S._record(convex_cost(S, f, weakly=True).at(S, S[x], S[y]), "convexity", label)


def cocoercivity(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove `|grad f(x) - grad f(y)|^2 <= 2 L (f(x) - f(y) - dot(grad f(y), x - y))`.

    Here `f` is a smooth and convex cost or sampled cost, and `x` and `y` are any points.

    >>> S = sga.Setting("L > 0")
    >>> S.cocoercivity(S.cost("f", smooth="L", convex=True), S.vector("a"), S.vector("b"))
    proved: norm(grad(f)(a) - grad(f)(b))**2 <= 2*L*(f(a) - f(b) - dot(grad(f)(b), a - b)),
      if L > 0
    """
    smooth, convex = smooth_cost(S, f), convex_cost(S, f)
    f, L = smooth.f, step_constant(S, smooth)
    change = grad(f)(U) - grad(f)(V)
    claim = norm(change) ** 2 <= 2 * L * (f(U) - f(V) - dot(grad(f)(V), U - V))
    facts = [smooth.at(S, U - change / L, U), convex._above_tangent(S, U - change / L, V)]
    return S._record(by_parabolas(S, claim, L, facts, x, y), "smoothness and convexity", label)
