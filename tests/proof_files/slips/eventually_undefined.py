"""A lemma is taken at a sequence that may divide by 0.

Reported as: is undefined
"""

import sgaproof as sga

A = sga.Setting()
A.symbol("d", (sga.INT, sga.REAL))
A.let("u", "1/d(k)")
lemma = A.eventually("u(k) <= u(k) + 1")
sga.Setting().use(lemma, label="theorem")
