"""Branches assume a sign at every index, where `case` was meant.

Reported as: condition of `cases`
"""

import sgaproof as sga

S = sga.Setting()
u = S.symbol("u", (sga.INT, sga.REAL))
lo, hi = S.assuming("u(k) <= 0"), S.assuming("u(k) > 0")
c = "u(k)*u(k + 1) >= 0"
S.cases(lo.prove(c), hi.prove(c), label="theorem")
