"""One of two cases is admitted.

Reported as: assumed
"""

import sgaproof as sga

S = sga.Setting("a > 0")
lo, hi = S.assuming("a <= 1"), S.assuming("a > 1")
S.cases(lo.prove("a**2 <= a"), hi.admit("a**2 <= a"), label="theorem")
