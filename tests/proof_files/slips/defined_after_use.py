"""A constant is used before it is defined.

Reported as: taken
"""

import sgaproof as sga

S = sga.Setting("rho < 1", "L > 0")
S.define("rho", "1 + L")
S.prove("rho < 1", label="theorem")
