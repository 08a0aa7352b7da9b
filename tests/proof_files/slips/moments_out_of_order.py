"""A fourth moment is less than the square of the second.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting()
S.noise("s", sort=sga.REAL, moments={2: 4, 4: 4})
S.assume("E[s(k)**2 | past] == 4")
S.prove("E[s(k)**4 | past] <= E[s(k)**2 | past]", label="theorem")
