"""EF21: error feedback with biased compressors, after Richtárik, Sokolov and Fatkhullin (2021)."""

import sgaproof as sga

S = sga.Setting("L > 0", "0 < alpha <= 1", "0 < gamma <= alpha/(4*L)", step="gamma")
i, T = S.members("i", size="n"), S.integer("T")
S.assume("T >= 1")
f_i = S.cost("f_i", over=i, smooth="L")
f = S.cost("f", mean_of=f_i, at_least="f_inf")
C = S.compressor("C", over=i, contraction="alpha")
x, g = S.process("x"), S.process("g", over=i)
S.update(x, "x(k) - gamma*mean(g(k, i) for i)", "update")
S.update(g, "g(k, i) + C(k, i, grad(f_i(i))(x(k + 1)) - g(k, i))", "feedback")

S.sequence("G", "mean(norm(g(k, i) - grad(f_i(i))(x(k)))**2 for i)", "G")
S.sequence("R", "norm(x(k + 1) - x(k))**2", "R")
S.sequence("D", "norm(grad(f)(x(k)))**2", "D")
S.sequence("Phi", "f(x(k)) - f_inf + gamma/alpha*G(k)", "Phi")

error = S.prove(
    "E[G(k + 1) | past] <= (1 - alpha/2)*G(k) + 2*L**2/alpha*R(k)",
    S.lipschitz(f_i(i), "x(k + 1)", "x(k)"),
    "error",
)
descent = S.prove(
    "f(x(k + 1)) <= f(x(k)) - gamma/2*D(k) - (1/(2*gamma) - L/2)*R(k) + gamma/2*G(k)",
    S.smoothness(f, "x(k + 1)", "x(k)"),
    "descent",
)
step = S.prove("E[Phi(k + 1) | past] <= Phi(k) - gamma/2*D(k)", [error, descent], "one-step")
S.prove(
    "sum(E[D(k)] for 0 <= k < T)/T <= 2*(f(x(0)) - f_inf)/(gamma*T) + 2*G(0)/(alpha*T)",
    S.telescope(S.average(step), stop=T),
    "theorem",
)

well = "if(abs(y) <= 1, y**2/2, 1 - (2 - min(abs(y), 2))**2/2)"
numbers = {"L": 1, "alpha": "1/2", "gamma": "1/8", "T": 3, "f_inf": 0, "x": "7/4", "g": [0, 1]}
S.example(**numbers, f_i=[well, "y**2/2"], C=sga.one_of(0, "y"))
