"""A noise vector is declared without random=True.

Reported as: instance|random|contradict|vanish
"""

import sgaproof as sga

S = sga.Setting("sigma > 0")
S.vector("s")
S.assume("E(s) == 0")
S.assume("E(norm(s)**2) == sigma**2")
S.prove("E(norm(s)**4) == sigma**4", label="theorem")
