"""A bound divides by a constant that may be 0.

Reported as: != 0|defined
"""

import sgaproof as sga

S = sga.Setting("D > 0")
S.chain("(D + sigma)/sigma").expand().named("theorem")
