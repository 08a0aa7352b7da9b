"""Projected AdaGrad-Norm on a convex cost, after McMahan and Streeter (2010) and Levy (2017)."""

import sgaproof as sga

S = sga.Setting("D > 0", "b_0 > 0")
X = S.convex_set("X", diameter="D")
f, P = S.cost("f", convex=True), S.projection("P", onto=X)
S.minimiser("x_star", of=f, over=X)
S.gradient_estimate("g", of=f)
x, b, T = S.process("x", initial="x_0"), S.process("b", sga.REAL, initial="b_0"), S.integer("T")
S.define("v", "g(k, x(k))")
for hypothesis in ("x_0 in X", "T >= 1", "E[norm(v)**2 | past] <= G**2"):
    S.assume(hypothesis)
S.update(b, "sqrt(b(k)**2 + norm(v)**2)", "accumulate")
S.update(x, "P(x(k) - D*v/b(k + 1))", "update")
S.remember(S.induct("b(k) >= b_0"))
S.sequence("r", "norm(x(k) - x_star)**2", "r")
S.define("R", "sum(dot(g(j, x(j)), x(j) - x_star) for 0 <= j < T)", "R")
S.define("y", "sum(x(j) for 0 <= j < T)/T", "y")

step = S.prove(
    "dot(v, x(k) - x_star) <= b(k + 1)*(r(k) - r(k + 1))/(2*D) + D*norm(v)**2/(2*b(k + 1))",
    label="one-step",
)
parts = S.prove("sum(b(j + 1)*(r(j) - r(j + 1)) for 0 <= j < T) <= D**2*b(T)")
energy = S.prove("sum(norm(g(j, x(j)))**2/b(j + 1) for 0 <= j < T) <= 2*b(T)")
regret = S.prove("R <= 3*D*b(T)/2", [step, parts, energy], "regret")

size = S.induct("E[b(k)**2] <= b_0**2 + k*G**2", label="size")
root = S.prove("E[b(T)] <= sqrt(b_0**2 + T*G**2)", size.at(T))
gap = S.prove("E[f(x(k))] - f(x_star) <= E[dot(v, x(k) - x_star)]")
batch = S.prove("E[f(y)] - f(x_star) <= E[R]/T", [gap, S.jensen(f, x, T)], "batch")
S.prove("E[f(y)] - f(x_star) <= 3*D*sqrt(b_0**2 + T*G**2)/(2*T)", [batch, regret, root], "theorem")

problem = {"X": "0 <= y <= 1", "P": "max(0, min(y, 1))", "f": "y**2/2", "x_star": 0, "x_0": 1}
S.example(D=1, b_0=1, G=2, T=2, g="y + s", s=sga.one_of(-1, 1), steps=2, **problem)
