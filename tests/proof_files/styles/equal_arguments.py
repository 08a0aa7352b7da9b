"""Equal arguments give equal values.

It may be left unknown.
"""

import sgaproof as sga

S = sga.Setting()
S.cost("f"), S.vector("a"), S.vector("b")
S.assume("norm(a - b) <= 0")
S.prove("f(a) == f(b)", label="theorem")
