"""One sample is used twice, and assumed independent of itself.

Reported as: vanish|instance
"""

import sgaproof as sga

S = sga.Setting()
s, t = S.noise("s", variance="sigma**2"), S.noise("t", variance="sigma**2")
S.assume(sga.independent(s(S.index), t(S.index), S.past))
S.assume("t(k) == s(k)")
S.prove("E[dot(s(k), t(k)) | past] == 0", label="theorem")
