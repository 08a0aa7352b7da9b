"""A centred noise that is not random is 0.

Reported as: instance|random|vanish
"""

import sgaproof as sga

S = sga.Setting("gamma > 0")
S.symbol("s", (sga.INT, sga.VECTOR))
S.assume("E[s(k) | past] == 0")
S.assume("E[norm(s(k))**2 | past] <= sigma**2")
x = S.process("x")
S.update(x, "x(k) - gamma*s(k)")
S.prove("E[norm(x(k + 1))**2 | past] <= norm(x(k))**2", label="theorem")
