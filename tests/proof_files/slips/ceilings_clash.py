"""A floor and a ceiling on the step leave no room, by way of abs and max.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting("0 < mu < L", "max(abs(1 - gamma*mu), abs(1 - gamma*L)) <= q")
S.assume("q < (L - mu)/(L + mu)")
S.prove("q < 1", label="theorem")
