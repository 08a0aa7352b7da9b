"""Projected gradient descent, with a minimiser over the set."""

import sgaproof as sga

S = sga.Setting("L > 0", "0 < gamma <= 1/L")
P = S.projection("P")
f = S.cost("f", smooth="L", convex=True, minimiser="x_star", over=P)
S.update(S.process("x"), "P(x(k) - gamma*grad(f)(x(k)))")
fixed = S.prove("P(x_star - gamma*grad(f)(x_star)) == x_star")
closer = S.nonexpansive(P, "x(k) - gamma*grad(f)(x(k))", "x_star - gamma*grad(f)(x_star)")
facts = [fixed, closer, S.cocoercivity(f, "x(k)", "x_star"), S.cocoercivity(f, "x_star", "x(k)")]
S.prove("norm(x(k + 1) - x_star)**2 <= norm(x(k) - x_star)**2", facts, "theorem")
