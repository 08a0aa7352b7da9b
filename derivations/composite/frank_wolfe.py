"""Conditional gradient with an inexact oracle, after Frank and Wolfe (1956) and Jaggi (2013)."""

import sgaproof as sga

S = sga.Setting("C >= 0", "delta >= 0")
X, f = S.convex_set("X"), S.cost("f", convex=True)
S.assume(sga.CurvatureConstant(f, X, "C"))
S.minimiser("x_star", of=f, over=X)
S.sequence("gamma", "2/(k + 2)", "gamma")
S.linear_oracle("s", over=X, error="delta*gamma(k)*C/2")
x = S.process("x")
S.assume("x(0) in X")
S.update(x, "x(k) + gamma(k)*(s(k, grad(f)(x(k))) - x(k))", "update")
S.sequence("h", "f(x(k)) - f(x_star)", "h")
S.define("K", "C*(1 + delta)", "K")

step = S.prove("h(k + 1) <= (1 - gamma(k))*h(k) + gamma(k)**2*K/2", label="one-step")
S.induct("x(k) in X and h(k) <= 2*K/(k + 2)", 1, [S.use(step, k=0), step], "theorem")

# On a set of diameter D, a smooth cost has the curvature constant L*D**2.
T = S.assuming("L > 0", "D >= 0")
T.assume(sga.Diameter(X, "D"))
g, a, b = T.cost("g", smooth="L"), T.vector("a"), T.vector("b")
T.assuming("a, b in X", "0 <= t <= 1").prove(
    "g(a + t*(b - a)) <= g(a) + t*dot(grad(g)(a), b - a) + L*D**2*t**2/2", label="curvature"
)

problem = {"X": "0 <= y <= 1", "f": "(y - 1/2)**2/2", "x_star": "1/2", "s": "if(y > 0, 0, 1)"}
S.example(C=1, delta=0, x=1, **problem)
