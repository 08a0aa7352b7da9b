"""The condition of a theorem is never met.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting("0 < mu <= L")
S.prove(sga.implies(S["0 < gamma < 1/L, gamma > 2/mu"], S["1 - gamma*mu < 0"]), label="theorem")
