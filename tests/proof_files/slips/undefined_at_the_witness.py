"""A lemma is taken at a sequence with a pole at its witness.

Reported as: is undefined
"""

import sgaproof as sga

A = sga.Setting()
A.let("u", "1/(k - 5)")
lemma = A.exhibit("for some n: n == 5 and u(n) == u(n)", 5)
sga.Setting().use(lemma, label="theorem")
