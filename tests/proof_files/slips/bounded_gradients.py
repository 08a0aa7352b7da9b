"""A strongly convex cost cannot have bounded gradients.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting("mu > 0", "G > 0")
S.cost("f", strongly_convex="mu", minimiser="x_star"), S.process("x")
S.assume(S.for_all("y", "norm(grad(f)(y)) <= G"))
facts = [S.convexity("f", "x_star", "x(k)"), S.convexity("f", "x(k)", "x_star")]
S.prove("mu**2*norm(x(k) - x_star)**2 <= G**2", facts, label="theorem")
