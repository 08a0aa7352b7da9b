"""A claim is proved on each side of a threshold."""

import sgaproof as sga

S = sga.Setting("L > 0", "gamma > 0")
claim = "min(gamma, 1/L)*L <= 1"
low, high = S.assuming("gamma <= 1/L"), S.assuming("gamma > 1/L")
S.cases(low.prove(claim), high.prove(claim), label="theorem")
