"""The claim holds from a late index on."""

import sgaproof as sga

S = sga.Setting()
S.case("k >= 5000").prove("100*k <= k**2/50", label="theorem")
