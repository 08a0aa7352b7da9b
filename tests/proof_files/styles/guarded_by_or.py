"""A quotient is guarded by a disjunction."""

import sgaproof as sga

S = sga.Setting()
S.prove("d == 0 or 1/d**2 > 0", label="theorem")
