"""A noise is declared a process, so the past knows it and it is its own mean.

Reported as: the past knows
"""

import sgaproof as sga

S = sga.Setting("gamma > 0")
x, s = S.process("x"), S.process("s")
S.assume("E[s(k) | past] == 0")
S.assume("E[norm(s(k))**2 | past] <= sigma**2")
S.update(x, "x(k) - gamma*s(k)")
S.prove("E[norm(x(k + 1))**2 | past] <= norm(x(k))**2", label="theorem")
