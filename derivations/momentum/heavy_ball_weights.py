"""The heavy ball again, with its weights, rate and step ceiling found instead of given."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 <= theta < 1", "gamma > 0", step="gamma")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
g = S.gradient_estimate("g", of=f, variance="sigma**2")
x = S.process("x")
S.history(x)
S.update(x, "x(k) - gamma*g(k, x(k)) + theta*(x(k) - x(k - 1))", "update")
S.sequence("z", "x(k) - x_star + theta/(1 - theta)*(x(k) - x(k - 1))", "z")

found = S.lyapunov(["norm(z(k))**2", "f(x(k - 1)) - f(x_star)"], label="lyapunov")
