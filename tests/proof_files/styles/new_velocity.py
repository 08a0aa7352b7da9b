"""One update uses the new value of another."""

import sgaproof as sga

S = sga.Setting("0 <= beta < 1", "gamma > 0")
x, v, s = S.process("x"), S.process("v"), S.noise("s", variance="sigma**2")
S.update(x, "x(k) - gamma*v(k + 1)")
S.update(v, "beta*v(k) + s(k)")
S.prove("E[x(k + 1) | past] == x(k) - gamma*beta*v(k)", label="theorem")
