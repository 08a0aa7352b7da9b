"""A rate is chosen between a contraction factor and 1."""

import sgaproof as sga

S = sga.Setting("0 < q < 1")
w = S.obtain(S.exhibit("for some t: q < t and t < 1", "(1 + q)/2"), "rho")
w.setting.prove("q**2 < rho", w, label="theorem")
