"""A witness gets the name of a parameter.

Reported as: name b is taken
"""

import sgaproof as sga

S = sga.Setting("a > 0", "b < 1")
w = S.obtain(S.exhibit("for some t: t > a", "a + 1"), "b")
w.setting.prove("a < 1", w, label="theorem")
