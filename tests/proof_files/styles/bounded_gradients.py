"""Bounded gradients, of a cost that is only convex."""

import sgaproof as sga

S = sga.Setting("gamma > 0", "G > 0")
f = S.cost("f", convex=True, subgradients=True, minimiser="x_star")
S.assume(S.for_all("y", "norm(grad(f)(y))**2 <= G**2"))
S.update(S.process("x"), "x(k) - gamma*grad(f)(x(k))")
S.sequence("r", "norm(x(k) - x_star)**2")
goal = "r(k + 1) <= r(k) - 2*gamma*(f(x(k)) - f(x_star)) + gamma**2*G**2"
S.prove(goal, S.convexity(f, "x_star", "x(k)"), "theorem")
