"""SGD with exponential weights and a tuned step, after Stich (2019)."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "sigma > 0", "0 < gamma <= 1/(2*L)", step="gamma")
f = S.cost("f", convex=True, minimiser="x_star")
x, T = S.process("x", initial="x0"), S.integer("T")
S.assume("T >= 1")
S.assume(
    S.for_all("u", "f(u) - f(x_star) + mu/2*norm(u - x_star)**2 <= dot(grad(f)(u), u - x_star)")
)
S.sequence("r", "norm(x(k) - x_star)**2")
S.sequence("s", "f(x(k)) - f(x_star)")
g = S.gradient_estimate("g", of=f)
S.assume("E[norm(g(k, x(k)))**2 | past] <= 2*L*s(k) + sigma**2")
S.update(x, "x(k) - gamma*g(k, x(k))", "update")
S.define("R", "norm(x0 - x_star)")
S.sequence("w", "(1 - mu*gamma)**(-(k + 1))")
S.define("W", "sum(w(k) for 0 <= k < T)")
S.define("x_bar", "sum(w(k)*x(k) for 0 <= k < T)/W")
S.define("A", "E[f(x_bar) - f(x_star)] + mu*E[r(T)]")

step = S.prove(
    "E[r(k + 1) | past] <= (1 - mu*gamma)*r(k) - gamma*s(k) + gamma**2*sigma**2", label="step"
)
summed = S.prove(
    "gamma*sum(w(k)*E[s(k)] for 0 <= k < T) + w(T - 1)*E[r(T)] <= R**2 + gamma**2*sigma**2*W",
    S.average(step),
    "telescoped",
)
weights = S.prove("exp(mu*gamma*T) <= w(T - 1) <= W <= w(T - 1)/(mu*gamma)", label="weights")
jensen = S.prove("E[f(x_bar) - f(x_star)] <= sum(w(k)*E[s(k)] for 0 <= k < T)/W", label="jensen")
theorem = S.prove(
    "A <= R**2*exp(-mu*gamma*T)/gamma + gamma*sigma**2", [summed, weights, jensen], "theorem"
)

# The tuned step balances the two terms. This is a fact on numbers alone.
ell = "log(max(2, mu**2*R**2*T**2/sigma**2))"
N = sga.Setting("0 < mu <= L", "sigma > 0", "T >= 1", f"gamma == min(1/(2*L), {ell}/(mu*T))")
N.define("ell", ell)
bound = "2*L*R**2*exp(-mu*T/(2*L)) + (ell + 1/ell)*sigma**2/(mu*T)"
noise = N.prove("0 < gamma and gamma*sigma**2 <= ell*sigma**2/(mu*T)")
capped = N.prove("gamma == 1/(2*L) implies exp(-mu*gamma*T)/gamma == 2*L*exp(-mu*T/(2*L))")
decay = N.prove("mu**2*R**2*T**2*exp(-ell) <= sigma**2 and ell > 0")
free = N.prove(
    "gamma == ell/(mu*T) implies R**2*exp(-mu*gamma*T)/gamma <= sigma**2/(ell*mu*T)", decay
)
balance = N.prove(f"R**2*exp(-mu*gamma*T)/gamma + gamma*sigma**2 <= {bound}", [noise, capped, free])

S.define("ell", ell)
tuned = S.assuming("gamma == min(1/(2*L), ell/(mu*T))")
tuned.prove(f"A <= {bound}", [theorem, tuned.use(balance, R="R", T="T")], "theorem-b")

noisy = {"g": "grad(f)(y) + xi", "xi": sga.one_of("-1/2", "1/2"), "sigma": "1/2"}
S.example(L=1, mu=1, gamma="1/2", T=3, f="y**2/2", x_star=0, x0=1, **noisy)
