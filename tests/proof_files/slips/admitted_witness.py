"""A witness comes from an admitted step.

Reported as: assumed
"""

import sgaproof as sga

S = sga.Setting("a > 0")
w = S.obtain(S.admit("for some t: t >= 0 and a <= 1 - t"), "t0")
w.setting.prove("a <= 1", w, label="theorem")
