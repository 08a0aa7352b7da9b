"""A random walk is declared without random=True.

Reported as: instance|random|contradict
"""

import sgaproof as sga

S = sga.Setting("sigma > 0")
S.noise("s", sort=sga.REAL, moments={2: "sigma**2"})
S.assume("E[s(k)**2 | past] == sigma**2")
S.symbol("u", (sga.INT, sga.REAL))
S.assume("u(k + 1) == u(k) + s(k)")
S.prove("s(k) == u(k + 1) - u(k)", label="theorem")
