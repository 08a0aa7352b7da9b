"""The momentum has lost its index.

Reported as: is drawn, and m is not random
"""

import sgaproof as sga

S = sga.Setting("0 < beta < 1", "gamma > 0", step="gamma")
s = S.noise("s", variance="sigma**2")
m = S.vector("m")
x = S.process("x")
S.assume("m == beta*m + s(k)")
S.update(x, "x(k) - gamma*m")
S.prove("x(k + 1) - x(k) == -gamma*m", label="theorem")
