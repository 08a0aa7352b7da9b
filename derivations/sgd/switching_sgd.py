"""SGD with a step that is constant at first and then decays, after Gower et al. (2019)."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", step="gamma")
f = S.cost("f", minimiser="x_star")
g, x = S.gradient_estimate("g", of=f), S.process("x")
S.function("F", "f(y) - f(x_star)", "F")
S.assume(S.for_all("y", "dot(grad(f)(y), y - x_star) >= F(y) + mu/2*norm(y - x_star)**2"))
S.assume(S.for_all("y", "E[norm(g(k, y) - g(k, x_star))**2 | past] <= 2*L*F(y)"))
S.assume("E[norm(g(k, x_star))**2 | past] == sigma**2")
m, L, mu = S.define("m", "4*ceil(L/mu)", "m"), S.L, S.mu
schedule = S.let(
    "gamma", lambda k: sga.if_else(k < m, 1 / (2 * L), (2 * k + 1) / (mu * (k + 1) ** 2)), "gamma"
)("k")
S.update(x, "x(k) - gamma(k)*g(k, x(k))", "update")
S.sequence("e", "x(k) - x_star", "e")
S.sequence("r", "E(norm(e(k))**2)", "r")

moment = S.prove("E[norm(g(k, x(k)))**2 | past] <= 4*L*F(x(k)) + 2*sigma**2", label="moment")
small = S.prove("0 < gamma(k) <= 1/(2*L)", schedule, "small-steps")
step = S.prove(
    "E[norm(e(k + 1))**2 | past] <= (1 - gamma(k)*mu)*norm(e(k))**2 + 2*gamma(k)**2*sigma**2",
    [moment, small],
)
recursion = S.average(step, label="recursion")

early, late = S.case("k < m"), S.case("k >= m")
first = early.prove("r(k + 1) <= (1 - mu/(2*L))*r(k) + sigma**2/(2*L**2)", [recursion, schedule])
decay = [sga.power_below_exp(S, "mu/(2*L)", m), sga.exp_monotone(S, "-m*mu/(2*L)", -2)]
switch = S.unroll(first, until=m).at_most("exp(-2)*r(0) + sigma**2/(mu*L)", decay, "switch")
weighted = late.prove(
    "(k + 1)**2*r(k + 1) <= k**2*r(k) + 8*sigma**2/mu**2", [recursion, schedule], "weighted"
)
summed = late.telescope(weighted, start=m, label="telescoped")
late.prove("r(k) <= 8*sigma**2/(mu**2*k) + exp(-2)*m**2*r(0)/k**2", [summed, switch], "theorem")

S.example(mu=1, L=1, f="y**2/2", x_star=0, g=sga.one_of("y - 1", "y + 1"), x=1)
