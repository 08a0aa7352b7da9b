"""Classes of functions, each defined by inequalities that hold at all points.

A function is L-smooth if it is within L/2 |x - y|^2 of each tangent, which is equivalent to an
L-Lipschitz gradient. It is mu-strongly convex if it is at least mu/2 |x - y|^2 above each tangent.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, cited, rules
from sgaproof.kernel.signature import COST, FIELD, VECTOR
from sgaproof.kernel.syntax import (
    TRIVIAL,
    ZERO,
    differentiable,
    dot,
    eq,
    finite,
    forall,
    grad,
    norm,
    spectrum,
    twice_differentiable,
)
from sgaproof.kernel.syntax import hessian as hessian_of
from sgaproof.kernel.terms import Term, as_term, fresh
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.errors import ProofError

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text
    from sgaproof.proof.result import Result

ORIGIN = ZERO[VECTOR]


def everywhere(claim: Callable[[Term], Term]) -> Term:
    return forall(VECTOR, claim, random=True)


def _for_pairs(claim: Callable[[Term, Term], Term]) -> Term:
    return everywhere(lambda x: everywhere(lambda y: claim(x, y)))


def _tangent(f: Term, x: Term, y: Term) -> Term:
    """The tangent of f at y, taken at x."""
    return f(y) + dot(grad(f)(y), x - y)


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
    """A function from vectors to numbers, with the hypotheses of its class.

    `smooth` and `strongly_convex` give the constants, `hessian` bounds the Hessian's spectrum,
    `minimiser` names a point of least value, in the whole space or `over` the set of a projection,
    and `at_least` is a lower bound on the values. With `subgradients`, f need not be
    differentiable, and grad(f) is any choice of them.
    """
    P = S[over] if isinstance(over, Term) else S._names.get(over)
    if over != "" and not (minimiser and (P, "a projection") in S._laws):
        raise InputError(f"`over` is a declared projection, and goes with `minimiser`; got {over}")
    f = S.symbol(name, COST)
    declare_class(S, f, smooth, convex, strongly_convex)
    if hessian is not None:
        low, high = map(S.__getitem__, hessian)
        S.assume(twice_differentiable(f))
        S.assume(everywhere(lambda x: spectrum(hessian_of(f)(x), low, high)))
    elif smooth is None and not subgradients:
        S.assume(differentiable(f))
    if at_least is not None:
        floor = S[at_least]
        S.assume(everywhere(lambda x: floor <= f(x)))
    if P is not None:
        _minimise_over(S, f, S.vector(minimiser), P)
    elif minimiser:
        best = S.vector(minimiser)
        least = S.assume(everywhere(lambda x: f(best) <= f(x)))
        S._laws[f, "minimised"] = least, best
        if smooth is not None:
            S.remember(S.prove(eq(grad(f)(best), 0), gradient_bound(S, f, best)))
        elif not subgradients:
            S.remember(S.apply(cited.fermat(f, best)))
    if smooth is not None:
        lemma = _smooth_is_integrable()
        _keep_finite(S, lemma, {lemma.setting.f: f, lemma.setting.L: S[smooth]})
    return f


def _minimise_over(S: Context, f: Term, best: Term, P: Term) -> None:
    """For a smooth f, no direction into the set descends; steps use that at each P(y) in play."""
    S.assume(eq(P(best), best))
    S._laws[f, "minimised over a set"] = S.assume(everywhere(lambda y: f(best) <= f(P(y)))), best
    if (f, "smooth") not in S._laws:
        return
    y, moved = fresh(VECTOR, True), best - grad(f)(best) / declared(S, f, "smooth")[1]
    descent = [law_at(S, f, "smooth", P(moved), best), law_at(S, P, "a projection", moved, best)]
    stays = S._scope.show(eq(P(moved), best), descent)
    optimal = 0 <= dot(grad(f)(best), P(y) - best)
    S._scope.keep(
        rules.generalize(S._scope.show(optimal, [stays, law_at(S, P, "a projection", moved, y)]), y)
    )
    obtuse = dot(y - P(y), best - P(y)) <= 0
    S._scope.keep(
        rules.generalize(S._scope.show(obtuse, [law_at(S, P, "a projection", y, best)]), y)
    )


def vector_field(
    S: Context,
    name: str,
    lipschitz: Text | None = None,
    monotone: bool = False,
    strongly_monotone: Text | None = None,
    zero: str = "",
) -> Term:
    """A map F from vectors to vectors that need not be a gradient, as in a game or a saddle point.

    `lipschitz` and `strongly_monotone` give the constants, and `zero` names a point with F == 0.
    """
    F = S.symbol(name, (VECTOR, VECTOR))
    if zero:
        S.assume(eq(F(S.vector(zero)), 0))
    if monotone or strongly_monotone is not None:
        mu = S[0 if strongly_monotone is None else strongly_monotone]
        needs(S, mu >= 0)
        claim = _for_pairs(lambda x, y: mu * norm(x - y) ** 2 <= dot(F(x) - F(y), x - y))
        S._laws[F, "monotone"] = S.assume(claim, automatic=False), mu
    if lipschitz is not None:
        L, y = S[lipschitz], fresh(VECTOR, True)
        needs(S, L >= 0)
        if strongly_monotone is not None and S._scope.attempt(L < mu, effort=0):
            raise InputError(f"no map is {L}-Lipschitz and {mu}-strongly monotone")
        claim = _for_pairs(lambda x, y: norm(F(x) - F(y)) ** 2 <= L**2 * norm(x - y) ** 2)
        S._laws[F, "Lipschitz"] = S.assume(claim, automatic=False), L
        _grows_linearly(S, F, L, rules.generalize(law_at(S, F, "Lipschitz", y, ORIGIN), y))
    return F


def declare_class(
    S: Context, f: Term, smooth: Text | None, convex: bool, strongly_convex: Text | None
) -> None:
    """Assume the inequalities that define a class. Steps use them only at the points they name."""

    def assume(kind: str, constant: Term, claim: Callable[[Term, Term], Term]) -> None:
        S._laws[f, kind] = S.assume(_for_pairs(claim), automatic=False), constant

    if smooth is not None:
        L = S[smooth]
        needs(S, L > 0)
        assume("smooth", L, lambda x, y: f(x) <= _tangent(f, x, y) + L / 2 * norm(x - y) ** 2)
        assume("below", L, lambda x, y: _tangent(f, x, y) - L / 2 * norm(x - y) ** 2 <= f(x))
    if strongly_convex is not None:
        mu = S[strongly_convex]
        needs(S, mu >= 0)
        if smooth is not None and S._scope.attempt(S[smooth] < mu, effort=0):
            raise InputError(f"no function is {S[smooth]}-smooth and {mu}-strongly convex")
        assume("convex", mu, lambda x, y: _tangent(f, x, y) + mu / 2 * norm(x - y) ** 2 <= f(x))
    elif convex:
        assume("convex", as_term(0), lambda x, y: _tangent(f, x, y) <= f(x))


def needs(S: Context, sign: Term) -> None:
    if not S._scope.attempt(sign, effort=2):
        raise ProofError(sign, hint="assume this of the constant before this declaration")


def declared(S: Context, f: Term, kind: str) -> tuple[Result, Any]:
    """The hypothesis of one kind on a function, and its constant."""
    if (f, kind) not in S._laws:
        raise InputError(f"{f} was not declared to be {kind}")
    return S._laws[f, kind]


def law_at(S: Context, f: Term, kind: str, *points: Term) -> Theorem:
    return S._scope.instantiate(declared(S, f, kind)[0].proof, points)


def _present(S: Context, f: Term) -> Term:
    """A sampled cost stands for its draw at the present index."""
    return f(S.index) if f.sort == (S.index.sort, COST) else f


def _derived(
    S: Context,
    argument: Callable[[Term, Term], tuple[Term, list[Theorem]]],
    points: tuple[Text, Text],
    reason: str,
    label: str,
) -> Result:
    """Prove a claim at two bare points, which is quick, and then put in the points given."""
    x, y = fresh(VECTOR, True), fresh(VECTOR, True)
    theorem = S._scope.show(*argument(x, y))
    return S._record(S._scope.reuse(theorem, {x: S[points[0]], y: S[points[1]]}), reason, label)


def smoothness(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove f(x) <= f(y) + dot(grad f(y), x - y) + L/2 |x - y|^2, for a smooth cost."""
    return S._record(law_at(S, _present(S, f), "smooth", S[x], S[y]), "smoothness", label)


