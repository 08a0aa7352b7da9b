"""A step is admitted, and the name S is then used again.

Reported as: unproved|assumed|admit
"""

import sgaproof as sga

S = sga.Setting("a > 0")
S.prove("a < 2", S.admit("a < 1"), label="first")
S = sga.Setting("b > 0")
S.prove("b**2 > 0", label="second")
