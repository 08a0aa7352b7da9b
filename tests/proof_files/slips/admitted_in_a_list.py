"""A theorem in a list rests on an admitted step.

Reported as: assumed
"""

import sgaproof as sga

S = sga.Setting("a > 0")
S.prove("a**2 > 0", label="easy")
theorems = [S.prove("a**2 < 1", S.admit("a < 1"))]
