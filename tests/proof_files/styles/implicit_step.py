"""A proximal step, stated as an equation."""

import sgaproof as sga

S = sga.Setting("gamma > 0")
f, x = S.cost("f", convex=True, minimiser="x_star"), S.process("x")
step = S.assume("x(k) == x(k + 1) + gamma*grad(f)(x(k + 1))")
facts = [step, S.convexity(f, "x_star", "x(k + 1)")]
S.prove("norm(x(k + 1) - x_star)**2 <= norm(x(k) - x_star)**2", facts, "theorem")
