"""A case has no index in it.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting()
S.case("2*k == 1").prove("k < 1", label="theorem")
