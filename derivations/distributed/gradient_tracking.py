"""Stochastic gradient tracking needs no bound on heterogeneity, after Pu and Nedić (2021)."""

import sgaproof as sga

S = sga.Setting("L > 0", "0 < p <= 1", "0 < gamma <= p**2/(8*L)", step="gamma")
i, T = S.members("i", size="n"), S.integer("T")
f_i = S.cost("f_i", over=i, smooth="L")
f = S.cost("f", mean_of=f_i, at_least="f_inf")
W = S.mixing_matrix("W", over=i, gap="p")
S.uncorrelated(S.noise("xi", over=i, variance="sigma**2"))

# An agent stores v = y - g, so that y_0 = g_0 and y_{k+1} = W y_k + g_{k+1} - g_k.
x, v = S.process("x", over=i), S.process("v", over=i, initial=0)
S.sequence("g", "grad(f_i(i))(x(k, i)) + xi(k, i)")
S.sequence("y", "v(k, i) + g(k, i)")
S.update(x, "sum(W(i, j)*(x(k, j) - gamma*y(k, j)) for j)", "update")
S.update(v, "sum(W(i, j)*y(k, j) for j) - g(k, i)", "tracker")
S.assume("T >= 1")
S.sequence("x_bar", "mean(x(k, i) for i)")
S.sequence("u", "v(k, i) + grad(f_i(i))(x(k, i))")
S.define("u_bar", "mean(u(k, i) for i)")
S.define("h", "mean(grad(f_i(i))(x(k, i)) for i)")
S.sequence("X", "mean(norm(x(k, i) - x_bar(k))**2 for i)", "X")
S.sequence("U", "mean(norm(u(k, i) - u_bar)**2 for i)", "U")
S.sequence("F", "f(x_bar(k)) - f_inf", "F")
S.sequence("G", "norm(grad(f)(x_bar(k)))**2", "G")

tracks = S.induct("mean(v(k, i) for i) == 0", label="tracking")
near = S.prove(
    "norm(h - grad(f)(x_bar(k)))**2 <= L**2*X(k)", S.lipschitz(f_i(i), "x(k, i)", "x_bar(k)")
)
descent = S.prove(
    "E[F(k + 1) | past] <= F(k) - gamma/2*G(k) - gamma*(1 - gamma*L)/2*norm(h)**2"
    " + gamma*L**2/2*X(k) + gamma**2*L*sigma**2/(2*n)",
    [S.smoothness(f, "x_bar(k + 1)", "x_bar(k)"), tracks, near],
    "descent",
)
consensus = S.prove(
    "E[X(k + 1) | past] <= (1 - p)*X(k) + gamma**2/p*U(k) + gamma**2*sigma**2", label="consensus"
)

# The next u is W u + (W - I) xi, plus a change of gradients along the step (W - I) x - gamma W y.
S.define("a", "sum(W(i, j)*y(k, j) for j) - xi(k, i) - u_bar")
young = S.prove(
    "norm(u(k + 1, i) - u_bar)**2 <= (1 + p)*norm(a)**2 + 4*L**2/p*("
    "norm(sum(W(i, j)*x(k, j) for j) - x(k, i))**2 + gamma**2*norm(sum(W(i, j)*y(k, j) for j))**2)",
    S.lipschitz(f_i(i), "x(k + 1, i)", "x(k, i)"),
)
moved = S.prove(
    "E[mean(norm(sum(W(i, j)*x(k, j) for j) - x(k, i))**2 for i)"
    " + gamma**2*mean(norm(sum(W(i, j)*y(k, j) for j))**2 for i) | past]"
    " <= 4*X(k) + gamma**2*(U(k) + norm(h)**2 + sigma**2)",
    tracks,
)
mixed = S.prove("E[mean(norm(a)**2 for i) | past] <= (1 - p)**2*U(k) + 4*sigma**2")
least = S.prove("U(k + 1) <= mean(norm(u(k + 1, i) - u_bar)**2 for i)")
error = S.prove(
    "E[U(k + 1) | past] <= (1 - p)*U(k) + 8*sigma**2"
    " + 4*L**2/p*(4*X(k) + gamma**2*(U(k) + norm(h)**2 + sigma**2))",
    [least, young, mixed, moved],
    "tracking error",
)

S.sequence("Phi", "F(k) + gamma*L**2/p*X(k) + 2*gamma**3*L**2/p**3*U(k)", "Phi")
step = S.prove(
    "E[Phi(k + 1) | past] <= Phi(k) - gamma/2*G(k) + gamma**2*L*sigma**2/(2*n)"
    " + 18*gamma**3*L**2*sigma**2/p**3",
    [descent, consensus, error],
    "one-step",
)
summed = S.telescope(S.average(step), stop=T)
S.prove(
    "sum(E[G(k)] for 0 <= k < T)/T <= 2*F(0)/(gamma*T) + gamma*L*sigma**2/n"
    " + 36*gamma**2*L**2*sigma**2/p**3 + 2*L**2*X(0)/(p*T) + 4*gamma**2*L**2*U(0)/(p**3*T)",
    summed,
    "theorem",
)

numbers = {"L": 1, "sigma": 1, "p": "1/2", "gamma": "1/32", "f_inf": 0, "T": 2}
network = {"W": [["3/4", "1/4"], ["1/4", "3/4"]], "f_i": ["y**2/2 - y", "y**2/2 + y"]}
S.example(**numbers, **network, f="y**2/2", xi=sga.one_of(-1, 1), x=[3, 1], steps=2)
