"""Loopless SVRG converges linearly, after Kovalev, Horvath and Richtarik (2020)."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 < p <= 1", "0 < eta <= 1/(6*L)", step="eta")
f = S.cost("f", strongly_convex="mu", minimiser="x_star")
f_i = S.sampled_cost("f_i", mean=f, smooth="L", convex=True)
S.mean_function("H", "norm(grad(f_i(k))(y) - grad(f_i(k))(x_star))**2")
x, w, xi = S.process("x"), S.process("w"), S.coin("xi", "p")
S.define("g", "grad(f_i(k))(x(k)) - grad(f_i(k))(w(k)) + grad(f)(w(k))", "g")
S.update(x, "x(k) - eta*g", "update")
S.update(w, "xi(k)*x(k) + (1 - xi(k))*w(k)", "snapshot")

S.sequence("F", "f(x(k)) - f(x_star)", "F")
S.define("G", "E[norm(g)**2 | past]", "G")
S.sequence("e", "x(k) - x_star", "e")
S.sequence("D", "4*eta**2/p*H(w(k))", "D")
S.sequence("Phi", "norm(e(k))**2 + D(k)", "Phi")

distance = S.prove(
    "E[norm(e(k + 1))**2 | past] <= (1 - eta*mu)*norm(e(k))**2 - 2*eta*F(k) + eta**2*G",
    S.convexity(f, "x_star", "x(k)"),
    "distance",
)
smooth = S.prove("H(x(k)) <= 2*L*F(k)", S.cocoercivity(f_i, "x(k)", "x_star"), "smoothness")
moment = S.prove("G <= 2*H(x(k)) + 2*H(w(k))", label="moment")
memory = S.prove("E[D(k + 1) | past] == (1 - p)*D(k) + 4*eta**2*H(x(k))", label="memory")
step = S.prove(
    "E[Phi(k + 1) | past] <= (1 - eta*mu)*norm(e(k))**2 + (1 - p/2)*D(k)",
    [distance, smooth, moment, memory],
    "one-step",
)
contraction = step.at_most("max(1 - eta*mu, 1 - p/2)*Phi(k)")
S.unroll(S.average(contraction), label="theorem")

S.example(mu=2, L=3, eta="1/18", p="1/10", f_i=sga.one_of("y**2/2", "3*y**2/2"), x_star=0, x=0, w=9)
