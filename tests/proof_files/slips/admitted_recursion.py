"""The one-step bound is admitted, and then unrolled.

Reported as: assumed
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.unroll(S.average(S.admit("E[r(k + 1) | past] <= (1 - gamma*mu)*r(k)")), label="theorem")
