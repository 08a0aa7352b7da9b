"""Local SGD on heterogeneous data, after Khaled, Mishchenko and Richtárik (2020)."""

import sgaproof as sga

S = sga.Setting("L > 0", step="gamma")
i, H, T = S.members("i", size="n"), S.integer("H"), S.integer("T")
f_i = S.cost("f_i", over=i, smooth="L", convex=True)
f = S.cost("f", mean_of=f_i, minimiser="x_star")
S.uncorrelated(S.gradient_estimate("g", of=f_i, over=i, variance="sigma**2"))
x = S.process("x", over=i, initial=S.vector("x_0"))
S.assume("H >= 1, T >= 1, 0 < gamma <= 1/(8*L*H)")
S.sequence("z", "x(k, i) - gamma*g(k, i, x(k, i))")
S.update(x, "if(mod(k + 1, H) == 0, mean(z(k, i) for i), z(k, i))", "update")
S.assume("mean(norm(grad(f_i(i))(x_star))**2 for i) == zeta**2")

x_bar, tau = S.sequence("x_bar", "mean(x(k, i) for i)"), S.define("tau", "H - 1", "tau")
S.sequence("R", "norm(x_bar(k) - x_star)**2")
S.sequence("D", "f(x_bar(k)) - f(x_star)", "D")
S.sequence("V", "mean(norm(x(k, i) - x_bar(k))**2 for i)", "V")
S.sequence("Q", "mean(norm(grad(f_i(i))(x(k, i)))**2 for i)", "Q")
S.define("h", "mean(grad(f_i(i))(x(k, i)) for i)")

near = S.lipschitz(f_i(i), "x(k, i)", "x_bar(k)")
inner = S.prove(
    "dot(x_bar(k) - x_star, h) >= D(k) - L/2*V(k)",
    [S.smoothness(f_i(i), "x_bar(k)", "x(k, i)"), S.convexity(f_i(i), "x_star", "x(k, i)")],
)
size = S.prove("norm(h)**2 <= 2*L**2*V(k) + 4*L*D(k)", [near, S.gradient_bound(f, "x_bar(k)")])
descent = S.prove(
    "E[R(k + 1) | past] <= R(k) - 3*gamma/2*D(k) + 5*gamma*L/4*V(k) + gamma**2*sigma**2/n",
    [inner, size, S.prove("V(k) >= 0 and gamma*L <= 1/8")],
    "descent",
)
slopes = S.prove(
    "Q(k) <= 3*L**2*V(k) + 6*L*D(k) + 3*zeta**2",
    [near, S.cocoercivity(f_i(i), "x_bar(k)", "x_star")],
)

# The workers drift apart within a period. The weight c pays for that until its end.
r = (P := S.branch()).let("r", "mod(k, H)")
P.remember(P.prove("0 <= r(k) <= tau", r("k")))
c = P.let("c", "if(r(k) == 0, H, tau*(H - r(k))/(tau + r(k)))")
ending, within = P.case("mod(k + 1, H) == 0"), P.case("mod(k + 1, H) != 0")
weights = within.prove(
    "tau > 0 and 0 <= c(k + 1) <= tau and (H + r(k))*c(k + 1) <= tau**2"
    " and (1 + 1/(tau + r(k)))*c(k + 1) <= c(k) - 1/2",
    [within.prove("r(k + 1) == r(k) + 1", [r("k"), r("k + 1")]), c("k"), c("k + 1")],
)
local = within.prove(
    "E[V(k + 1) | past] <= (1 + 1/(tau + r(k)))*V(k) + gamma**2*((H + r(k))*Q(k) + sigma**2)",
    weights,
)
paid = "E[c(k + 1)*V(k + 1) | past] <= (c(k) - 1/2)*V(k) + gamma**2*tau*(tau*Q(k) + sigma**2)"
drift = P.cases(
    within.prove(paid, [local, weights]),
    ending.prove(paid, [ending.prove("V(k + 1) == 0"), P.prove("c(k) >= 1/2", c("k"))]),
    label="drift",
)

P.sequence("Phi", "R(k) + 3*gamma*L*c(k)*V(k)", "Phi")
floor = "gamma*sigma**2/n + 3*L*gamma**2*tau*sigma**2 + 9*L*gamma**2*tau**2*zeta**2"
step = P.prove(
    f"E[Phi(k + 1) | past] <= Phi(k) - gamma*D(k) + gamma*({floor})",
    [descent, drift, slopes, P.prove("0 <= gamma*L*tau <= 1/8")],
    "one-step",
)
P.remember(P.prove("c(k) >= 0", c("k")))
ends = P.prove("Phi(0) == norm(x_0 - x_star)**2 and E[Phi(T)] >= 0", P.prove("Phi(T) >= 0"))
bound = S.use(
    P.prove(
        f"sum(E[D(k)] for 0 <= k < T)/T <= norm(x_0 - x_star)**2/(gamma*T) + {floor}",
        [P.telescope(P.average(step), stop=T), ends],
    ),
    label="theorem",
)
S.jensen(f, x_bar, T, less="f(x_star)").at_most(bound.rhs, bound, "theorem-b")

numbers = {"L": 1, "sigma": 1, "zeta": 1, "H": 2, "T": 3, "gamma": "1/16", "x_0": 1, "x_star": 0}
S.example(
    **numbers, f_i=["y**2/2 - y", "y"], f="y**2/4", g="grad(f_i(i))(y) + s", s=sga.one_of(-1, 1)
)
