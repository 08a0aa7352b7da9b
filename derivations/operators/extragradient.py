"""Stochastic extragradient with two samples, for a strongly monotone operator."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/(3*L)", step="gamma")
F = S.vector_field("F", lipschitz="L", strongly_monotone="mu", zero="x_star")
g = S.random_map("g", mean="F(y)", variance="sigma**2")
h = S.random_map("h", mean="F(y)", variance="sigma**2", after=g)
x = S.process("x")
S.define("z", "x(k) - gamma*g(k, x(k))", "z")
S.update(x, "x(k) - gamma*h(k, z)", "update")
S.sequence("r", "norm(x(k) - x_star)**2", "r")

second = S.prove(
    "E[r(k + 1) | past] <= E[norm(x(k) - gamma*F(z) - x_star)**2 | past] + gamma**2*sigma**2",
    label="second-sample",
)
exact = S.prove(
    "norm(x(k) - gamma*F(z) - x_star)**2"
    " <= (1 - gamma*mu)*r(k) + 2*gamma**2*norm(g(k, x(k)) - F(x(k)))**2",
    [S.monotonicity(F, "z", "x_star"), S.lipschitz(F, "z", "x(k)")],
    "extragradient-step",
)
step = second.at_most("(1 - gamma*mu)*r(k) + 3*gamma**2*sigma**2", exact, "one-step")
S.unroll(S.average(step), label="theorem")

noisy = sga.one_of("F(y) - 1", "F(y) + 1")
S.example(mu=1, L=1, sigma=1, gamma="1/3", F="y", x_star=0, g=noisy, h=noisy, x=1, steps=4)
