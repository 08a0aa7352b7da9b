"""Without random=True, the mean of a square is the square of the mean.

Reported as: random
"""

import sgaproof as sga

S = sga.Setting()
S.symbol("z")
S.prove("E(z**2) == E(z)**2", label="theorem")
