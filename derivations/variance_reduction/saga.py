"""SAGA converges linearly, after Defazio, Bach and Lacoste-Julien (2014)."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/(6*L)", step="gamma")
i = S.members("i", size="n")
f_i = S.cost("f_i", over=i, smooth="L", convex=True)
f = S.cost("f", mean_of=f_i, strongly_convex="mu", minimiser="x_star")
x, y, j = S.process("x"), S.process("y", over=i), S.pick("j", i)
S.define("g", "grad(f_i(j(k)))(x(k)) - y(k, j(k)) + mean(y(k, i) for i)", "g")
S.update(x, "x(k) - gamma*g", "update")
S.update(y, "if(i == j(k), grad(f_i(i))(x(k)), y(k, i))", "table")

S.sequence("r", "norm(x(k) - x_star)**2", "r")
S.sequence("D", "f(x(k)) - f(x_star)", "D")
S.sequence("H", "mean(norm(y(k, i) - grad(f_i(i))(x_star))**2 for i)", "H")
S.sequence("Phi", "r(k) + 4*n*gamma**2*H(k)", "Phi")
S.define("G", "mean(norm(grad(f_i(i))(x(k)) - grad(f_i(i))(x_star))**2 for i)", "G")

smooth = S.prove("G <= 2*L*D(k)", S.cocoercivity(f_i, "x(k)", "x_star"), "smoothness")
moment = S.prove("E[norm(g)**2 | past] <= 2*G + 2*H(k)", label="moment")
distance = S.prove(
    "E[r(k + 1) | past] <= (1 - gamma*mu)*r(k) - 2*gamma*D(k) + gamma**2*E[norm(g)**2 | past]",
    S.convexity(f, "x_star", "x(k)"),
    "distance",
)
memory = S.prove("E[H(k + 1) | past] == (1 - 1/n)*H(k) + G/n", label="memory")
step = S.prove(
    "E[Phi(k + 1) | past] <= (1 - gamma*mu)*r(k) + (1 - 1/(2*n))*4*n*gamma**2*H(k)",
    [smooth, moment, distance, memory],
    "one-step",
)
contraction = step.at_most("(1 - min(gamma*mu, 1/(2*n)))*Phi(k)")
S.unroll(S.average(contraction), label="theorem")

costs = ["y**2 - 2*y", "2*y"]
S.example(n=2, mu=1, L=2, gamma="1/12", f_i=costs, f="y**2/2", x_star=0, x=3, y=[1, -1])
