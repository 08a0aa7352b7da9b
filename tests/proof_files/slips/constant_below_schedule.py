r"""A constant step under a decaying ceiling can only be 0.

Reported as: instance|gamma\(k\)
"""

from proof_files.sgd import rate, sgd

S = sgd("0 < gamma <= 1/(L*(k + 1))")
rate(S)
