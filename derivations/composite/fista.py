"""The accelerated proximal gradient method FISTA, after Beck and Teboulle (2009)."""

import sgaproof as sga

S = sga.Setting("L > 0", "0 < gamma <= 1/L", step="gamma")
f, h = S.cost("f", smooth="L", convex=True), S.regulariser("h")
S.minimiser("x_star", of=[f, h])
S.prox("prox", of=h)
x, t = S.process("x"), S.symbol("t", (sga.INT, sga.REAL))
S.history(x)
S.assume("t(0) == 0 and x(-1) == x(0)")  # so t(1) == 1 and y(1) == x(0)
S.update(t, "(1 + sqrt(1 + 4*t(k)**2))/2", "momentum")
S.sequence("y", "x(k - 1) + (t(k - 1) - 1)/t(k)*(x(k - 1) - x(k - 2))", "y")
S.update(x, "prox(gamma, y(k + 1) - gamma*grad(f)(y(k + 1)))", "update")
S.function("F", "f(y) + h(y)", "F")
S.sequence("v", "F(x(k)) - F(x_star)", "v")
S.sequence("u", "t(k)*x(k) - (t(k) - 1)*x(k - 1) - x_star", "u")
S.sequence("V", "2*gamma*t(k)**2*v(k) + norm(u(k))**2", "V")

S.remember(S.prove("t(k + 1) >= 1 and t(k + 1)**2 - t(k + 1) == t(k)**2", label="weights"))
grows = S.induct("t(k) >= (k + 1)/2", start=1, label="growth")
S.vector("a", random=True), S.vector("z", random=True)
S.define("p", "prox(gamma, a - gamma*grad(f)(a))", "p")
key = S.assuming("z in dom h").prove(
    "2*gamma*(F(p) - F(z)) <= norm(a - z)**2 - norm(p - z)**2", label="proximal-step"
)
first = S.prove("V(1) <= norm(x(0) - x_star)**2", S.use(key, a="y(1)", z="x_star"), "first-step")
T = S.case("k >= 1")
T.define("w", "(1 - 1/t(k + 1))*x(k) + x_star/t(k + 1)")
mixed = T.prove("F(w) - F(x_star) <= (1 - 1/t(k + 1))*v(k)", label="convexity")
step = T.prove("V(k + 1) <= V(k)", [T.use(key, a="y(k + 1)", z="w"), mixed], "one-step")
bounded = T.induct("V(k) <= norm(x(0) - x_star)**2", 1, [first, step])
T.prove("v(k) <= 2*norm(x(0) - x_star)**2/(gamma*(k + 1)**2)", [bounded, grows], "theorem")

problem = {"f": "(y - 2)**2/2", "h": "y", "dom_h": "y >= 0", "prox": "max(y - t, 0)", "x_star": 1}
S.example(L=1, gamma="1/2", x={0: -1, -1: -1}, t=0, a=3, z=0, **problem)
