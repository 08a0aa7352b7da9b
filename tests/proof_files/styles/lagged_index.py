"""The present state is w(n - 1)."""

import sgaproof as sga

S = sga.Setting("0 < eta < 1", index="n", lag=1, step="eta")
S.noise("v", sort=sga.REAL, variance="q")
S.update(S.process("w", sga.REAL), "(1 - eta)*w(n - 1) + eta*v(n)")
step = S.prove("E[w(n)**2 | past] <= (1 - eta)**2*w(n - 1)**2 + eta**2*q")
S.limit(S.average(step), label="theorem")
