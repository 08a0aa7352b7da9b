"""The noise shrinks with the gradient."""

import sgaproof as sga

S = sga.Setting("L > 0", "rho > 0")
f = S.cost("f", smooth="L", minimiser="x_star")
S.gradient_estimate("g", of=f, variance="rho*norm(grad(f)(y))**2"), S.process("x")
S.prove("E[norm(g(k, x(k)))**2 | past] <= (1 + rho)*norm(grad(f)(x(k)))**2", label="theorem")
