"""An induction that starts at 1."""

import sgaproof as sga

S = sga.Setting()
S.symbol("u", (sga.INT, sga.REAL))
S.assume("u(1) <= 1")
S.assume("u(k + 1) <= k/(k + 1)*u(k)")
S.induct("u(k) <= 1/k", start=1, label="theorem")
