"""Two noises of one index need not be uncorrelated.

Reported as: false|could not
"""

import sgaproof as sga

S = sga.Setting()
S.noise("s", variance="sigma**2"), S.noise("t", variance="sigma**2")
S.prove("E[norm(s(k) + t(k))**2 | past] <= 2*sigma**2", label="theorem")
