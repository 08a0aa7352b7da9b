"""The variable of an admitted step is used again.

Reported as: assumed
"""

import sgaproof as sga

S = sga.Setting("a > 0")
step = S.admit("a < 1")
step = S.prove("a**2 > 0")
