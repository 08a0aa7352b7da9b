"""Steps that double for ever are assumed to stay below a ceiling.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting("L > 0")
S.symbol("gamma", (sga.INT, sga.REAL))
small = S.assume("0 < gamma(k) <= 1/L")
doubled = S.assume("gamma(k + 1) >= 2*gamma(k)")
S.prove("gamma(k) <= 1/(2*L)", [doubled, small.at("k + 1")], "theorem")
