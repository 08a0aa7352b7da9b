"""Randomised Kaczmarz nears a solution, after Strohmer and Vershynin (2009) and Needell (2010)."""

import sgaproof as sga

S = sga.Setting("lam > 0")
i = S.members("i", size="n")
a, d, x_star = S.vector("a", over=i), S.symbol("d", over=i), S.vector("x_star")
S.define("F", "sum(norm(a(i))**2 for i)", "F")
S.assume("F > 0")
x, j = S.process("x", initial="x0"), S.pick("j", i, probability="norm(a(i))**2/F")
S.update(x, "x(k) + (d(j(k)) - dot(a(j(k)), x(k)))/norm(a(j(k)))**2*a(j(k))", "update")
S.sequence("e", "x(k) - x_star", "e")
S.define("rho", "sum((d(i) - dot(a(i), x_star))**2 for i)", "rho")

# Pi projects onto the row space, and lam is the least eigenvalue of A^T A there.
S.matrix("Pi")
rows, start = S.assume("Pi a(i) == a(i)"), S.assume("Pi (x0 - x_star) == x0 - x_star")
least = S.assume(S.for_all("v", "lam*norm(Pi v)**2 <= sum(dot(a(i), v)**2 for i)"), automatic=False)

inside = S.induct("Pi e(k) == e(k)", using=rows("j(k)"), label="row-space")
step = S.prove(
    "E[norm(e(k + 1))**2 | past] <= norm(e(k))**2 - sum(dot(a(i), e(k))**2 for i)/F + rho/F",
    label="one-step",
)
contraction = step.at_most("(1 - lam/F)*norm(e(k))**2 + rho/F", [inside, least("e(k)")])
schwarz = S.prove("sum(dot(a(i), a(j(k)))**2 for i) <= F*norm(a(j(k)))**2")
small = S.prove("lam <= F", [schwarz, least("a(j(k))"), rows("j(k)")])
S.unroll(S.average(contraction), small, label="theorem")

system = {"a": [[2, 0], [0, 0], [0, 1]], "d": [2, 1, 0], "Pi": [[1, 0], [0, 1]]}
S.example(**system, n=3, lam=1, x_star=[1, 0], x0=[0, 3])
