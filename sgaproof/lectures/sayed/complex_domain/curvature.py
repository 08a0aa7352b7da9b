"""Recalls 6 and 7 for a complex argument, and what (3.114) says of a cost.

A complex vector is as long as its coordinates, and those of the Wirtinger gradient are half the
real gradient.
"""

from functools import cache

from sgaproof import Result, Setting
from sgaproof.kernel import blocks, cited_derivatives, rules
from sgaproof.kernel.blocks import adjoint, block, block_eq
from sgaproof.kernel.cited_derivatives import (
    curvature,
    for_pairs,
    lipschitz_gradient,
    strongly_convex,
)
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import IDENTITY, forall, grad, hessian, iff, norm, twice_differentiable
from sgaproof.kernel.terms import Term, open_binder
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.complex_domain.algorithm import bounded_hessian, complex_data
from sgaproof.proof.conjunctions import part, together
from sgaproof.proof.engine.logic import follows
from sgaproof.theories.complex.hessians import equivalent_bounds, hessian_bound
from sgaproof.theories.complex.matrices import abbreviate, blockwise
from sgaproof.theories.complex.real_form import complex_vector, inner_product, wirtinger


def smooth_cost() -> Setting:
    S = complex_data()
    S.assume(twice_differentiable(S.symbol("J", COST)))
    return S


def equivalent(S: Setting, a: Term, b: Term, using: list[Result], label: str = "") -> Result:
    """Join implications into an equivalence."""
    directions = [follows(direction, *S._adopt(using)) for direction in iff(a, b).args]
    return S._record(rules.restate(iff(a, b), *directions), "both directions", label)


def everywhere(J: Term, c: Term, above: bool) -> Term:
    """c bounds the complex Hessian at every point."""
    return forall(VECTOR, lambda x: hessian_bound(hessian(J)(x), c, above))


def wirtinger_lipschitz(J: Term, c: Term) -> Term:
    return for_pairs(lambda x, y: norm(grad(J)(x) / 2 - grad(J)(y) / 2) <= c * norm(x - y))


@cache
def halved_curvature(above: bool) -> Result:
    """A bound c on the curvature of J is a bound c/2 on its complex Hessian."""
    S, way = smooth_cost(), -1 if above else 1
    J, c, x, y, Y = S.J, S["c"], S.vector("x"), S.vector("y"), S.vector("Y", random=True)

    def curved(x: Term, y: Term) -> Term:
        low, high = (c * norm(y) ** 2, curvature(J, x, y))[::way]
        return low <= high

    real, halved = for_pairs(curved), everywhere(J, c / 2, above)
    transform = equivalent_bounds(S, hessian(J)(x), c / 2, above)
    meaning = S.apply(blocks.order_means(*(c * IDENTITY, hessian(J)(x))[::way]))

    T = S.branch()
    form = T.close(T.pathwise(T.assume(real), x, Y), for_all=[Y])
    order = T.apply(part(meaning, 1), [form, T.apply(cited_derivatives.schwarz(J, x))])
    there = T.close(T.apply(part(transform, 1), order), for_all=[x])

    U = S.branch()
    order = U.apply(part(transform, 0), U.assume(halved)(x))
    back = U.close(part(U.apply(part(meaning, 0), order), 1)(y), for_all=[x, y])
    return equivalent(S, real, halved, [S.close(there), S.close(back)])


def halved_lipschitz(S: Setting, delta: Term) -> Result:
    """A delta-Lipschitz gradient is a delta/2-Lipschitz Wirtinger gradient."""
    pair, directions = (lipschitz_gradient(S.J, delta), wirtinger_lipschitz(S.J, delta / 2)), []
    for given, goal in (pair, pair[::-1]):
        T = S.branch()
        directions.append(S.close(T.prove(goal, T.assume(given))))
    return together(S, *directions)


@section(
    71,
    "Recalls 6 and 7: curvature in the complex domain",
    {
        "complex-norm": "a complex vector is as long as its coordinates",
        "complex-gradient": "the Wirtinger gradient has half the real one for coordinates",
        "recall6-complex": "strong convexity, by the complex Hessian",
        "recall7-complex": "a Lipschitz gradient, by the complex Hessian",
        "3.114-remark": "the real gradient is delta-Lipschitz, and the Wirtinger one delta/h",
    },
)
def complex_curvature() -> Setting:
    S = smooth_cost()
    J, x, nu, delta = S.J, S.vector("x"), S["nu"], S["delta"]
    w, gradient = abbreviate(S, "w", complex_vector(x)), grad(J)(x)
    blockwise(S, block_eq(adjoint(w) @ w, norm(x) ** 2), inner_product(S, x, x), "complex-norm")
    half = block_eq(wirtinger() @ block(gradient), complex_vector(gradient / 2))
    blockwise(S, half, label="complex-gradient")

    at_least, at_most = everywhere(J, nu / 2, above=False), everywhere(J, delta / 2, above=True)
    facts = [
        S.apply(cited_derivatives.strong_convexity(J, nu)),
        S.use(halved_curvature(False), c=nu),
    ]
    sixth = equivalent(S, strongly_convex(J, nu), at_least, facts, "recall6-complex")

    T, halved = S.assuming(strongly_convex(J, 0)), halved_lipschitz(S, delta)
    facts = [
        T.apply(cited_derivatives.smoothness(J, delta)),
        T.use(halved_curvature(True), c=delta),
    ]
    lipschitz = wirtinger_lipschitz(J, delta / 2)
    seventh = equivalent(T, at_most, lipschitz, [*facts, halved], "recall7-complex")

    U = S.assuming("0 < nu")
    bounds = [bounded_hessian(U)(x), U.prove("h == 2")]
    low = U.close(U.prove(open_binder(at_least, x), bounds), for_all=[x])
    high = U.close(U.prove(open_binder(at_most, x), bounds), for_all=[x])
    strong = U.apply(part(sixth, 1), low)
    convex = U.prove(strongly_convex(J, 0), strong)
    smooth = U.apply(U.use(part(seventh, 0), using=convex), high)
    over_h = U.prove(wirtinger_lipschitz(J, delta / S.h), smooth)
    together(U, strong, U.apply(part(halved, 1), smooth), over_h, label="3.114-remark")
    return S
