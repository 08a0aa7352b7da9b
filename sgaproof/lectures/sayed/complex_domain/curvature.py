"""Recalls 6 and 7 for a complex argument, and what (3.114) says of a cost.

A complex vector is as long as its coordinates, and those of the Wirtinger gradient are half the
real gradient.
"""

from collections.abc import Sequence

from sgaproof import COST, Result, Setting, grad, norm
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.complex_domain.algorithm import complex_data, with_two
from sgaproof.theories import complex as cx
from sgaproof.theories import functions
from sgaproof.theories.complex import block_eq, blockwise, complex_vector, name_block, wirtinger


def wirtinger_lipschitz(c: str) -> str:
    return f"for all x: for all y: norm(grad(J)(x)/2 - grad(J)(y)/2) <= {c}*norm(x - y)"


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
    pair = functions.lipschitz_gradient(S.J, S.delta), wirtinger_lipschitz("delta/2")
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
    3.114-remark      the real gradient is delta-Lipschitz, and the Wirtinger one delta/h
""")
def complex_curvature() -> Setting:
    S = complex_data()
    J, x, nu, delta = S.symbol("J", COST), S.vector("x"), S["nu"], S["delta"]
    S.assume("J is twice differentiable")
    w, gradient = name_block(S, "w", complex_vector(x)), grad(J)(x)
    same_length = block_eq(cx.adjoint(w) @ w, norm(x) ** 2)
    blockwise(S, same_length, cx.hermitian_product(S, x, x), "complex-norm")
    half = block_eq(wirtinger(gradient), complex_vector(gradient / 2))
    blockwise(S, half, label="complex-gradient")

    by_hessian = S.split(functions.convexity_by_hessian(S, J, nu))
    sixth = chained(S, by_hessian, S.split(cx.halved_curvature(S, J, nu)), "recall6-complex")

    T = S.assuming(functions.strongly_convex(J, 0))
    to_complex, to_real = T.split(cx.halved_curvature(T, J, delta, above=True))
    by_hessian, halved = T.split(functions.lipschitz_by_hessian(T, J, delta)), halved_lipschitz(S)
    real = T.split(chained(T, [to_real, to_complex], by_hessian[::-1], ""))
    seventh = chained(T, real, halved, "recall7-complex")

    U = S.assuming("0 < nu")
    U.cite(bounded := U.assume(cx.ComplexHessian(J, "nu/h", "delta/h")), "3.114")
    bounds = U.split(with_two(U, bounded(x)))
    low, high = (U.close(bound, for_all=[x]) for bound in bounds)
    strong = U.apply(S.split(sixth)[1], low)
    convex = U.prove(functions.strongly_convex(J, 0), strong)
    smooth = U.apply(U.use(T.split(seventh)[0], using=convex), high)
    over_h = U.prove(wirtinger_lipschitz("delta/h"), smooth)
    U.together(strong, U.apply(halved[1], smooth), over_h, label="3.114-remark")
    return S
