"""Decentralised SGD has the linear speed-up of a server, after Lian et al. (2017)."""

import sgaproof as sga

S = sga.Setting("L > 0", "0 < p <= 1", "0 < gamma <= p/(2*L)", step="gamma")
i, T = S.members("i", size="n"), S.integer("T")
f_i = S.cost("f_i", over=i, smooth="L")
f = S.cost("f", mean_of=f_i, at_least="f_inf")
S.assume(S.for_all("y", "mean(norm(grad(f_i(i))(y) - grad(f)(y))**2 for i) <= zeta**2"))
W = S.mixing_matrix("W", over=i, gap="p")
S.uncorrelated(S.gradient_estimate("g", of=f_i, over=i, variance="sigma**2"))
x = S.process("x", over=i, initial=S.vector("x_0"))
S.update(x, "sum(W(i, j)*(x(k, j) - gamma*g(k, j, x(k, j))) for j)", "update")
S.assume("T >= 1")

S.sequence("x_bar", "mean(x(k, i) for i)")
S.define("h", "mean(grad(f_i(i))(x(k, i)) for i)")
S.sequence("X", "mean(norm(x(k, i) - x_bar(k))**2 for i)", "X")
S.sequence("F", "f(x_bar(k)) - f_inf", "F")
S.sequence("G", "norm(grad(f)(x_bar(k)))**2", "G")

each = S.lipschitz(f_i(i), "x(k, i)", "x_bar(k)")
near = S.prove("norm(h - grad(f)(x_bar(k)))**2 <= L**2*X(k)", each)
descent = S.prove(
    "E[F(k + 1) | past] <= F(k) - gamma/2*G(k) + gamma*L**2/2*X(k) + gamma**2*L*sigma**2/(2*n)",
    [S.smoothness(f, "x_bar(k + 1)", "x_bar(k)"), near],
    "descent",
)
spread = S.prove("mean(norm(grad(f_i(i))(x(k, i)) - h)**2 for i) <= 2*L**2*X(k) + 2*zeta**2", each)
consensus = S.prove(
    "E[X(k + 1) | past] <= (1 - p/2)*X(k) + gamma**2*(sigma**2 + 2*zeta**2/p)", spread, "consensus"
)

S.sequence("Phi", "F(k) + gamma*L**2/p*X(k)", "Phi")
floor = "gamma*L*sigma**2/n + 2*gamma**2*L**2*(sigma**2/p + 2*zeta**2/p**2)"
step = S.prove(
    f"E[Phi(k + 1) | past] <= Phi(k) - gamma/2*G(k) + gamma/2*({floor})",
    [descent, consensus],
    "one-step",
)
S.prove(
    f"sum(E[G(k)] for 0 <= k < T)/T <= 2*(f(x_0) - f_inf)/(gamma*T) + {floor}",
    S.telescope(S.average(step), stop=T),
    "theorem",
)

numbers = {"L": 1, "sigma": 1, "zeta": 1, "p": "1/2", "gamma": "1/4", "f_inf": 0, "T": 3, "x_0": 1}
network = {"W": [["3/4", "1/4"], ["1/4", "3/4"]], "f_i": ["y**2/2 - y", "y**2/2 + y"]}
S.example(**numbers, **network, g="grad(f_i(i))(y) + s", s=sga.one_of(-1, 1))
