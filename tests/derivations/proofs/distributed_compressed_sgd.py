"""SGD on n workers, each of which compresses its own gradient, after Alistarh et al. (2017)."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "omega >= 0", step="gamma")
i = S.members("i", size="n")
f_i = S.cost("f_i", over=i, smooth="L", convex=True)
f = S.cost("f", mean_of=f_i, strongly_convex="mu", minimiser="x_star")
g = S.gradient_estimate("g", of=f_i, over=i, variance="sigma**2")
Q, x = S.compressor("Q", over=i, variance="omega", after=g), S.process("x")
S.uncorrelated(g)
S.independent(Q)
S.update(x, "x(k) - gamma*mean(Q(k, i, g(k, i, x(k))) for i)", "update")
S.assume("0 < gamma <= 1/(L*(1 + 2*omega/n))")
S.assume("mean(norm(grad(f_i(i))(x_star))**2 for i) == zeta**2")
S.sequence("r", "norm(x(k) - x_star)**2", "r")
S.sequence("D", "f(x(k)) - f(x_star)", "D")
S.sequence("G", "mean(norm(grad(f_i(i))(x(k)))**2 for i)", "G")

slopes = S.prove("G(k) <= 4*L*D(k) + 2*zeta**2", S.cocoercivity(f_i(i), "x(k)", "x_star"))
moved = S.prove(
    "E[r(k + 1) | past] <= norm(x(k) - x_star - gamma*grad(f)(x(k)))**2"
    " + gamma**2/n*(omega*G(k) + (1 + omega)*sigma**2)",
    label="compression",
)
step = S.prove(
    "E[r(k + 1) | past] <= (1 - gamma*mu)*r(k)"
    " + gamma**2/n*(2*omega*zeta**2 + (1 + omega)*sigma**2)",
    [moved, slopes, S.convexity(f, "x_star", "x(k)"), S.gradient_bound(f, "x(k)")],
    "one-step",
)
S.unroll(S.average(step), label="theorem")

numbers = {"mu": 1, "L": 1, "omega": 1, "sigma": 1, "zeta": 1, "gamma": "1/2", "x_star": 0}
costs = {"f_i": ["y**2/2 - y", "y**2/2 + y"], "f": "y**2/2"}
laws = {"g": "grad(f_i(i))(y) + s", "s": sga.one_of(-1, 1), "Q": sga.one_of(0, "2*y")}
S.example(**numbers, **costs, **laws, x=3, steps=2)
