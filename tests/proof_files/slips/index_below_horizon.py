"""Every index is assumed to lie below the horizon.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting()
S.integer("N")
S.assume("k <= N")
S.prove("k/(N + 1) <= 1", label="theorem")
