"""Complex vectors and block matrices, by their real and imaginary parts.

A complex vector `w = x + j y` with M entries is given by its real coordinates `v = col{x, y}`, an
ordinary vector of the setting. A complex cost is a cost in v. State the complex recursion with
`block_eq`, turn it into its `real_form`, and go on with the steps for real vectors. Block matrices
take `+`, `-`, `@`, real factors, `sga.transpose` and `sga.E`.

Examples:
    >>> from sgaproof.theories.complex import *
    >>> S = sga.Setting()
    >>> use_complex_vectors(S)
    >>> J, v, new = S.cost("J"), S.vector("v"), S.vector("new")
    >>> descent = complex_vector(v) - S["mu"] * wirtinger(sga.grad(J)(v))
    >>> real_form(S, S.assume(block_eq(complex_vector(new), descent))).statement
    new == -mu/2*grad(J)(v) + v
"""

from sgaproof.theories.complex.coordinates import (
    complex_vector,
    hermitian_product,
    real_form,
    scalar_product,
    times,
    times_j,
    use_complex_vectors,
    wirtinger,
)
from sgaproof.theories.complex.hessians import ComplexHessian, complex_hessian, halved_curvature
from sgaproof.theories.complex.matrices import (
    adjoint,
    block,
    block_eq,
    block_mean,
    blockwise,
    conjugate,
    define_blocks,
    j,
    name_block,
)

__all__ = [
    "ComplexHessian",
    "adjoint",
    "block",
    "block_eq",
    "block_mean",
    "blockwise",
    "complex_hessian",
    "complex_vector",
    "conjugate",
    "define_blocks",
    "halved_curvature",
    "hermitian_product",
    "j",
    "name_block",
    "real_form",
    "scalar_product",
    "times",
    "times_j",
    "use_complex_vectors",
    "wirtinger",
]
