"""Non-convex SARAH finds a small gradient, after Nguyen, Liu, Scheinberg and Takac (2017)."""

import sgaproof as sga

S = sga.Setting("L > 0", "gamma > 0", step="gamma", notation={"f_inf": r"f_{\inf}"})
i, m = S.members("i", size="n"), S.integer("m")
S.assume("m >= 1 and gamma*L + gamma**2*L**2*m <= 1")
f_i = S.cost("f_i", over=i, smooth="L")
f = S.cost("f", mean_of=f_i, at_least="f_inf")
x, v = S.process("x", initial="x0"), S.process("v", initial="grad(f)(x0)")
S.pick("j", i)
S.update(x, "x(k) - gamma*v(k)", "update")
S.update(v, "v(k) + grad(f_i(j(k)))(x(k + 1)) - grad(f_i(j(k)))(x(k))", "estimate")
S.sequence("G", "norm(grad(f)(x(k)))**2", "G")
S.sequence("V", "norm(v(k) - grad(f)(x(k)))**2", "V")
S.sequence("N", "norm(v(k))**2", "N")

descent = S.prove(
    "f(x(k + 1)) <= f(x(k)) - gamma/2*(G(k) - V(k) + (1 - gamma*L)*N(k))",
    S.smoothness(f, "x(k + 1)", "x(k)"),
    "descent",
)
step = S.prove(
    "E[V(k + 1) | past] <= V(k) + L**2*gamma**2*N(k)",
    S.lipschitz(f_i, "x(k + 1)", "x(k)"),
    "one-step",
)
error = S.induct("E[V(k)] <= L**2*gamma**2*sum(E[N(t)] for 0 <= t < k)", using=step, label="error")
total = S.prove(
    "sum(E[V(k)] for 0 <= k < m) <= L**2*gamma**2*m*sum(E[N(k)] for 0 <= k < m)", error, "total"
)
summed = S.telescope(S.average(descent), stop=m, label="telescoped")
S.prove("sum(E[G(k)] for 0 <= k < m)/m <= 2*(f(x0) - f_inf)/(gamma*m)", [summed, total], "theorem")

S.example(n=2, m=3, L=3, gamma="1/8", f_i=["3*y**2/2", "-y**2/2"], f_inf=0, x0=1)
