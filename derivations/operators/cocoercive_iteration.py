"""A noisy averaged iteration finds a small residual of a cocoercive operator."""

import sgaproof as sga

S = sga.Setting("0 < gamma <= beta", step="gamma")
F = S.vector_field("F", zero="x_star")
S.assume(sga.Cocoercive(F, "beta"))
g = S.random_map("g", mean="F(y)", variance="sigma**2")
x, N = S.process("x"), S.integer("N")
S.update(x, "x(k) - gamma*g(k, x(k))", "update")
S.assume("N >= 1")
S.sequence("r", "norm(x(k) - x_star)**2", "r")
G = S.sequence("G", "norm(F(x(k)))**2", "G")
S.define("A", sga.total(lambda k: sga.E(G(k)), 0, N) / N, "A")

step = S.prove("E[r(k + 1) | past] <= r(k) - gamma*beta*G(k) + gamma**2*sigma**2", label="one-step")
summed = S.telescope(S.average(step), stop=N, label="telescoped")
S.prove("A <= E(r(0))/(gamma*beta*N) + gamma*sigma**2/beta", summed, "theorem")

noisy = sga.one_of("F(y) - 1", "F(y) + 1")
S.example(beta=1, gamma="1/2", sigma=1, N=3, F="max(-1, min(y, 1))", x_star=0, g=noisy, x=2)
