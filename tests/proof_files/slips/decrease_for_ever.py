"""A nonnegative sequence is assumed to fall by a fixed amount at every step.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting("c > 0")
S.symbol("V", (sga.INT, sga.REAL))
S.assume("V(k) >= 0")
S.assume("V(k + 1) <= V(k) - c")
S.induct("V(k) <= V(0) - c*k", label="theorem")
