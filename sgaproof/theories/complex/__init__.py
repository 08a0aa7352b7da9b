"""Complex vectors and block matrices, by their real and imaginary parts.

A complex vector `w = x + j y` with M entries is given by its real coordinates `v = col{x, y}`, an
ordinary vector of the setting. A complex cost is a cost in v. State the complex recursion with
`block_eq`, turn it into its `real_form`, and go on with the steps for real vectors. Block matrices
take `+`, `-`, `@`, real factors, `sga.transpose` and `sga.E`.

>>> from sgaproof.theories.complex import *
>>> S = sga.Setting()
>>> parts = use_complex_vectors(S)
>>> J, v, new = S.cost("J"), S.vector("v"), S.vector("new")
>>> descent = complex_vector(v) - S["mu"] * wirtinger(sga.grad(J)(v))
>>> real_form(S, S.assume(block_eq(complex_vector(new), descent))).statement
new == -mu/2*grad(J)(v) + v
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
