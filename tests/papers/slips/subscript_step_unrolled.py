r"""A varying step is unrolled as if it were constant.

Reported as: gamma_k|gamma\(k\)
"""

from papers.sgd import rate, sgd

S = sgd("0 < gamma_k <= 1/L", update="x_k - gamma_k*g(k, x_k)")
rate(S, "gamma_k")
