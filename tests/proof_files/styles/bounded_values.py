"""The values of TD(0) with one state stay bounded."""

import sgaproof as sga

S = sga.Setting("0 <= gamma < 1", "0 < alpha <= 1", step="alpha")
R = S.draw("R", sga.REAL, bound=1)
V = S.process("V", sga.REAL)
S.update(V, "V(k) + alpha*(R(k) + gamma*V(k) - V(k))")
S.assume("V(0) <= 1/(1 - gamma)")
S.induct("V(k) <= 1/(1 - gamma)", label="theorem")
