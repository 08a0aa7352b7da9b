"""A bounded term of either sign is averaged."""

import sgaproof as sga

S = sga.Setting("B > 0")
S.draw("z", sga.REAL, bound="B")
S.average(S.assume("E[z(k) | past] <= b"), label="theorem")
