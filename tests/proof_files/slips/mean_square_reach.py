"""The reach of E is left open.

Reported as: ambiguous
"""

import sgaproof as sga

S = sga.Setting()
z = S.symbol("z", random=True)
S.assume(sga.finite(z**2))
S.prove(r"\mathbb{E}(z - \mathbb{E}z)^2 = 0", label="theorem")
