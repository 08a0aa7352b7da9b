"""Minibatch proximal SGD, after Gorbunov, Hanzely and Richtárik (2020)."""

import sgaproof as sga

S = sga.Setting("L > 0", "0 < mu <= L_f", "gamma > 0", step="gamma")
f, h = S.cost("f", smooth="L_f", strongly_convex="mu"), S.regulariser("h")
S.minimiser("x_star", of=[f, h])
S.prox("prox", of=h)
i = S.members("i", size="b")
f_xi = S.sampled_cost("f_xi", mean=f, smooth="L", convex=True, over=i)
S.independent(f_xi)
S.assume("E[norm(grad(f_xi(k, i))(x_star) - grad(f)(x_star))**2 | past] == sigma**2")
S.define("L_b", "L/b + (1 - 1/b)*L_f", "L_b")
S.assume("gamma <= 1/(2*L_b)")
x = S.process("x", initial="x0")
S.sequence("g", "mean(grad(f_xi(k, i))(x(k)) for i)", "g")
S.sequence("g_star", "mean(grad(f_xi(k, i))(x_star) for i)", "g_star")
S.update(x, "prox(gamma, x(k) - gamma*g(k))", "update")
S.sequence("e", "x(k) - x_star", "e")
S.sequence("D", "f(x(k)) - f(x_star) - dot(grad(f)(x_star), e(k))", "D")

prox = S.prove(
    "norm(e(k + 1))**2 <= norm(e(k) - gamma*(g(k) - grad(f)(x_star)))**2", label="nonexpansive"
)
each = S.prove(
    "E[norm(grad(f_xi(k, i))(x(k)) - grad(f_xi(k, i))(x_star))**2 | past] <= 2*L*D(k)",
    S.cocoercivity(f_xi, "x(k)", "x_star"),
)
batch = S.prove(
    "E[norm(g(k) - g_star(k))**2 | past] <= 2*L_b*D(k)",
    [each, S.cocoercivity(f, "x(k)", "x_star")],
    "expected-smoothness",
)
noise = S.prove("E[norm(g_star(k) - grad(f)(x_star))**2 | past] == sigma**2/b", label="noise")
young = S.prove(
    "norm(g(k) - grad(f)(x_star))**2"
    " <= 2*norm(g(k) - g_star(k))**2 + 2*norm(g_star(k) - grad(f)(x_star))**2"
)
moment = S.prove(
    "E[norm(g(k) - grad(f)(x_star))**2 | past] <= 4*L_b*D(k) + 2*sigma**2/b",
    [batch, noise, young],
    "moment",
)
expanded = S.prove(
    "E[norm(e(k + 1))**2 | past] <= norm(e(k))**2 + gamma**2*(4*L_b*D(k) + 2*sigma**2/b)"
    " - 2*gamma*dot(e(k), grad(f)(x(k)) - grad(f)(x_star))",
    [prox, moment],
)

# No mean of L-smooth costs is more than L-strongly convex, so the rate is not negative.
a = S.vector("a")
above = S.smoothness(f_xi, S.x_star + a, "x_star").expect(S.past)
curved = S.prove("mu*norm(a)**2 <= L*norm(a)**2", [above, S.convexity(f, S.x_star + a, "x_star")])
ordered = S.use(S.prove("mu <= L_b", curved), k=0, i=1, label="constants")
convex = [S.convexity(f, "x_star", "x(k)"), S.convexity(f, "x(k)", "x_star")]
step = expanded.at_most(
    "(1 - gamma*mu)*norm(e(k))**2 + 2*gamma**2*sigma**2/b", [ordered, *convex], "one-step"
)
S.unroll(S.average(step), ordered, "theorem")

problem = {"f": "(y - 2)**2/2", "h": "abs(y)", "dom_h": True, "x_star": 1}
drawn = {"f_xi": "(y - 2)**2/2 + s*y", "s": sga.one_of(-1, 1), "prox": "y - max(-t, min(y, t))"}
S.example(L=1, L_f=1, mu=1, sigma=1, b=2, gamma="1/2", x0=3, a=1, **problem, **drawn)
