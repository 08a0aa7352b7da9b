"""A parameter is the golden ratio."""

import sgaproof as sga

S = sga.Setting("phi**2 == phi + 1", "phi > 0")
S.prove("8/5 < phi < 13/8", label="theorem")
