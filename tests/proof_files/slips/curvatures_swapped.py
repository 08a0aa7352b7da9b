"""The constants of smoothness and convexity are swapped.

Reported as: no function|instance|contradict
"""

import sgaproof as sga

S = sga.Setting("0 < mu < L")
S.cost("f", smooth="mu", strongly_convex="L", minimiser="x_star"), S.vector("a")
S.gradient_bound("f", "a", "theorem")
