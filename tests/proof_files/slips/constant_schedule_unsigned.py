r"""With no sign on the step, only 0 equals the schedule.

Reported as: instance|gamma\(k\)|contradict
"""

import sgaproof as sga

S = sga.Setting("gamma == c/(k + 1)")
S.prove("gamma**2*k <= c**2", label="theorem")