def convexity(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove f(x) >= f(y) + dot(grad f(y), x - y) + mu/2 |x - y|^2, where mu may be 0."""
    return S._record(law_at(S, _present(S, f), "convex", S[x], S[y]), "convexity", label)


def monotonicity(S: Context, F: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove dot(F(x) - F(y), x - y) >= mu |x - y|^2, for a vector field F; mu may be 0."""
    return S._record(law_at(S, F, "monotone", S[x], S[y]), "monotonicity", label)


def cocoercivity(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """|grad f(x) - grad f(y)|^2 <= 2 L (f(x) - f(y) - dot(grad f(y), x - y)), for a convex f."""
    f = _present(S, f)
    L = declared(S, f, "smooth")[1]

    def argument(x: Term, y: Term) -> tuple[Term, list[Theorem]]:
        change = grad(f)(x) - grad(f)(y)
        z = x - change / L
        claim = norm(change) ** 2 <= 2 * L * (f(x) - f(y) - dot(grad(f)(y), x - y))
        return claim, [law_at(S, f, "smooth", z, x), law_at(S, f, "convex", z, y)]

    return _derived(S, argument, (x, y), "smoothness and convexity", label)


def lipschitz(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """|grad f(x) - grad f(y)|^2 <= L^2 |x - y|^2; for a vector field, with f for its gradient."""
    if f.sort == (VECTOR, VECTOR):
        return S._record(law_at(S, f, "Lipschitz", S[x], S[y]), "Lipschitz continuity", label)
    f = _present(S, f)
    L = declared(S, f, "smooth")[1]

    def argument(x: Term, y: Term) -> tuple[Term, list[Theorem]]:
        change, facts = grad(f)(x) - grad(f)(y), []
        for p, q, z in ((x, y, (x + y - change / L) / 2), (y, x, (x + y + change / L) / 2)):
            facts += [law_at(S, f, "smooth", z, p), law_at(S, f, "below", z, q)]
        return norm(change) ** 2 <= L**2 * norm(x - y) ** 2, facts

    return _derived(S, argument, (x, y), "smoothness", label)


def gradient_bound(S: Context, f: Term, x: Text, label: str = "") -> Result:
    """Prove |grad f(x)|^2 <= 2 L (f(x) - f(x*)), for a smooth f with a minimiser x*."""
    if (f, "minimised") not in S._laws:
        raise InputError(f"{f} was not declared with a `minimiser` in the whole space")
    L, best = declared(S, f, "smooth")[1], declared(S, f, "minimised")[1]

    def argument(x: Term, _: Term) -> tuple[Term, list[Theorem]]:
        claim = norm(grad(f)(x)) ** 2 <= 2 * L * (f(x) - f(best))
        return claim, [law_at(S, f, "smooth", x - grad(f)(x) / L, x)]

    return _derived(S, argument, (x, x), "a gradient step cannot pass the minimum", label)


def projection(S: Context, name: str, containing: Text | None = None) -> Term:
    """The projection on a closed convex set, which may be said to contain a point."""
    P = S.symbol(name, (VECTOR, VECTOR))
    obtuse = _for_pairs(lambda x, y: dot(x - P(x), P(y) - P(x)) <= 0)
    S._laws[P, "a projection"] = S.assume(obtuse, automatic=False), as_term(1)
    if isinstance(containing, str) and containing.isidentifier() and containing not in S._names:
        containing = S.vector(containing)
    if containing is not None:
        S.assume(eq(P(S[containing]), S[containing]))
    y = fresh(VECTOR, True)
    _grows_linearly(S, P, as_term(1), rules.generalize(nonexpansive(S, P, y, ORIGIN).proof, y))
    return P


def nonexpansive(S: Context, P: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove |P(x) - P(y)|^2 <= |x - y|^2, for a projection P."""

    def argument(x: Term, y: Term) -> tuple[Term, list[Theorem]]:
        facts = [law_at(S, P, "a projection", x, y), law_at(S, P, "a projection", y, x)]
        return norm(P(x) - P(y)) ** 2 <= norm(x - y) ** 2, facts

    return _derived(S, argument, (x, y), "a projection does not expand", label)


def _grows_linearly(S: Context, h: Term, L: Term, growth: Theorem) -> None:
    lemma = _lipschitz_is_integrable()
    _keep_finite(S, lemma, {lemma.setting.h: h, lemma.setting.L: L}, growth)


def _keep_finite(S: Context, lemma: Result, values: dict[Term, Term], *facts: Theorem) -> None:
    for field in (TRIVIAL, S.past):
        S._scope.keep(S._scope.reuse(lemma.proof, values | {lemma.setting.G: field}, facts))


def _between(S: Context, low: Term, x: Term, high: Term, using: list[Result]) -> Result:
    return S.apply(axioms.dominated(low, x, high, S.G), using)


@cache
def _lipschitz_is_integrable() -> Result:
    """If y has a second moment given G, so has h(y), for an h that grows at most linearly."""
    from sgaproof.proof.context import Context

    S = Context()
    h, G, L = S.symbol("h", (VECTOR, VECTOR)), S.symbol("G", FIELD), S["L"]
    growth = everywhere(lambda y: norm(h(y) - h(ORIGIN)) ** 2 <= L**2 * norm(y - ORIGIN) ** 2)
    linear, y = S.assume(growth, automatic=False), S.vector("y", random=True)
    T = S.assuming(finite(norm(y) ** 2, G))
    high = 2 * norm(h(ORIGIN)) ** 2 + 2 * L**2 * norm(y) ** 2
    return S.close(_between(T, as_term(0), norm(h(y)) ** 2, high, [linear(y)]), for_all=[y])


@cache
def _smooth_is_integrable() -> Result:
    """If y has a second moment given G, then f(y) has a first and grad f(y) a second."""
    from sgaproof.proof.context import Context

    S, lemma = Context("L > 0"), _lipschitz_is_integrable()
    f, G, y = S.symbol("f", COST), S.symbol("G", FIELD), S.vector("y", random=True)
    declare_class(S, f, "L", False, None)
    growth = S.close(lipschitz(S, f, y, ORIGIN), for_all=[y])
    S.remember(S.use(lemma, h=grad(f), using=growth))
    T = S.assuming(finite(norm(y) ** 2, G))
    below, above = (
        T._record(law_at(T, f, kind, y, ORIGIN), "smoothness") for kind in ("below", "smooth")
    )
    value = _between(T, below.lhs, f(y), above.rhs, [below, above])
    both = T.prove(value.statement & finite(norm(grad(f)(y)) ** 2, G), value)
    return S.close(both, for_all=[y])
