"""The letter v is a variance, and then a velocity.

Reported as: taken|cannot also
"""

import sgaproof as sga

S = sga.Setting("v > 0")
S.process("v")
S.prove("norm(v(k))**2 >= 0", label="theorem")
