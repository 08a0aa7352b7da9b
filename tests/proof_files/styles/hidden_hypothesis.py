"""A true step, which is not given the hypothesis that it needs.

It may be left unknown.
"""

import sgaproof as sga

S = sga.Setting("mu > 0")
S.assume("mu < 1/4", automatic=False)
S.prove("mu < 1/2", label="theorem")
