"""The projected stochastic subgradient method, after Lacoste-Julien, Schmidt and Bach (2012)."""

import sgaproof as sga

S = sga.Setting("mu > 0")
X = S.convex_set("X")
f = S.convex_function("f", on=X, strongly_convex="mu")
S.minimiser("x_star", of=f, over=X)
S.projection("P", onto=X)
S.subgradient_estimate("g", of=f, second_moment="G**2")
x = S.process("x", initial="x0")
S.assume("x0 in X")
S.assume(S.integer("T") >= 1)
S.sequence("gamma", "2/(mu*(k + 2))", "gamma")
S.update(x, "P(x(k) - gamma(k)*g(k, x(k)))", "update")
S.sequence("r", "norm(x(k) - x_star)**2", "r")
S.define("y", "2/(T*(T + 1))*sum((k + 1)*x(k) for 0 <= k < T)", "y")

step = S.prove(
    "E[r(k + 1) | past]"
    " <= (1 - mu*gamma(k))*r(k) - 2*gamma(k)*(f(x(k)) - f(x_star)) + gamma(k)**2*G**2",
    label="one-step",
)
summed = S.telescope(S.average(step), stop="T", weight="(k + 1)/(2*gamma(k))", label="telescoped")
noise = S.prove("sum((k + 1)/(mu*(k + 2)) for 0 <= k < T) <= T/mu")
jensen = S.prove(
    "T*(T + 1)/2*(E[f(y)] - f(x_star)) <= sum((k + 1)*E[f(x(k)) - f(x_star)] for 0 <= k < T)",
    label="jensen",
)
S.prove("E[f(y)] - f(x_star) <= 2*G**2/(mu*(T + 1))", [summed, noise, jensen], "theorem")

problem = {"X": "abs(y) <= 1", "P": "max(-1, min(y, 1))", "f": "abs(y) + y**2/2", "x_star": 0}
S.example(mu=1, G=3, T=3, x0=1, g="sign(y) + y + s", s=sga.one_of(-1, 1), **problem)
