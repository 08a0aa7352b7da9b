"""Recalls 6 and 7 for a complex argument, and what (3.114) says of a cost.

A complex vector is as long as its coordinates, and those of the Wirtinger gradient are half the
real gradient.
"""

from collections.abc import Sequence

from sgaproof import COST, Result, Setting, grad, norm
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.complex_domain import algorithm
from sgaproof.lectures.sayed.costs import conditions_on_the_cost
from sgaproof.theories import complex as cx
from sgaproof.theories import functions
from sgaproof.theories.complex import block_eq, blockwise, complex_vector, name_block, wirtinger


def wirtinger_lipschitz(h: str) -> str:
    return f"for all x: for all y: norm(grad(J)(x)/{h} - grad(J)(y)/{h}) <= delta/{h}*norm(x - y)"


def chained(S: Setting, first: Sequence[Result], second: Sequence[Result], label: str) -> Result:
    """From `A iff B` and `B iff C`, each as its two implications, conclude `A iff C`."""
    directions = []
    for there, on in ((first[0], second[0]), (second[1], first[1])):
        given, _ = there.statement.args
        T = S.case(given)
        directions.append(S.close(T.apply(on, T.apply(there))))
    return S.together(*directions, label=label)


def halved_lipschitz(S: Setting) -> list[Result]:
    """A gradient is delta-Lipschitz if and only if the Wirtinger one is delta/2-Lipschitz."""
    pair = functions.lipschitz_gradient(S.J, S.delta), wirtinger_lipschitz("2")
    directions = []
    for given, goal in (pair, pair[::-1]):
        T = S.branch()
        directions.append(S.close(T.prove(goal, T.assume(given))))
    return directions


@section("""
    71  Recalls 6 and 7: curvature in the complex domain
    complex-norm      a complex vector is as long as its coordinates                our own
    complex-gradient  the Wirtinger gradient has half the real one for coordinates  our own
    recall6-complex   strong convexity, by the complex Hessian
    recall7-complex   a Lipschitz gradient, by the complex Hessian
""")
def complex_curvature() -> Setting:
    S = algorithm.complex_data()
    J, x, nu, delta = S.symbol("J", COST), S.vector("x"), S["nu"], S["delta"]
    S.assume("J is twice differentiable")
    w, gradient = name_block(S, "w", complex_vector(x)), grad(J)(x)
    same_length = block_eq(cx.adjoint(w) @ w, norm(x) ** 2)
    blockwise(S, same_length, cx.hermitian_product(S, x, x), "complex-norm")
    half = block_eq(wirtinger(gradient), complex_vector(gradient / 2))
    blockwise(S, half, label="complex-gradient")

    by_hessian = S.split(functions.convexity_by_hessian(S, J, nu))
    chained(S, by_hessian, S.split(cx.halved_curvature(S, J, nu)), "recall6-complex")

    T = S.assuming(functions.strongly_convex(J, 0))
    to_complex, to_real = T.split(cx.halved_curvature(T, J, delta, above=True))
    by_hessian, halved = T.split(functions.lipschitz_by_hessian(T, J, delta)), halved_lipschitz(S)
    real = T.split(chained(T, [to_real, to_complex], by_hessian[::-1], ""))
    chained(T, real, halved, "recall7-complex")
    return S


@section("""
    71.5  The condition on the cost, for real and for complex data
    3.114-remark  the real gradient is delta-Lipschitz, and the Wirtinger one delta/h
""")
def condition_on_the_cost() -> Setting:
    """(3.114) gives the real form the bounds (3.2), and so all that they mean."""
    S = algorithm.either_data("0 < nu <= delta")
    bounded = algorithm.bounded_hessian(S, S.symbol("J", COST))
    equivalence = S.use(conditions_on_the_cost().results["assumption-3.1-equivalence"])
    strong, smooth = S.split(S.apply(S.split(equivalence)[0], bounded))
    S.together(strong, smooth, S.prove(wirtinger_lipschitz("h"), smooth), label="3.114-remark")
    return S
