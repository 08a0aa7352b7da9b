"""The index is t, so k is free to be the condition number."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "k == L/mu", index="t")
S.prove("0 <= 1 - 1/k < 1", label="theorem")
