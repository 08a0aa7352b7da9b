"""The letter k is both the index and the condition number.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "k == L/mu")
S.prove("0 <= 1 - 1/k", label="theorem")
