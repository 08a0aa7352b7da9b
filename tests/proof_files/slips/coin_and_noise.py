"""A coin may depend on the noise of its index.

Reported as: false|could not
"""

import sgaproof as sga

S = sga.Setting("0 < p < 1")
S.coin("xi", "p"), S.noise("s", variance="sigma**2")
S.prove("E[xi(k)*s(k) | past] == 0", label="theorem")
