"""A mean is split with no moment assumed.

Reported as: exist|could not|finite
"""

import sgaproof as sga

S = sga.Setting()
S.symbol("u", random=True), S.symbol("v", random=True)
S.prove("E(u + v) == E(u) + E(v)", label="theorem")
