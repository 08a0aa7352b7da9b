"""DIANA on one worker, with a constraint: the compression error vanishes as the shift is learnt."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "omega >= 0", "0 < alpha <= 1/(1 + omega)", step="gamma")
S.assume("0 < gamma <= 1/((1 + 6*omega)*L), gamma*mu <= alpha/2")
f, x_star = S.cost("f", smooth="L", strongly_convex="mu"), S.vector("x_star")
P, h_star = S.projection("P"), S.define("h_star", "grad(f)(x_star)", "h_star")
S.assume("P(x_star - gamma*h_star) == x_star", "optimal")
g = S.gradient_estimate("g", of=f, variance="sigma**2")
Q, x, h = S.compressor("Q", variance="omega", after=g), S.process("x"), S.process("h")
S.define("m", "Q(k, g(k, x(k)) - h(k))", "message")
S.update(x, "P(x(k) - gamma*(h(k) + m))", "update")
S.update(h, "h(k) + alpha*m", "shift")

S.sequence("r", "norm(x(k) - x_star)**2", "r")
S.sequence("H", "norm(h(k) - h_star)**2", "H")
S.sequence("V", "r(k) + 4*omega*gamma**2/alpha*H(k)", "V")
S.define("d", "grad(f)(x(k)) - h_star", "d")
S.define("G", "norm(d)**2 + sigma**2", "G")

memory = S.prove("E[H(k + 1) | past] <= (1 - alpha)*H(k) + alpha*G", label="memory")
distance = S.prove(
    "E[r(k + 1) | past] <= r(k) - 2*gamma*dot(d, x(k) - x_star)"
    " + gamma**2*((1 + 2*omega)*G + 2*omega*H(k))",
    S.nonexpansive(P, "x(k) - gamma*(h(k) + m)", "x_star - gamma*h_star"),
    "distance",
)
step = S.prove(
    "E[V(k + 1) | past] <= (1 - gamma*mu)*V(k) + (1 + 6*omega)*gamma**2*sigma**2",
    [memory, distance, S.convexity(f, x_star, "x(k)"), S.cocoercivity(f, "x(k)", x_star)],
    "one-step",
)
S.unroll(S.average(step), label="theorem")

numbers = {"mu": 1, "L": 1, "sigma": 1, "omega": 1, "alpha": "1/2", "gamma": "1/7"}
laws = {"g": sga.one_of("y - 1", "y + 1"), "Q": sga.one_of(0, "2*y")}
S.example(**numbers, **laws, f="y**2/2", P="max(y, 1)", x_star=1, x=3, h=0, steps=4)
