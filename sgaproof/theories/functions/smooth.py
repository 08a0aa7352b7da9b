"""Smooth costs: those with a Lipschitz gradient."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from sgaproof.kernel import axioms
from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.builders import COST, FIELD, TRIVIAL, VECTOR, finite, grad, norm
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Assumption, Fact, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.errors import ProofError
from sgaproof.proof.suggestions import Points
from sgaproof.theories.declaring import MAP, ORIGIN, U, V, declared, for_pairs, needs
from sgaproof.theories.functions.curvature import ABOVE, Curvature, tangent
from sgaproof.theories.operators.fields import Lipschitz, linear_growth
from sgaproof.theories.samples import BOWL, HUBER, SHIFTED_BOWL, WELL


class Descending(Assumption):
    """A class of costs that has a descent lemma, which `smoothness` gives."""

    f: Term

    @abstractmethod
    def _descent(self, S: Context, x: Term, y: Term) -> Theorem:
        """The parabola above f that touches it at `y`, taken at `x`."""

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The descent lemma, from each iterate to those `points` that a step may lead to."""
        valued = (x for x in points.every if self.f(x) in points.calls)
        # A sum, or the value of a map such as a prox, that is yet known is a step with no noise.
        ahead = [x for x in valued if x not in points.known or x.op == "add" or x in points.calls]
        return (self._descent(S, x, y) for x, y in product(ahead, points.iterates) if x is not y)


@dataclass(eq=False)
class Smooth(Descending):
    """A cost `f` whose gradient is Lipschitz, with a constant `L` that is known to be positive.

    It assumes `|f(x) - f(y) - dot(grad f(y), x - y)| <= L/2 |x - y|^2`, which is equivalent.

    >>> S = sga.Setting("L > 0")
    >>> smooth, a = S.assume(Smooth(S.cost("f"), "L")), S.vector("a")
    >>> S.prove("f(a - grad(f)(a)/L) <= f(a)").assumptions
    [Smooth(f=f, L='L')]
    """

    f: Term
    L: Text
    about = COST
    sentence = "{f} is {L}-smooth"
    _stated_by = "sentence"
    _differentiable = True

    def hypotheses(self, S: Context) -> Iterator[Term]:
        f, L = self.f, S[self.L]
        needs(S, L > 0)
        yield for_pairs(lambda x, y: f(x) <= tangent(f, x, y) + L / 2 * norm(x - y) ** 2)
        yield for_pairs(lambda x, y: tangent(f, x, y) - L / 2 * norm(x - y) ** 2 <= f(x))

    def consequences(self, S: Context) -> Iterable[Fact]:
        if self.f.random:  # a sampled cost has hypotheses on its moments
            return ()
        return [lemmas.reuse(S, _moments(), f=self.f, L=S[self.L], G=G) for G in (TRIVIAL, S.past)]

    def between(self, S: Context, x: Term, y: Term) -> Iterator[Result]:
        yield lipschitz(S, self.f, x, y)

    def _descent(self, S: Context, x: Term, y: Term) -> Theorem:
        return self.at(S, x, y)

    def _below(self, S: Context, x: Term, y: Term) -> Theorem:
        """The parabola beneath f that touches it at `y`, taken at `x`."""
        return S._scope.instantiate(self.assumed[1].proof, [x, y])

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL, HUBER, WELL]}


class _ByCurvature(Smooth):
    """The descent lemma, where it is a theorem on the Hessian and no hypothesis."""

    def __init__(self, curvature: Curvature) -> None:
        self.f, self.L, self.curvature = curvature.f, curvature.high, curvature

    def at(self, S: Context, *points: Term) -> Theorem:
        return self.curvature.parabola(S, ABOVE, *points)


def smooth_cost(S: Context, f: Term) -> Smooth:
    """The smoothness of a cost: as it was declared, or else from the bounds on its Hessian."""
    if not Smooth.find(S, f) and (curvature := Curvature.of(S, f)):
        return _ByCurvature(curvature)
    return declared(S, Smooth, f)


def step_constant(S: Context, smooth: Smooth) -> Term:
    """Its L, for a proof that takes a gradient step of 1/L."""
    if not S._scope.attempt((L := S[smooth.L]) > 0, effort=2):
        raise ProofError(L > 0, hint=f"this needs a positive bound on the Hessian of {smooth.f}")
    return L


