"""The stochastic heavy ball method, after Ghadimi, Feyzmahdavian and Johansson (2015)."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 <= theta < 1", "0 < gamma <= (1 - theta)/(2*L)", step="gamma")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
g = S.gradient_estimate("g", of=f, variance="sigma**2")
x = S.process("x")
S.history(x)
S.update(x, "x(k) - gamma*g(k, x(k)) + theta*(x(k) - x(k - 1))", "update")

S.function("F", "f(y) - f(x_star)", "F")
S.define("c", "theta/(1 - theta)", "c")
S.define("eta", "gamma/(1 - theta)", "eta")
S.sequence("z", "x(k) - x_star + c*(x(k) - x(k - 1))", "z")
S.sequence("V", "norm(z(k))**2 + eta*(1 + 2*c)*F(x(k - 1))", "V")

S.prove("z(k + 1) == z(k) - eta*g(k, x(k))", label="virtual-step")
to_minimum = S.convexity(f, "x_star", "x(k)", "convexity-minimum")
to_previous = S.convexity(f, "x(k - 1)", "x(k)", "convexity-previous")
moment = S.prove(
    "E[norm(g(k, x(k)))**2 | past] <= 2*L*F(x(k)) + sigma**2", S.gradient_bound(f, "x(k)"), "moment"
)
step = S.prove(
    "E[V(k + 1) | past] <= (1 - gamma*mu)*V(k) + eta**2*sigma**2",
    [to_minimum, to_previous, moment],
    "one-step",
)
S.unroll(S.average(step), label="theorem")

numbers = {"mu": 1, "L": 1, "sigma": 1, "theta": "1/2", "gamma": "1/4"}
S.example(**numbers, f="y**2/2", x_star=0, g=sga.one_of("y - 1", "y + 1"), x={0: 0, -1: 1})
