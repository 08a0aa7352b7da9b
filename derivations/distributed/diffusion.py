"""Adapt-then-combine diffusion has 1/N of the error of a lone agent, after Sayed (2014)."""

import sgaproof as sga

S = sga.Setting("nu > 0", "delta > 0", "0 < p <= 1", notation={"w_o": r"w^{\circ}"})
i = S.members("i", size="N")
J_i, w_o = S.cost("J_i", over=i, smooth="delta"), S.vector("w_o")
J = S.cost("J", mean_of=J_i, strongly_convex="nu")
S.assume("grad(J_i(i))(w_o) == 0")
sigma_i = S.symbol("sigma_i", over=i)
a, w = S.mixing_matrix("a", over=i, gap="p"), S.process("w", over=i)
s = S.noise("s", over=i, variance="beta**2*norm(w(k, i) - w_o)**2 + sigma_i(i)**2")
S.uncorrelated(s)
S.update(w, "sum(a(j, i)*(w(k, j) - mu*(grad(J_i(j))(w(k, j)) + s(k, j))) for j)", "update")
S.define("K", "delta**2 + beta**2", "K")
S.assume("0 < mu <= nu*p/(4*K), mean(sigma_i(i)**2 for i) == sigma**2")

S.sequence("w_bar", "mean(w(k, i) for i)")
S.sequence("M", "mean(norm(w(k, i) - w_o)**2 for i)", "M")
S.sequence("C", "norm(w_bar(k) - w_o)**2", "C")
S.sequence("X", "mean(norm(w(k, i) - w_bar(k))**2 for i)", "X")
S.define("h", "mean(grad(J_i(i))(w(k, i)) for i)")
S.define("c", "4*mu*delta**2/(nu*p)", "c")

parts = S.prove("M(k) == C(k) + X(k)")
size = S.prove(
    "mean(norm(grad(J_i(i))(w(k, i)))**2 for i) <= delta**2*M(k)",
    S.lipschitz(J_i(i), "w(k, i)", w_o),
)
near = S.prove(
    "norm(h - grad(J)(w_bar(k)))**2 <= delta**2*X(k)", S.lipschitz(J_i(i), "w(k, i)", "w_bar(k)")
)
drift = S.prove(
    "dot(w_bar(k) - w_o, h) >= 3*nu/4*C(k) - delta**2/nu*X(k)",
    [near, S.convexity(J, "w_bar(k)", w_o), S.convexity(J, w_o, "w_bar(k)")],
    "drift",
)
centre = S.prove(
    "E[C(k + 1) | past] <= (1 - 3*mu*nu/2)*C(k) + 2*mu*delta**2/nu*X(k) + mu**2*K*M(k)"
    " + mu**2*sigma**2/N",
    [drift, size],
    "centroid",
)
consensus = S.prove(
    "E[X(k + 1) | past] <= (1 - p)*X(k) + mu**2*K/p*M(k) + mu**2*sigma**2", size, "consensus"
)

small = S.prove("mu*nu <= p/4 and mu**2*K <= mu*nu*p/4")
S.sequence("Phi", "C(k) + c*X(k)", "Phi")
step = S.prove(
    "E[Phi(k + 1) | past] <= (1 - mu*nu)*Phi(k) + mu**2*sigma**2*(1/N + c)",
    [centre, consensus, parts, small],
    "one-step",
)
settled = S.limit(S.average(step), small)
centred = S.limsup(S.prove("E[C(k)] <= E[Phi(k)]", S.prove("C(k) <= Phi(k)")), settled)
closer = S.prove(
    "E[X(k + 1) | past] <= (1 - 15*p/16)*X(k) + mu**2*K/p*C(k) + mu**2*sigma**2",
    [consensus, parts, small],
)
apart = S.limit(S.average(closer), centred)
whole = S.limsup(S.prove("E[M(k)] <= E[C(k)] + E[X(k)]", parts), [centred, apart])
whole.at_most("mu*sigma**2/(nu*N) + 6*mu**2*delta**2*sigma**2/(nu**2*p)", small, "theorem")

numbers = {"nu": 1, "delta": 2, "beta": 0, "sigma_i": 1, "sigma": 1, "p": "1/2", "mu": "1/32"}
network = {"a": [["3/4", "1/4"], ["1/4", "3/4"]], "J_i": ["y**2", 0], "J": "y**2/2"}
S.example(**numbers, **network, s=sga.one_of(-1, 1), w_o=0, w=[1, -2], steps=3)
