"""Randomised block coordinate descent, after Nesterov (2012)."""

import sgaproof as sga

S = sga.Setting()
i = S.members("i", size="n")
S.assume("L(i) > 0")
f, P = S.cost("f", convex=True, minimiser="x_star"), S.blocks("P", over=i)
S.assume(sga.BlockSmooth(f, P, "L(i)"))
x, j = S.process("x"), S.pick("j", i, probability="p(i)")
S.define("g", "grad(f)(x(k))", "g")
S.update(x, "x(k) - P(j(k)) g/L(j(k))", "update")
S.sequence("D", "f(x(k)) - f(x_star)", "D")
S.sequence("Q", "sum(L(i)*norm(P(i) (x(k) - x_star))**2 for i)", "Q")
S.sequence("Phi", "Q(k)/2 + D(k)", "Phi")

descent = S.prove("D(k + 1) <= D(k) - norm(P(j(k)) g)**2/(2*L(j(k)))", label="descent")
distance = S.prove(
    "Q(k + 1) == Q(k) - 2*dot(x(k) - x_star, P(j(k)) g) + norm(P(j(k)) g)**2/L(j(k))",
    label="distance",
)

A = S.assuming("p(i) == 1/n")
step = A.prove(
    "E[Phi(k + 1) | past] <= Phi(k) - D(k)/n", [descent, distance, A.convexity(f, "x_star", "x(k)")]
)
steps = [A.average(step), A.average(A.prove("D(k + 1) <= D(k)", descent))]
budget = A.induct("E[Phi(k)] + k/n*E[D(k)] <= Phi(0)", using=steps)
total = A.prove("(1 + k/n)*E[D(k)] <= Phi(0)", [budget, A.prove("D(k) <= Phi(k)")])
A.prove("E[D(k)] <= n*(Q(0)/2 + D(0))/(n + k)", total, "theorem")

B = S.assuming("mu > 0", "p(i) == L(i)/sum(L(i) for i)")
B.assume(sga.Convex(f, "mu"))
B.define("Lambda", "sum(L(i) for i)", "Lambda")
decrease = B.prove("E[D(k + 1) | past] <= D(k) - norm(g)**2/(2*Lambda)", descent)
linear = decrease.at_most("(1 - mu/Lambda)*D(k)", B.convexity(f, "x_star", "x(k)"))
B.unroll(B.average(linear), label="theorem-b")

blocks = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]
B.example(n=2, L=2, mu=1, p="1/2", P=blocks, f="y1**2 + y1*y2 + y2**2", x_star=[0, 0], x=[3, -1])
