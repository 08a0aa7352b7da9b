"""A true recursion, which `unroll` cannot take since it does not contract.

It may be left unknown.
"""

import sgaproof as sga

S = sga.Setting("q > 0")
S.symbol("u", (sga.INT, sga.REAL))
S.unroll(S.assume("u(k + 1) <= q*u(k) + 1"), label="theorem")
