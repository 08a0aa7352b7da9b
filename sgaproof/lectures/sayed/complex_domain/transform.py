"""Recall 5: the matrix D. Here x and y have M entries, for any M, and nothing is assumed."""

from sgaproof import Setting
from sgaproof.kernel.blocks import adjoint, block, block_eq, column, j, row
from sgaproof.kernel.signature import OPERATOR
from sgaproof.kernel.syntax import IDENTITY, ZERO, transpose
from sgaproof.kernel.terms import Term
from sgaproof.lectures.catalogue import section
from sgaproof.theories.complex.hessians import complex_hessian
from sgaproof.theories.complex.matrices import (
    abbreviate,
    blockwise,
    complex_of,
    conjugate,
    define_blocks,
    stacked,
)
from sgaproof.theories.complex.real_form import wirtinger

ONE, NULL = block(IDENTITY), block(ZERO[OPERATOR])
D = column(row(ONE, j @ ONE), row(ONE, -j @ ONE))


def name_derivatives(S: Setting, W: Term) -> None:
    """Print by name the two matrices that turn a real gradient into a Wirtinger one."""
    abbreviate(S, "W", W, r"\partial_{w^{*}}")
    abbreviate(S, "W_bar", conjugate(W), r"\partial_{w^{\top}}")


@section(
    70,
    "Recall 5: real and complex arguments",
    {
        "D-definition": "the matrix D",
        "D-gram": "D D* = D* D = 2 I",
        "D-stack": "D stacks w on its conjugate",
        "D-gradient": "the real gradient, and the two complex ones",
        "D-hessian": "the real Hessian, and the complex one",
    },
)
def transform() -> Setting:
    S = Setting()
    define_blocks(S, "D-definition", {"D": abbreviate(S, "D", D)})
    unit = abbreviate(S, "I_2M", column(row(ONE, NULL), row(NULL, ONE)), "I_{2M}")
    blockwise(
        S, block_eq(D @ adjoint(D), 2 * unit) & block_eq(adjoint(D) @ D, 2 * unit), (), "D-gram"
    )

    x, y = S.vector("x"), S.vector("y")
    w = abbreviate(S, "w", complex_of(x, y))
    blockwise(S, block_eq(D @ column(x, y), stacked(w)), label="D-stack")

    # The partial derivatives of a real cost J, of first and second order, are arbitrary.
    partials = column(S.vector("J_x"), S.vector("J_y"))
    H = column(*(row(*(S.symbol(f"J_{a}{b}", OPERATOR) for b in "xy")) for a in "xy"))
    W = wirtinger(by_x=row(ONE, NULL), by_y=row(NULL, ONE))
    name_derivatives(S, W)

    by_v = abbreviate(S, "grad_v(J)", transpose(partials), r"\nabla_{v} J")
    by_w = abbreviate(S, "grad_w(J)", transpose(conjugate(W) @ partials), r"\nabla_{w} J")
    by_conjugate = abbreviate(S, "grad_w*(J)", W @ partials, r"\nabla_{w^{*}} J")
    both = row(by_w, transpose(by_conjugate))
    blockwise(S, block_eq(by_v @ adjoint(D) / 2, both), label="D-gradient")

    abbreviate(S, "hessian_v(J)", H, r"\nabla_{v}^{2} J")
    second = abbreviate(S, "hessian_w(J)", complex_hessian(H, W), r"\nabla_{w}^{2} J")
    blockwise(S, block_eq(H, adjoint(D) @ second @ D), label="D-hessian")
    return S
