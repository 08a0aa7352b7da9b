"""The letter mu is both the step-size and the curvature.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting("1 < mu <= L", "0 < mu <= 1/L")
S.prove("mu*L <= 1", label="theorem")
