"""The projected stochastic subgradient method, with averaged iterates."""

import sgaproof as sga

S = sga.Setting("gamma > 0", step="gamma")
f, x_star = S.cost("f", convex=True, subgradients=True), S.vector("x_star")
P, g = S.projection("P", containing=x_star), S.gradient_estimate("g", of=f)
x, N = S.process("x"), S.integer("N")
S.assume("N >= 1")
S.assume(S.for_all("y", "E[norm(g(k, y))**2 | past] <= G**2"))
S.assume(S.for_all("y", "f(x_star) <= f(P(y))"))
inside = S.assume("P(x(0)) == x(0)")
S.update(x, "P(x(k) - gamma*g(k, x(k)))")
S.sequence("r", "norm(x(k) - x_star)**2")

closer = S.nonexpansive(P, "x(k) - gamma*g(k, x(k))", x_star)
step = S.prove(
    "E[r(k + 1) | past] <= r(k) - 2*gamma*(f(x(k)) - f(x_star)) + gamma**2*G**2",
    [closer, S.convexity(f, x_star, "x(k)")],
)
feasible = S.induct("f(x_star) <= f(x(k))", using=S.prove("f(x_star) <= f(x(0))", inside))
summed = S.telescope(S.average(step, feasible), stop=N)
jensen = S.jensen(f, x, N, less="f(x_star)")
left = S.prove("E(r(N)) >= 0")
theorem = jensen.at_most("E(r(0))/(2*gamma*N) + gamma*G**2/2", [summed, left], "theorem")
