"""SVRG converges linearly from epoch to epoch, after Johnson and Zhang (2013)."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 < gamma < 1/(2*L)", index="s", step="gamma")
i, t = S.members("i", size="n"), S.loop("t", length="m")
f_i = S.cost("f_i", over=i, smooth="L", convex=True)
f = S.cost("f", mean_of=f_i, strongly_convex="mu", minimiser="x_star")
z = S.process("z", initial="z0")
x, j = S.process("x", over=t, initial="z(s)"), S.pick("j", i, over=t)
S.define("g", "grad(f_i(j(s, t)))(x(s, t)) - grad(f_i(j(s, t)))(z(s)) + grad(f)(z(s))", "g")
S.update(x, "x(s, t) - gamma*g", "update")
S.pick("u", t)
S.update(z, "x(s, u(s))", "snapshot")

S.function("D", "f(y) - f(x_star)", "D")
S.function("H", "mean(norm(grad(f_i(i))(y) - grad(f_i(i))(x_star))**2 for i)", "H")
S.sequence("r", "norm(x(s, t) - x_star)**2", "r")
S.define("alpha", "1/(mu*gamma*(1 - 2*L*gamma)*m) + 2*L*gamma/(1 - 2*L*gamma)", "alpha")

v = S.vector("v", random=True)
smooth = S.prove("H(v) <= 2*L*D(v)", S.cocoercivity(f_i, v, "x_star"), "smoothness")
moment = S.prove("E[norm(g)**2 | inner] <= 2*H(x(s, t)) + 2*H(z(s))", label="moment")
distance = S.prove(
    "E[r(s, t + 1) | inner] <= r(s, t) - 2*gamma*D(x(s, t)) + gamma**2*E[norm(g)**2 | inner]",
    S.convexity(f, "x_star", "x(s, t)"),
    "distance",
)
step = distance.at_most(
    "r(s, t) - 2*gamma*(1 - 2*L*gamma)*D(x(s, t)) + 4*L*gamma**2*D(z(s))",
    [moment, S.use(smooth, v="x(s, t)"), S.use(smooth, v="z(s)")],
    "one-step",
)
epoch = S.telescope(S.average(step), label="epoch")
snapshot = S.prove("E[D(z(s + 1))] == mean(E[D(x(s, t))] for t)")
start = S.prove("E[r(s, 0)] <= 2/mu*E[D(z(s))]", S.convexity(f, "z(s)", "x_star"))
contraction = S.prove("E[D(z(s + 1))] <= alpha*E[D(z(s))]", [epoch, snapshot, start])
S.unroll(contraction, label="theorem")

S.example(n=2, m=3, mu=1, L=2, gamma="1/8", f_i=[0, "y**2"], f="y**2/2", x_star=0, z0=1, steps=2)
