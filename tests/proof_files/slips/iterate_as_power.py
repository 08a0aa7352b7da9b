"""Iterates in superscripts are read as powers.

Reported as: Psi|power
"""

import sgaproof as sga

S = sga.Setting("c > 0")
S.prove(r"\Psi^0 \le 1", label="theorem")
