"""The weight of an average lost its index.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting("w == 2/(k + 2)")
S.prove("w*(k + 2) <= 2", label="theorem")
