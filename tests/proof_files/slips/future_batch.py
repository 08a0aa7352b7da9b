"""The update uses the batch of the next index.

Reported as: drawn after
"""

import sgaproof as sga

S = sga.Setting("gamma > 0")
S.batch_mean("h", S.batch("t", size="B", variance="sigma**2"))
S.update(S.process("x"), "x(k) - gamma*h(k + 1)")
S.prove("x(k + 1) == x(k) - gamma*h(k + 1)", label="theorem")
