"""A quotient is guarded by a condition."""

import sgaproof as sga

S = sga.Setting()
S.prove("if(d > 0, 1/d, 1) > 0", label="theorem")