def smoothness(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove the descent lemma `f(x) <= f(y) + dot(grad f(y), x - y) + L/2 |x - y|^2`.

    Here `f` is a smooth cost or sampled cost, and `x` and `y` are any points. If only its Hessian
    is bounded, L is the upper bound. A class such as `GeneralisedSmooth` has a lemma of its own.

    >>> S = sga.Setting("L > 0")
    >>> S.smoothness(S.cost("f", smooth="L"), S.vector("a"), S.vector("b"))
    proved: f(a) <= f(b) + dot(grad(f)(b), a - b) + L/2*norm(a - b)**2
    """
    other = None if Smooth.find(S, f) else Descending.find(S, f)
    return S._record((other or smooth_cost(S, f))._descent(S, S[x], S[y]), "smoothness", label)


def lipschitz(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove `|grad f(x) - grad f(y)|^2 <= L^2 |x - y|^2`, at any points `x` and `y`.

    Here `f` is a smooth cost or sampled cost, or a Lipschitz vector field in place of the gradient.
    If only the Hessian is bounded, by low and high, L is the larger of high and -low.

    >>> S = sga.Setting("L > 0")
    >>> S.lipschitz(S.cost("f", smooth="L"), S.vector("a"), S.vector("b"))
    proved: norm(grad(f)(a) - grad(f)(b))**2 <= L**2*norm(a - b)**2, if L > 0
    """
    if f.sort == MAP:
        field = declared(S, Lipschitz, f, "to be Lipschitz")
        return S._record(field.at(S, S[x], S[y]), "Lipschitz continuity", label)
    smooth = smooth_cost(S, f)
    if isinstance(smooth, _ByCurvature):
        return S._record(smooth.curvature.lipschitz(S, S[x], S[y]), "bounds on the Hessian", label)
    L, change, facts = S[smooth.L], grad(smooth.f)(U) - grad(smooth.f)(V), []
    for p, q, z in ((U, V, (U + V - change / L) / 2), (V, U, (U + V + change / L) / 2)):
        facts += [smooth.at(S, z, p), smooth._below(S, z, q)]
    claim = norm(change) ** 2 <= L**2 * norm(U - V) ** 2
    return S._record(by_parabolas(S, claim, L, facts, x, y), "smoothness", label)


def by_parabolas(
    S: Context, claim: Term, L: Term, bounds: list[Theorem], x: Text, y: Text
) -> Theorem:
    """A claim at the bare points U and V that is 2*L times a sum of bounds, then at `x` and `y`."""
    sign, (low, high) = S._scope.show(0 < L), claim.args
    summands = [Summand(Fraction(2), (bound.statement, 0 < L)) for bound in bounds]
    certificate = Certificate((), (*summands, Summand(Fraction(1), (high < low,))))
    law = follows(claim, sign, *bounds, certificate=certificate)
    return S._scope.reuse(law, {U: S[x], V: S[y]})


class _InTheLemma(Smooth):
    """Smoothness without the moments, which the lemma has yet to prove."""

    def consequences(self, S: Context) -> Iterable[Fact]:
        return ()


@lemmas.on(VECTOR, "y", "L > 0")
def _moments(S: Context) -> Result:
    """If y has a second moment given G, then f(y) has a first and grad f(y) a second."""
    f, G, y = S.symbol("f", COST), S.symbol("G", FIELD), S.y
    S.assume(_InTheLemma(f, S.L))
    smooth, growth = declared(S, Smooth, f), S.close(lipschitz(S, f, y, ORIGIN), for_all=[y])
    S.remember(S.use(linear_growth(), h=grad(f), using=growth))
    T = S.assuming(finite(norm(y) ** 2, G))
    below, above = smooth.assumed[1](y, ORIGIN), smoothness(S, f, y, ORIGIN)
    value = T.apply(axioms.dominated(below.lhs, f(y), above.rhs, G), [below, above])
    both = T.prove(value.statement & finite(norm(grad(f)(y)) ** 2, G), value)
    return S.close(both, for_all=[y])
