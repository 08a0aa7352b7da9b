"""The proof stands after many hypotheses that it does not need."""

import sgaproof as sga

S = sga.Setting("L > 0")
for n in range(6):
    S.assume(sga.dot(S.vector(f"u{n}"), S.vector(f"v{n}")) <= sga.norm(S[f"u{n}"]) ** 2)
f, a = S.cost("f", smooth="L", minimiser="z"), S.vector("a")
S.gradient_bound(f, a, "theorem")
