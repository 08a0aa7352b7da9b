"""Recalls 6 and 7 for a complex argument, and what (3.114) says of a cost.

A complex vector is as long as its coordinates, and those of the Wirtinger gradient are half the
real gradient.
"""

from sgaproof.calculus import Result, Setting
from sgaproof.calculus.complex_blocks import blockwise
from sgaproof.calculus.complex_form import complex_vector, inner_product, wirtinger
from sgaproof.calculus.complex_hessians import equivalent_bounds, hessian_bound
from sgaproof.calculus.logic import conjuncts, follows
from sgaproof.kernel import blocks, cited_derivatives, rules
from sgaproof.kernel.blocks import adjoint, block, block_eq
from sgaproof.kernel.cited_derivatives import for_pairs, lipschitz_gradient, strongly_convex
from sgaproof.kernel.signature import COST
from sgaproof.kernel.syntax import IDENTITY, all_of, grad, hessian, iff, norm, twice_differentiable
from sgaproof.kernel.terms import Term
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.complex_domain.algorithm import bounded_hessian, complex_data


def halves(equivalence: Result) -> list[Result]:
    """The two directions of an equivalence."""
    S = equivalence.setting
    return [S.record(part, "one direction") for part in conjuncts(equivalence.proof)]


def equivalent(S: Setting, a: Term, b: Term, using: list[Result], label: str = "") -> Result:
    """Join implications into an equivalence."""
    directions = [follows(direction, *S.adopt(using)) for direction in iff(a, b).args]
    return S.record(rules.restate(iff(a, b), *directions), "both directions", label)


def entails(S: Setting, a: Term, b: Term) -> Result:
    T = S.branch()
    return S.close(T.prove(b, T.assume(a)))


def halved(S: Setting, real: Term, c: Term, above: bool) -> Result:
    """`real`, a bound c on the curvature of J everywhere, is a bound c/2 on its complex Hessian."""
    x, H = S.x, hessian(S.J)(S.x)
    to_real, to_complex = halves(equivalent_bounds(S, H, c / 2, above))
    law = blocks.order_means(*((H, c * IDENTITY) if above else (c * IDENTITY, H)))
    to_form, from_form = halves(S.apply(law))

    T = S.branch()
    form = T.close(T.pathwise(T.assume(real), x, S.Y), for_all=[S.Y])
    order = T.apply(from_form, [form, T.apply(cited_derivatives.schwarz(S.J, x))])
    bound = T.close(T.apply(to_complex, order), for_all=[x])

    U = S.branch()
    form = U.apply(to_form, U.apply(to_real, U.assume(bound.statement)(x)))
    back = U.close(U.prove(form.statement.args[1], form)(S.y), for_all=[x, S.y])
    return equivalent(S, real, bound.statement, [S.close(bound), S.close(back)])


def wirtinger_lipschitz(J: Term, c: Term) -> Term:
    return for_pairs(lambda x, y: norm(grad(J)(x) / 2 - grad(J)(y) / 2) <= c * norm(x - y))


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
    S = complex_data()
    J, x, nu, delta = S.symbol("J", COST), S.vector("x"), S["nu"], S["delta"]
    S.vector("y"), S.vector("Y", random=True)
    S.assume(twice_differentiable(J))
    w, gradient = complex_vector(x), grad(J)(x)
    blockwise(S, block_eq(adjoint(w) @ w, norm(x) ** 2), inner_product(S, x, x), "complex-norm")
    half = block_eq(wirtinger() @ block(gradient), complex_vector(gradient / 2))
    blockwise(S, half, label="complex-gradient")

    convex = S.apply(cited_derivatives.strong_convexity(J, nu))
    lower = halved(S, halves(convex)[0].statement.args[1], nu, above=False)
    at_least = halves(lower)[0].statement.args[1]
    sixth = equivalent(S, strongly_convex(J, nu), at_least, [convex, lower], "recall6-complex")

    T = S.assuming(strongly_convex(J, 0))
    smooth = T.apply(cited_derivatives.smoothness(J, delta))
    upper = halved(S, halves(smooth)[0].statement.args[1], delta, above=True)
    at_most, lipschitz = halves(upper)[0].statement.args[1], wirtinger_lipschitz(J, delta / 2)
    pair = (lipschitz_gradient(J, delta), lipschitz)
    scaled = equivalent(S, *pair, [entails(S, *pair), entails(S, *pair[::-1])])
    seventh = equivalent(T, at_most, lipschitz, [smooth, upper, scaled], "recall7-complex")

    U = S.assuming("0 < nu")
    bounds = [bounded_hessian(U)(x), U.prove("h == 2")]
    low, high = (
        U.close(U.prove(hessian_bound(hessian(J)(x), c / 2, above), bounds), for_all=[x])
        for c, above in [(nu, False), (delta, True)]
    )
    strong = U.apply(halves(sixth)[1], low)
    complex_ = U.apply(
        U.use(halves(seventh)[0], using=U.prove(strongly_convex(J, 0), strong)), high
    )
    real = U.apply(halves(scaled)[1], complex_)
    over_h = U.prove(wirtinger_lipschitz(J, delta / S.h), complex_)
    facts = [strong, real, over_h]
    U.prove(all_of(fact.statement for fact in facts), facts, "3.114-remark")
    return S
