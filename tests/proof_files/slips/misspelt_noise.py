r"""The noise is called s, and then n.

Reported as: \bn\b
"""

import sgaproof as sga

S = sga.Setting()
S.noise("s", sort=sga.REAL, variance="sigma**2")
S.prove("E[n**2 | past] == E[n | past]**2", label="theorem")
