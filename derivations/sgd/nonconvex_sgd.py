"""Non-convex SGD finds a small gradient, after Ghadimi and Lan (2013)."""

import sgaproof as sga

S = sga.Setting("L > 0", "gamma > 0", step="gamma", notation={"f_inf": r"f_{\inf}"})
f = S.cost("f", smooth="L", at_least="f_inf")
g = S.gradient_estimate("g", of=f, variance="sigma**2")
x, N = S.process("x"), S.integer("N")
S.update(x, "x(k) - gamma*g(k, x(k))", "update")
S.assume("N >= 1")
S.assume("f(x(0)) - f_inf == Delta")
S.sequence("F", "f(x(k)) - f_inf", "F")
G = S.sequence("G", "norm(grad(f)(x(k)))**2", "G")
S.define("A", sga.total(lambda k: sga.E(G(k)), 0, N) / N, "A")

descent = S.smoothness(f, "x(k + 1)", "x(k)", "smoothness")
moment = S.prove("E[norm(g(k, x(k)))**2 | past] <= G(k) + sigma**2", label="moment")
T = S.assuming("gamma <= 1/L")
step = T.prove(
    "E[F(k + 1) | past] <= F(k) - gamma/2*G(k) + L*gamma**2*sigma**2/2",
    [descent, moment],
    "descent",
)
summed = T.telescope(T.average(step), stop=N, label="telescoped")
above = T.prove("E(F(N)) >= 0", T.prove("F(N) >= 0"))
start = T.prove("E(F(0)) == Delta")
theorem = T.prove("A <= 2*Delta/(gamma*N) + L*gamma*sigma**2", [summed, above, start], "theorem")

tuned = S.assuming("Delta > 0", "sigma > 0", "gamma == min(1/L, sqrt(2*Delta/(L*sigma**2*N)))")
tuned.use(theorem).at_most("2*L*Delta/N + 2*sigma*sqrt(2*L*Delta/N)", label="tuned")

well = "if(abs(y) <= 1, y**2/2, 1 - (2 - min(abs(y), 2))**2/2)"
noisy = {"g": "grad(f)(y) + s", "s": sga.one_of("-1/2", "1/2"), "sigma": "1/2"}
S.example(L=1, gamma=1, N=3, f=well, f_inf=0, x="7/4", **noisy)
