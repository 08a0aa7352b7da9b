"""The exact rate of gradient descent, after Taylor, Hendrickx and Glineur (2018)."""

import sgaproof as sga

S = sga.Setting("0 < mu < L", "gamma >= 0", step="gamma")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
x = S.process("x")
S.update(x, "x(k) - gamma*grad(f)(x(k))", "update")
S.define("rho", "max(abs(1 - gamma*mu), abs(1 - gamma*L))", "rho")
S.sequence("r", "norm(x(k) - x_star)**2", "r")
S.sequence("G", "norm(grad(f)(x(k)))**2", "G")
S.sequence("D", "f(x(k)) - f(x_star)", "D")

distance = S.prove("r(k + 1) <= rho**2*r(k)", label="distance")
S.prove("r(k) <= rho**(2*k)*r(0)", S.unroll(distance), "theorem")

gradient = S.prove("G(k + 1) <= rho**2*G(k)", label="gradient")
S.prove("G(k) <= rho**(2*k)*G(0)", S.unroll(gradient), "theorem-b")

# The parabola of the curvature mu, or else that of L, meets these bounds and the one on the cost.
S.define("c", "if(gamma*(L + mu) <= 2, mu, L)")
parabola = "f(y) == f(x_star) + c/2*norm(y - x_star)**2 and grad(f)(y) == c*(y - x_star)"
W = S.assuming(S.for_all("y", parabola))
exact = W.induct("r(k) == rho**(2*k)*r(0)", using=W.prove("r(k + 1) == rho**2*r(k)"))
W.prove(
    "r(k) == rho**(2*k)*r(0) and G(k) == rho**(2*k)*G(0) and D(k) == rho**(2*k)*D(0)",
    exact,
    "attained",
)

T = S.assuming("gamma <= 2/L")
cost = T.prove("D(k + 1) <= rho**2*D(k)", label="cost")
T.prove("D(k) <= rho**(2*k)*D(0)", T.unroll(cost), "theorem-c")

S.example(mu=1, L=3, gamma="3/5", f="3*y**2/2", x_star=0, x=1)
