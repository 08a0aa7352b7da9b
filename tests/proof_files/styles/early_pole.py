"""A sequence with an early pole is defined from some index on."""

import sgaproof as sga

A = sga.Setting()
A.let("u", "1/(k - 5)")
lemma = A.eventually("u(k) <= u(k) + 1")
sga.Setting().use(lemma, label="theorem")
