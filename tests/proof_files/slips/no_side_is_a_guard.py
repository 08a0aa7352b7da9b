"""Each side of an `or` divides by d.

Reported as: is undefined
"""

import sgaproof as sga

S = sga.Setting()
S.prove("1/d > 0 or 1/d <= 0", label="theorem")
