"""A constant is to lie above a sequence that grows.

Reported as: varies with k
"""

import sgaproof as sga

S = sga.Setting()
u = S.symbol("u", (sga.INT, sga.REAL))
S.update(u, "u(k) + 1")
S.above("M", "u(k)")
S.prove("u(k) <= M", label="theorem")
