"""The gradient is taken to vanish at a minimiser over a set.

Reported as: false|could not
"""

import sgaproof as sga

S = sga.Setting("L > 0")
S.cost("f", smooth="L", convex=True, minimiser="x_star", over=S.projection("P"))
S.prove("grad(f)(x_star) == 0", label="theorem")
