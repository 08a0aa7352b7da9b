"""Clipped SGD finds a small gradient under (L0, L1)-smoothness, after Zhang et al. (2020)."""

import sgaproof as sga

S = sga.Setting("L_0 > 0", "L_1 >= 0", "c > 0", "0 <= 4*sigma <= c", step="gamma")
S.add_notation({"f_inf": r"f_{\inf}"})
f = S.cost("f", at_least="f_inf")
S.assume(sga.GeneralisedSmooth(f, "L_0", "L_1"))
s, x, T = S.noise("s"), S.process("x", initial="x_init"), S.integer("T")
S.define("K", "L_0 + L_1*c", "K")
for hypothesis in ("norm(s(k)) <= sigma", "0 < gamma <= 1/(2*K)", "T >= 1"):
    S.assume(hypothesis)
S.sequence("d", "grad(f)(x(k))", "d")
S.sequence("F", "norm(d(k))", "F")
S.define("g", "d(k) + s(k)", "g")
S.define("u", "c*g/max(c, norm(g))", "u")
S.update(x, "x(k) - gamma*u", "update")
S.define("Delta", "f(x_init) - f_inf", "Delta")
S.define("A", "sum(E[min(F(k)**2, c*F(k))] for 0 <= k < T)/T", "A")

short = S.prove("norm(u) <= c")
descent = S.prove(
    "f(x(k + 1)) <= f(x(k)) - gamma*dot(d(k), u) + (L_0 + L_1*F(k))*gamma**2*norm(u)**2/2",
    short,
    "descent",
)

# A small gradient is not clipped, so the noise averages out.
plain = S.prove(
    "F(k) <= 3*c/4 implies f(x(k + 1)) <= f(x(k)) - gamma*dot(d(k), g) + K*gamma**2*norm(g)**2/2",
    [descent, S.prove("F(k) <= 3*c/4 implies u == g")],
)
small = S.prove(
    "F(k) <= 3*c/4 implies "
    "E[f(x(k + 1)) | past] <= f(x(k)) - 3*gamma*F(k)**2/4 + gamma**2*K*sigma**2/2",
    plain,
    "small",
)

# A large one outweighs the noise at every outcome.
aligned = S.prove("F(k) > 3*c/4 implies dot(d(k), u) >= 5*F(k)*norm(u)/6 and norm(u) >= c/2")
curved = S.prove("F(k) > 3*c/4 implies (L_0 + L_1*F(k))*gamma*norm(u) <= 2*F(k)/3", short)
large = S.prove(
    "F(k) > 3*c/4 implies f(x(k + 1)) <= f(x(k)) - gamma*c*F(k)/4",
    [descent, aligned, curved],
    "large",
)

step = S.prove(
    "E[f(x(k + 1)) | past] <= f(x(k)) - gamma*min(F(k)**2, c*F(k))/4 + gamma**2*K*sigma**2/2",
    [small, large],
    "one-step",
)
summed = S.telescope(S.average(step), stop=T, label="telescoped")
S.prove("A <= 4*Delta/(gamma*T) + 2*gamma*K*sigma**2", summed, "theorem")

noise = sga.one_of("-1/4", "1/4")
S.example(L_0=1, L_1=1, c=1, sigma="1/4", gamma="1/4", T=4, f="y**2/2", f_inf=0, x_init=2, s=noise)
