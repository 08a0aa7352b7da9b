"""Non-convex SGD with sub-Gaussian noise, after Ghadimi and Lan (2013) and Liu et al. (2023)."""

import sgaproof as sga

S = sga.Setting(
    "L > 0",
    "sigma > 0",
    "0 < delta < 1",
    "0 < gamma <= 1/L",
    step="gamma",
    notation={"f_inf": r"f_{\inf}"},
)
f = S.cost("f", smooth="L", at_least="f_inf")
x, xi, T = S.process("x"), S.noise("xi"), S.integer("T")
S.sub_gaussian(xi, scale="sigma")
S.update(x, "x(k) - gamma*(grad(f)(x(k)) + xi(k))", "update")
S.assume("T >= 1")
S.define("Delta", "f(x(0)) - f_inf")
S.sequence("G", "norm(grad(f)(x(k)))**2")
S.sequence("X", "-dot(grad(f)(x(k)), xi(k))")

descent = S.prove(
    "f(x(k + 1)) <= f(x(k)) - gamma*(1 - gamma*L/2)*G(k) + gamma*(1 - gamma*L)*X(k)"
    " + gamma**2*L/2*norm(xi(k))**2",
    S.smoothness(f, "x(k + 1)", "x(k)"),
    "descent",
)
summed = S.telescope(descent, stop=T, label="telescoped")

along = S.prove("E[exp(X(k)/(2*sigma**2)) | past] <= exp(G(k)/(4*sigma**2))", label="mgf")
size = S.prove("E[exp(norm(xi(k))**2/sigma**2) | past] <= exp(1)")
likely = [S.chernoff(step, "delta/2", stop=T) for step in (along, size)]
S.prove(
    "sum(G(k) for 0 <= k < T)/T <= 2*Delta/(gamma*T) + gamma*L*sigma**2 + 4*sigma**2*log(2/delta)/T"
    " with probability at least 1 - delta",
    [summed, *likely],
    "theorem",
)

well = "if(abs(y) <= 1, y**2/2, 1 - (2 - min(abs(y), 2))**2/2)"
noise = {"xi": sga.one_of("-1/2", "1/2"), "sigma": "1/2"}
S.example(L=1, gamma="1/2", T=3, delta="1/2", f=well, f_inf=0, x="7/4", **noise)
