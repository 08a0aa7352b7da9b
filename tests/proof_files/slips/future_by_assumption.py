"""The same slip, in an equation that is assumed.

Reported as: vanish|instance
"""

import sgaproof as sga

S = sga.Setting("gamma > 0")
S.noise("s", variance="sigma**2"), S.process("x")
step = S.assume("x(k + 1) == x(k) - gamma*s(k + 1)")
S.prove("x(k) - x(k + 1) == gamma*s(k + 1)", step, "theorem")
