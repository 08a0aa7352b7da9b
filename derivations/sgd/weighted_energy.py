"""Preconditioned SGD contracts in the norm that the inverse of its preconditioner weights."""

import sgaproof as sga

S = sga.Setting("0 < a <= b", "0 < mu <= L", "0 < gamma <= 1/(b*L)", step="gamma")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
P, s = S.matrix("P", spectrum=("a", "b")), S.noise("s", covariance="R")
S.update(S.process("x"), "x(k) - gamma*P (grad(f)(x(k)) + s(k))", "update")
S.sequence("r", "‖x(k) - x_star‖²_{P^-1}", "r")
S.define("g", "grad(f)(x(k))")

energy = "r(k) - 2*gamma*dot(g, x(k) - x_star) + gamma**2*(‖g‖²_P + Tr(P R))"
S.prove(f"E[r(k + 1) | past] == {energy}", label="energy")
step = S.prove("E[r(k + 1) | past] <= (1 - gamma*a*mu)*r(k) + gamma**2*Tr(P R)", label="step")
limit = S.limit(S.average(step, label="recursion"))
limit.at_most("gamma*b*Tr(R)/(a*mu)", label="theorem")

problem = {"f": "y**2/2", "x_star": 0, "s": sga.one_of(-1, 1), "R": 1}
S.example(a=1, b=2, mu=1, L=1, gamma="1/4", P="3/2", x=1, **problem)
