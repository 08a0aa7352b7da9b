"""No text: every formula is built from terms."""

import sgaproof as sga

S = sga.Setting()
p, a, b = S.symbol("p"), S.vector("a"), S.vector("b")
S.assume((0 <= p) & (p <= 1))
mixed = sga.norm(p * a + (1 - p) * b) ** 2
S.prove(mixed <= p * sga.norm(a) ** 2 + (1 - p) * sga.norm(b) ** 2, label="theorem")
