"""An admitted equation rewrites the later goals.

Reported as: assumed
"""

import sgaproof as sga

S = sga.Setting("a > 0")
S.remember(S.admit("b == a"), unfold=True)
S.prove("b > 0", label="theorem")
