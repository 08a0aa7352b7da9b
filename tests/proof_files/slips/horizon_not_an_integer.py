"""A horizon is not declared an integer.

Reported as: this is false
"""

import sgaproof as sga

S = sga.Setting("N > 0")
S.prove("1/N <= 1", label="theorem")
