"""The first index is a case of its own."""

import sgaproof as sga

S = sga.Setting()
a, b = S.case("k == 0"), S.case("k >= 1")
S.cases(a.prove("k**2 >= k"), b.prove("k**2 >= k"), label="theorem")
