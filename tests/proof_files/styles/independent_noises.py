"""Two noises are declared independent."""

import sgaproof as sga

S = sga.Setting()
s, t = S.noise("s", variance="a**2"), S.noise("t", variance="b**2")
S.assume(sga.independent(s(S.index), t(S.index), S.past))
S.prove("E[norm(s(k) + t(k))**2 | past] <= a**2 + b**2", label="theorem")
