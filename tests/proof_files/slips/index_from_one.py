"""The range of the index is given as a hypothesis.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting("k >= 1")
S.prove("1/k <= 1", label="theorem")
