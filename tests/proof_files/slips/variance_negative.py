"""A sign makes a variance negative.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting("delta > 1")
S.compressor("Q", contraction="delta"), S.process("x")
S.prove("E[norm(Q(k, x(k)) - x(k))**2 | past] <= 0", label="theorem")
