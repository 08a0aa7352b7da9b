"""A step-size that follows the noise is a sequence of constants.

Reported as: instance|vanish|random
"""

import sgaproof as sga

S = sga.Setting()
S.noise("s", sort=sga.REAL, variance="sigma**2")
S.symbol("gamma", (sga.INT, sga.REAL))
S.assume("gamma(k) == 1 + s(k)")
S.prove("E[gamma(k)*s(k) | past] == 0", label="theorem")
