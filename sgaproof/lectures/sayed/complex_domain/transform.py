"""Recall 5: the matrix D, and how it relates the real derivatives of a cost to Wirtinger's."""

from sgaproof import COST, IDENTITY, Setting, Term, grad, hessian, transpose
from sgaproof.lectures.catalogue import section
from sgaproof.theories import complex as cx
from sgaproof.theories.complex import block, block_eq, blockwise, d_dx, d_dy, j, name_block

ONE, NULL = block(IDENTITY), block(0 * IDENTITY)
D = block([[ONE, j @ ONE], [ONE, -j @ ONE]])


def stacked(w: Term) -> Term:
    """A complex vector on top of its conjugate."""
    return block([[w], [cx.conjugate(w)]])


def name_operators(S: Setting, h: Term | int = 2) -> None:
    d_dw, d_dwbar = cx.wirtinger_operators(h)
    name_block(S, "d_dw", d_dw, r"\partial_{w^{\top}}")
    name_block(S, "d_dwbar", d_dwbar, r"\partial_{w^{*}}")


def matrix(S: Setting) -> None:
    """Here x and y have M entries, for any M, and nothing is assumed."""
    cx.define_blocks(S, {"D": name_block(S, "D", D)}, "D-definition")
    S = S.branch()
    unit = name_block(S, "I_2M", block([[ONE, NULL], [NULL, ONE]]), "I_{2M}")
    blockwise(S, block_eq(D @ cx.adjoint(D), 2 * unit), label="D-gram")
    blockwise(S, block_eq(cx.adjoint(D) @ D, 2 * unit), label="D-inverse")

    x, y = S.vector("x"), S.vector("y")
    w = name_block(S, "w", block(x) + j @ block(y))
    blockwise(S, block_eq(D @ block([[x], [y]]), stacked(w)), label="D-stack")


def name_partials(S: Setting, J: Term, v: Term) -> None:
    halves = {"x": S.P, "y": S.Q}
    for a, A in halves.items():
        name_block(S, f"J_{a}", A @ grad(J)(v), f"J_{{{a}}}")
        for b, B in halves.items():
            name_block(S, f"J_{a}{b}", A @ (hessian(J)(v) @ transpose(B)), f"J_{{{a}{b}}}")


def derivatives(S: Setting) -> None:
    """A real cost J of v = col{x, y} is differentiated twice: by x and y, and by w and w*."""
    parts = cx.use_complex_vectors(S, label="D-parts")
    J, v = S.symbol("J", COST), S.vector("v")
    # The algebra below holds for any blocks. They are derivatives only under these hypotheses.
    defined = [parts, S.assume("J is twice differentiable")]
    name_operators(S)
    name_partials(S, J, v)

    by_v = block([transpose(cx.differentiate(by, J(v))) for by in (d_dx, d_dy)])
    twice_by_v = block([[cx.differentiate(by, by_v)] for by in (d_dx, d_dy)])
    by_w, twice_by_w = cx.complex_gradient(J, v), cx.complex_hessian(J, v)

    g_v, H_v, g_w, H_w = map(cx.multiplied_out, (by_v, twice_by_v, by_w, twice_by_w))
    blockwise(S, block_eq(by_w, g_w) & block_eq(twice_by_w, H_w), defined, "D-wirtinger")

    row, transposed = g_w.args
    name_block(S, "grad_v(J)", g_v, r"\nabla_{v} J")
    name_block(S, "grad_w(J)", row, r"\nabla_{w} J")
    name_block(S, "grad_w*(J)", transposed.args[0], r"\nabla_{w^{*}} J")
    blockwise(S, block_eq(g_v @ cx.adjoint(D) / 2, g_w), defined, "D-gradient")

    name_block(S, "hessian_v(J)", H_v, r"\nabla_{v}^{2} J")
    name_block(S, "hessian_w(J)", H_w, r"\nabla_{w}^{2} J")
    blockwise(S, block_eq(H_v, cx.adjoint(D) @ H_w @ D), defined, "D-hessian")

    # J is real, so the lower blocks mirror the upper ones. The rest needs the mixed partials.
    upper, lower = (line.args for line in H_w.args)
    for place, part in zip((11, 12, 21, 22), (*upper, *lower), strict=True):
        name_block(S, f"H_{place}", part)
    mirrored = block_eq(block(lower), cx.conjugate(block(upper[::-1])))
    hermitian = block_eq(cx.adjoint(H_w), H_w)
    blockwise(S, hermitian & mirrored, [*defined, cx.mixed_partials(S, J, v)], "D-hermitian")


@section("""
    70  Recall 5: real and complex arguments
    D-definition  the matrix D
    D-gram        D D* = 2 I
    D-inverse     D* D = 2 I
    D-stack       D stacks w on its conjugate
    D-parts       P and Q take the halves x and y of v  our own
    D-wirtinger   Wirtinger's derivatives of a cost, in its partial derivatives  our own
    D-gradient    the real gradient, and the two complex ones
    D-hessian     the real Hessian, and the complex one
    D-hermitian   the complex Hessian is Hermitian, and its upper blocks give the lower  our own
""")
def transform() -> Setting:
    S = Setting()
    matrix(S)
    derivatives(S)
    return S
