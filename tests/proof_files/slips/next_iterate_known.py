"""The noise is taken to be uncorrelated with the iterate that it made.

Reported as: vanish|instance
"""

import sgaproof as sga

S = sga.Setting("gamma > 0")
x, s = S.process("x"), S.noise("s", variance="sigma**2")
S.update(x, "x(k) - gamma*s(k)")
apart = S.assume("E[dot(s(k), x(k + 1)) | past] == 0")
S.prove("E[norm(x(k + 1))**2 | past] <= norm(x(k))**2", apart, label="theorem")
