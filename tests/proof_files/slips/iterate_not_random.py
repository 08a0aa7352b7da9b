"""The iterate of SGD is a sequence of constants.

Reported as: random
"""

import sgaproof as sga

S = sga.Setting("gamma > 0")
S.noise("s", variance="sigma**2")
x = S.symbol("x", (sga.INT, sga.VECTOR))
S.update(x, "x(k) - gamma*s(k)")
S.prove("x(k + 1) == x(k) - gamma*s(k)", label="theorem")
