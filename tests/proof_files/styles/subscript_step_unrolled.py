"""A step that varies is written with a subscript, and its recursion is unrolled."""

from proof_files.sgd import rate, sgd

S = sgd("0 < gamma_k <= 1/L", update="x_k - gamma_k*g(k, x_k)")
rate(S, "gamma_k")
