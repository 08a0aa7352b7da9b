"""SGD with a fixed delay, after Stich and Karimireddy (2020)."""

import sgaproof as sga

S = sga.Setting("L > 0", "gamma > 0", step="gamma", notation={"f_inf": r"f_{\inf}"})
f = S.cost("f", smooth="L", at_least="f_inf")
g = S.gradient_estimate("g", of=f, variance="sigma**2")
x, tau, T = S.process("x", initial="x0"), S.integer("tau"), S.integer("T")
S.assume("tau >= 0 and T >= 1")
S.assume("gamma <= 1/(2*L*(tau + 1))")
S.update(x, "if(k < tau, x(k), x(k) - gamma*g(k - tau, x(k - tau)))", "update")
S.define("Delta", "f(x0) - f_inf")
S.sequence("G", "norm(grad(f)(x(k)))**2")
S.define("A", "sum(E[G(k)] for 0 <= k < T)/T")

# The virtual iterate takes each gradient at once.
S.sequence("z", "x0 - gamma*sum(g(j, x(j)) for 0 <= j < k)")
late = "for max(0, k - tau) <= j < k"
gap = S.induct(f"x(k) - z(k) == gamma*sum(g(j, x(j)) {late})", label="gap")
descent = S.prove(
    "E[f(z(k + 1)) | past] <= f(z(k)) - gamma*(1 - gamma*L)/2*G(k)"
    " + gamma*L**2/2*norm(x(k) - z(k))**2 + gamma**2*L*sigma**2/2",
    [S.smoothness(f, "z(k + 1)", "z(k)"), S.lipschitz(f, "x(k)", "z(k)")],
    "descent",
)
noise = S.prove(
    f"E[norm(sum(g(j, x(j)) - grad(f)(x(j)) {late}))**2] <= tau*sigma**2", label="noise"
)
bias = S.prove(f"E[norm(sum(grad(f)(x(j)) {late}))**2] <= tau*sum(E[G(j)] {late})")
drift = S.prove(
    f"E[norm(x(k) - z(k))**2] <= 2*gamma**2*tau*(sum(E[G(j)] {late}) + sigma**2)",
    [gap, noise, bias],
    "drift",
)
total = S.prove(
    "sum(E[norm(x(k) - z(k))**2] for 0 <= k < T) <= 2*gamma**2*tau*T*(tau*A + sigma**2)", drift
)
summed = S.telescope(S.average(descent), stop=T, label="telescoped")
S.prove("A <= 4*Delta/(gamma*T) + 4*gamma*L*sigma**2", [summed, total], "theorem")

noisy = {"g": "grad(f)(y) + s", "s": sga.one_of("-1/2", "1/2"), "sigma": "1/2"}
S.example(L=1, gamma="1/6", tau=2, T=5, f="y**2/2", f_inf=0, x0=1, **noisy)
