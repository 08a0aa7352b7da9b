"""A sum of squares over a symbolic range.

It may be left unknown.
"""

import sgaproof as sga

S = sga.Setting()
b, N = S.symbol("b", (sga.INT, sga.REAL)), S.integer("N")
S.assume("N >= 0")
S.prove(sga.total(lambda j: b(j) ** 2, 0, N) >= 0, label="theorem")
