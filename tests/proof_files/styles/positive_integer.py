"""A positive integer is at least 1."""

import sgaproof as sga

S = sga.Setting()
N = S.integer("N")
S.assume("N > 0")
S.prove("1/N <= 1", label="theorem")
