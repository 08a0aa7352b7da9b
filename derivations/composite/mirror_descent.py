"""Stochastic mirror descent, after Nemirovski, Juditsky, Lan and Shapiro (2009)."""

import sgaproof as sga

S = sga.Setting("alpha > 0", "gamma_k > 0", step="gamma")
N, X = S.abstract_norm("N"), S.convex_set("X", containing="u")
omega = S.convex_function("omega", on=X, strongly_convex="alpha", norm=N, differentiable="X_o")
S.mirror_step("M", of=S.bregman("B", of=omega))
f = S.convex_function("f", on=X)
S.subgradient_estimate("g", of=f, second_moment="G**2", norm="N_dual")
x = S.process("x", initial="x0")
S.assume(S.integer("T") >= 1)
S.assume("x0 in X_o")
S.update(x, "M(x(k), gamma(k)*g(k, x(k)))", "update")
S.define("Gamma", "sum(gamma(k) for 0 <= k < T)", "Gamma")
S.define("y", "sum(gamma(k)*x(k) for 0 <= k < T)/Gamma", "y")

step = S.prove(
    "E[B(u, x(k + 1)) | past]"
    " <= B(u, x(k)) - gamma(k)*(f(x(k)) - f(u)) + gamma(k)**2*G**2/(2*alpha)",
    label="one-step",
)
summed = S.telescope(S.average(step), stop="T", label="telescoped")
jensen = S.prove("Gamma*(f(y) - f(u)) <= sum(gamma(k)*(f(x(k)) - f(u)) for 0 <= k < T)")
jensen = S.prove(
    "Gamma*(E[f(y)] - f(u)) <= sum(gamma(k)*E[f(x(k)) - f(u)] for 0 <= k < T)", jensen, "jensen"
)
signs = S.prove("E[B(u, x(T))] >= 0 and Gamma > 0")
theorem = S.prove(
    "E[f(y)] - f(u) <= (B(u, x0) + G**2*sum(gamma(k)**2 for 0 <= k < T)/(2*alpha))/Gamma",
    [summed, jensen, signs],
    "theorem",
)
U = S.assuming("Omega > 0", "G > 0", "B(u, x0) <= Omega", "gamma(k) == sqrt(2*alpha*Omega/T)/G")
sums = U.prove("Gamma == T*gamma(0) and sum(gamma(k)**2 for 0 <= k < T) == T*gamma(0)**2")
tuned = U.prove("(Omega + G**2*T*gamma(0)**2/(2*alpha))/(T*gamma(0)) == G*sqrt(2*Omega/(alpha*T))")
U.prove("E[f(y)] - f(u) <= G*sqrt(2*Omega/(alpha*T))", [theorem, sums, tuned], "theorem-b")

norms = {"N": "abs(y)", "N_dual": "abs(y)", "N_sharp": "y"}
mirror = {
    "X": "abs(y) <= 1",
    "X_o": "abs(y) <= 1",
    "omega": "y**2/2",
    "M": "max(-1, min(y - z, 1))",
}
problem = {"f": "abs(y)", "g": sga.one_of("sign(y) - 1", "sign(y) + 1"), "u": 0, "x0": 1}
U.example(alpha=1, gamma="1/2", G=2, T=2, Omega=1, **norms, **mirror, **problem)
