"""The letter beta is both a momentum and a smoothness constant above 1.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting("0 <= beta < 1", "alpha >= 1", "beta >= alpha")
S.prove("beta/alpha <= 1", label="theorem")
