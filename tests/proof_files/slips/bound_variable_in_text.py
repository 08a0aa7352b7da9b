r"""Text inside a sum does not use the sum's own index.

Reported as: false|could not|\bj\b
"""

import sgaproof as sga

S = sga.Setting()
S.symbol("a", (sga.INT, sga.REAL))
S.prove(sga.eq(sga.total(lambda j: S["a(j)"], 0, 1), S["a(j)"]), label="theorem")
