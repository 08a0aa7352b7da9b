"""The point y of a variance bound is also a constant of the paper.

Reported as: false|could not|both
"""

import sgaproof as sga

S = sga.Setting("L > 0")
f, y = S.cost("f", smooth="L"), S.vector("y")
S.assume("norm(y) <= 1")
S.gradient_estimate("g", of=f, variance="norm(y)**2")
S.process("x")
S.prove("E[norm(g(k, x(k)) - grad(f)(x(k)))**2 | past] <= 1", label="theorem")
