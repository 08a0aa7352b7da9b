"""A true claim, whose induction step does not go through.

It may be left unknown.
"""

import sgaproof as sga

S = sga.Setting()
u = S.symbol("u", (sga.INT, sga.REAL))
S.assume("u(0) == 0")
S.update(u, "2*u(k)")
S.induct("u(k) <= 1", label="theorem")
