"""A schedule is given twice, with its index shifted.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting()
S.symbol("gamma", (sga.INT, sga.REAL))
S.assume("gamma(k) == 1/(k + 1)")
S.assume("gamma(k + 1) == 1/(k + 1)")
S.prove("gamma(k + 1) <= 1", label="theorem")
