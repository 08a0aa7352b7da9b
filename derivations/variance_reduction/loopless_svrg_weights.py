"""Loopless SVRG again, with its weights, rate and step ceiling found instead of given."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 < p <= 1", "eta > 0", step="eta")
f = S.cost("f", strongly_convex="mu", minimiser="x_star")
f_i = S.sampled_cost("f_i", mean=f, smooth="L", convex=True)
S.mean_function("H", "norm(grad(f_i(k))(y) - grad(f_i(k))(x_star))**2")
x, w, xi = S.process("x"), S.process("w"), S.coin("xi", "p")
S.update(x, "x(k) - eta*(grad(f_i(k))(x(k)) - grad(f_i(k))(w(k)) + grad(f)(w(k)))", "update")
S.update(w, "xi(k)*x(k) + (1 - xi(k))*w(k)", "snapshot")

found = S.lyapunov(["norm(x(k) - x_star)**2", "H(w(k))"], label="lyapunov")
