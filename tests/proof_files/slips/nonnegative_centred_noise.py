"""A noise with mean 0 is assumed not to be negative.

Reported as: vanish
"""

import sgaproof as sga

S = sga.Setting()
S.noise("s", sort=sga.REAL, variance="sigma**2")
S.assume("s(k) >= 0")
u = S.process("u", sga.REAL)
S.update(u, "u(k) - s(k)")
S.prove("u(k + 1) <= u(k)", label="theorem")
