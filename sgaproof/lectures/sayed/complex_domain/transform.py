"""Recall 5: the matrix D. Here x and y have M entries, for any M, and nothing is assumed."""

from sgaproof import IDENTITY, OPERATOR, Setting, Term, transpose
from sgaproof.lectures.catalogue import section
from sgaproof.theories import complex as cx
from sgaproof.theories.complex import block, block_eq, blockwise, j, name_block

ONE, NULL = block(IDENTITY), block(0 * IDENTITY)
D = block([[ONE, j @ ONE], [ONE, -j @ ONE]])


def stacked(w: Term) -> Term:
    """A complex vector on top of its conjugate."""
    return block([[w], [cx.conjugate(w)]])


@section("""
    70  Recall 5: real and complex arguments
    D-definition  the matrix D
    D-gram        D D* = D* D = 2 I
    D-stack       D stacks w on its conjugate
    D-gradient    the real gradient, and the two complex ones
    D-hessian     the real Hessian, and the complex one
""")
def transform() -> Setting:
    S = Setting()
    cx.define_blocks(S, {"D": name_block(S, "D", D)}, "D-definition")
    unit = name_block(S, "I_2M", block([[ONE, NULL], [NULL, ONE]]), "I_{2M}")
    on_right, on_left = (block_eq(A, 2 * unit) for A in (D @ cx.adjoint(D), cx.adjoint(D) @ D))
    blockwise(S, on_right & on_left, label="D-gram")

    x, y = S.vector("x"), S.vector("y")
    w = name_block(S, "w", block(x) + j @ block(y))
    blockwise(S, block_eq(D @ block([[x], [y]]), stacked(w)), label="D-stack")

    # The partial derivatives of a real cost J, of first and second order, are arbitrary.
    partials = block([[S.vector("J_x")], [S.vector("J_y")]])
    H = block([[S.symbol(f"J_{a}{b}", OPERATOR) for b in "xy"] for a in "xy"])
    W = name_block(S, "W", (block([ONE, NULL]) + j @ block([NULL, ONE])) / 2, r"\partial_{w^{*}}")
    name_block(S, "W_bar", cx.conjugate(W), r"\partial_{w^{\top}}")

    by_v = name_block(S, "grad_v(J)", transpose(partials), r"\nabla_{v} J")
    by_w = name_block(S, "grad_w(J)", transpose(cx.conjugate(W) @ partials), r"\nabla_{w} J")
    by_conjugate = name_block(S, "grad_w*(J)", W @ partials, r"\nabla_{w^{*}} J")
    both = block([by_w, transpose(by_conjugate)])
    blockwise(S, block_eq(by_v @ cx.adjoint(D) / 2, both), label="D-gradient")

    name_block(S, "hessian_v(J)", H, r"\nabla_{v}^{2} J")
    second = name_block(S, "hessian_w(J)", cx.complex_hessian(H, W), r"\nabla_{w}^{2} J")
    blockwise(S, block_eq(H, cx.adjoint(D) @ second @ D), label="D-hessian")
    return S
