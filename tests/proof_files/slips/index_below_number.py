"""Every index is assumed to be at most a million.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting("k <= 10**6")
S.prove("k**2 <= 10**12", label="theorem")
