"""Settings that some instance meets, in many styles. Each is the text of a few declarations."""

import sgaproof as sga
from sgaproof.instances.search.results import instance_of
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import sequence, summable

STEP = 'S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")'
VARYING = 'S.update(S.process("x"), "x(k) - eta(k)*g(k, x(k))")'
ESTIMATE = 'g = S.gradient_estimate("g", of=f, variance="sigma**2")'
STRONG = 'f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")'
ETA = 'S.symbol("eta", (INT, REAL))'


def sgd(*conditions, cost=STRONG, estimate=ESTIMATE, more=""):
    return "\n".join([f"S = Setting{conditions!r}", cost, estimate, STEP, more])


def scheduled(*conditions, cost=STRONG):
    assumed = (f"S.assume({condition})" for condition in conditions)
    return "\n".join(['S = Setting("0 < mu <= L")', cost, ESTIMATE, ETA, *assumed, VARYING])


def for_all(names, formula):
    return f"S.assume(S.for_all({names!r}, {formula!r}))"


SETTINGS = {
    "strict gap": sgd("0 < mu < L", "1/L < gamma < 2/(mu + L)"),
    "ill conditioned": sgd("mu > 0", "L >= 10**6*mu", "0 < gamma <= mu/(4096*L**2)"),
    "all numbers": sgd(
        "gamma == 0.003",
        cost='f = S.cost("f", smooth=37, strongly_convex=29, minimiser="x_star")',
        estimate='S.gradient_estimate("g", of=f, variance="1/10000")',
    ),
    "roots": sgd(
        "0 < mu < L", "gamma == 4/(sqrt(L) + sqrt(mu))**2", "q == (sqrt(L/mu) - 1)/(sqrt(L/mu) + 1)"
    ),
    "equations": sgd(
        "0 < mu <= L", "gamma*(mu + L) == 2", "3*L == 7*mu", "sigma**2*gamma == 5*mu", "sigma < 0"
    ),
    "accuracy": sgd(
        "0 < mu <= L",
        "0 < eps <= 1/1000",
        "sigma > 0",
        "gamma == min(1/(2*L), eps*mu/(2*sigma**2))",
        more='S.integer("N")\nS.assume("N >= max(2*L/mu, 4*sigma**2/(eps*mu**2))*log(2/eps)")',
    ),
    "horizon": sgd(
        "L > 0",
        cost='f = S.cost("f", smooth="L", convex=True, minimiser="x_star")',
        more='S.integer("T")\nS.assume("T >= 100, sigma > 0, R > 0")\n'
        'S.assume("gamma == R/(sigma*sqrt(T)), gamma <= 1/(4*L), norm(x(0) - x_star) == R")',
    ),
    "far start": sgd(
        "0 < mu <= L",
        "0 < gamma <= 1/L",
        more='S.assume("norm(x_star) >= 50, f(x_star) == -3, norm(x(0) - x_star) >= 1000")',
    ),
    "Polyak-Lojasiewicz": sgd(
        "0 < mu < L",
        "0 < gamma <= 1/L",
        cost='f = S.cost("f", smooth="L", at_least="f_low")',
        more=for_all("y", "norm(grad(f)(y))**2 >= 2*mu*(f(y) - f_low)"),
    ),
    "smooth with bounded gradients": sgd(
        "L > 0",
        "0 < G <= 1/3",
        "gamma > 0",
        cost='f = S.cost("f", smooth="L", at_least=0)',
        estimate='S.gradient_estimate("g", of=f)',
        more=for_all("y", "norm(g(k, y)) <= G"),
    ),
    "bounded values": sgd(
        "L > 0",
        "gamma > 0",
        cost='f = S.cost("f", smooth="L")',
        more=for_all("y", "abs(f(y)) <= B"),
    ),
    "star-convex": sgd(
        "L > 0",
        "0 < zeta < 1",
        "0 < gamma <= zeta/(4*L)",
        cost='f = S.cost("f", smooth="L", minimiser="x_star")',
        more=for_all("y", "f(x_star) >= f(y) + dot(grad(f)(y), x_star - y)/zeta"),
    ),
    "strong growth": sgd(
        "0 < mu <= L",
        "1 < rho <= 1.01",
        "gamma == 1/(rho*L)",
        estimate='S.gradient_estimate("g", of=f)',
        more=for_all("y", "E[norm(g(k, y))**2 | past] <= rho*norm(grad(f)(y))**2"),
    ),
    "expected smoothness": sgd(
        "L > 0",
        "A >= 0, B >= 0, C >= 0",
        "0 < gamma <= 1/(L*(B + 1))",
        cost='f = S.cost("f", smooth="L", at_least="f_low")',
        estimate='S.gradient_estimate("g", of=f)',
        more=for_all(
            "y", "E[norm(g(k, y))**2 | past] <= 2*A*(f(y) - f_low) + B*norm(grad(f)(y))**2 + C"
        ),
    ),
    "weak growth": sgd(
        "0 < mu <= L",
        "0 < gamma <= 1/L",
        estimate='S.gradient_estimate("g", of=f, variance="(f(y) - f(x_star))/50")',
    ),
    "interpolation with a bounded variance": sgd(
        "0 < mu <= L", "0 < gamma <= 1/L", more='S.assume("g(k, x_star) == 0")'
    ),
    "sharp and Lipschitz": sgd(
        "0 < m < G",
        "gamma > 0",
        cost='f = S.cost("f", convex=True, subgradients=True, minimiser="x_star")',
        estimate='S.gradient_estimate("g", of=f)',
        more=for_all("y z", "abs(f(y) - f(z)) <= G*norm(y - z)")
        + "\n"
        + for_all("y", "f(y) - f(x_star) >= m*norm(y - x_star)")
        + "\n"
        + for_all("y", "E[norm(g(k, y))**2 | past] <= G**2"),
    ),
    "biased": sgd(
        "L > 0",
        "0 < gamma <= 1/L",
        "0 <= m < 1",
        cost='f = S.cost("f", smooth="L", at_least=0)',
        estimate='S.random_map("g")',
        more=for_all("y", "norm(E[g(k, y) | past] - grad(f)(y))**2 <= m*norm(grad(f)(y))**2")
        + "\n"
        + for_all("y", "E[norm(g(k, y) - grad(f)(y))**2 | past] <= zeta**2"),
    ),
    "bounded along the path": sgd(
        "0 < mu <= L",
        "0 < gamma <= 1/L",
        more='S.assume("E[norm(g(k, x(k)))**2 | past] <= G**2, norm(x(k) - x_star) <= D")',
    ),
    "harmonic": scheduled('"eta(k) == 1/(mu*(k + 1))"'),
    "Robbins-Monro": scheduled(
        '"0 < eta(k) <= 1/(100*L), eta(k + 1) < eta(k)"',
        "~summable(S.eta)",
        "summable(sequence(lambda k: S.eta(k)**2))",
    ),
    "shifted harmonic": scheduled('"eta(k) == c/(k + k0)"', '"c > 1/mu, k0 >= 8*c*L"'),
    "summable errors": """
S = Setting("L > 0", "0 < h < 2/L")
f, _ = S.cost("f", smooth="L", convex=True, minimiser="w_star"), S.symbol("eps", (INT, REAL))
S.noise("e", moments={2: "eps(k)**2"})
S.assume("eps(k) >= 0"), S.assume(summable(S.eps))
S.update(S.process("x"), "x(k) - h*(grad(f)(x(k)) + e(k))")
""",
    "bounded set": """
S = Setting("alpha > 0", "0 < D <= 1/2", index="t")
f, P = S.cost("loss", convex=True, subgradients=True), S.projection("P")
S.assume(S.for_all("y z", "norm(P(y) - P(z)) <= D"))
S.gradient_estimate("g", of=f)
S.assume(S.for_all("y", "E[norm(g(t, y))**2 | past] <= M**2"))
S.update(S.process("x"), "P(x(t) - alpha*g(t, x(t)))")
""",
    "active constraint": """
S = Setting("0 < mu <= L", "0 < gamma <= 1/L")
f, u = S.cost("f", smooth="L", strongly_convex="mu"), S.vector("u")
P = S.projection("P", containing=u)
S.assume("P(u - gamma*grad(f)(u)) == u, norm(grad(f)(u)) > 0")
S.gradient_estimate("g", of=f, variance="sigma**2")
S.update(S.process("x"), "P(x(k) - gamma*g(k, x(k)))")
""",
    "two clients": """
S = Setting("0 < mu < L", "0 < gamma <= 1/(8*L)", "zeta > 0")
p, q = (S.cost(n, smooth="L", strongly_convex="mu") for n in "pq")
S.vector("c"), S.assume("grad(p)(c) + grad(q)(c) == 0, norm(grad(p)(c))**2 == zeta**2")
a = S.gradient_estimate("a", of=p, variance="sigma**2")
S.gradient_estimate("b", of=q, variance="sigma**2")
S.assume("independent(a(k, c), b(k, c), past)")
S.update(S.process("x"), "x(k) - gamma*(a(k, x(k)) + b(k, x(k)))/2")
""",
    "cocoercive": """
S = Setting("ell > 0", "0 < lam < 1/ell")
T = S.vector_field("T", zero="z")
S.assume(S.for_all("u v", "norm(T(u) - T(v))**2 <= ell*dot(T(u) - T(v), u - v)"))
S.random_map("V", mean="T(y)", variance="s**2 + norm(y - z)**2/9")
S.update(S.process("x"), "x(k) - lam*V(k, x(k))")
""",
    "rotation": """
S = Setting("L > 0", "0 < tau < 1/L")
F = S.vector_field("F", lipschitz="L", monotone=True, zero="z")
S.assume(S.for_all("u", "dot(F(u), u - z) == 0"))
S.random_map("G", mean="F(y)", variance="s**2")
S.update(S.process("x"), "x(k) - tau*G(k, x(k))")
""",
    "contraction": """
S = Setting("9/10 < q < 1", "0 < a <= (1 - q)**2/16", index="n")
H, _ = S.symbol("H", (sga.VECTOR, sga.VECTOR)), S.vector("fix")
S.assume("H(fix) == fix"), S.assume(S.for_all("u v", "norm(H(u) - H(v)) <= q*norm(u - v)"))
x = S.process("x")
S.noise("M", moments={2: "A + B*norm(x(n))**2", 4: "C*norm(x(n) - fix)**4"})
S.update(x, "(1 - a)*x(n) + a*(H(x(n)) + M(n))")
""",
    "least squares": """
S = Setting("0 < low < high", "0 < mu < 2/(3*high)", index="i", lag=1)
S.draw("u", bound="U"), S.draw("v", sga.REAL, moments=4), S.vector("w_o")
R = S.symbol("R", sga.OPERATOR)
S.assume("E[outer(u(i), u(i)) | past] == R"), S.assume(sga.spectrum(R, S.low, S.high))
S.assume("E[v(i) | past] == 0, E[v(i)**2 | past] == 1/100, independent(u(i), v(i), past)")
S.assume("trace(R) >= 12")
S.update(S.process("x"), "x(i - 1) + mu*(dot(u(i), w_o - x(i - 1)) + v(i))*u(i)")
""",
    "rare refresh": """
S = Setting("0 < mu < L", "0 < eta <= 1/(6*L)")
S.integer("n"), S.assume("n >= 1000, p == 1/n")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
f_i = S.sampled_cost("f_i", mean=f, smooth="L", convex=True)
S.assume("grad(f_i(k))(x_star) == 0")
S.coin("xi", "p", after=f_i)
x, w = S.process("x"), S.process("w")
S.assume("w(0) == x(0)")
S.update(x, "x(k) - eta*(grad(f_i(k))(x(k)) - grad(f_i(k))(w(k)) + grad(f)(w(k)))")
S.update(w, "xi(k)*x(k) + (1 - xi(k))*w(k)")
""",
    "compressed differences": """
S = Setting("L > 0", "0 < omega <= 1/10", "0 < p <= 1/(1 + omega)")
S.assume("gamma == 1/(L*(1 + sqrt((1 - p)*omega/p)))")
f = S.cost("f", smooth="L", at_least=0)
S.coin("c", "p", after=S.compressor("Q", variance="omega"))
x, v = S.process("x"), S.process("v")
S.assume("v(0) == grad(f)(x(0))")
S.update(x, "x(k) - gamma*v(k)")
S.define("d", "grad(f)(x(k + 1)) - grad(f)(x(k))")
S.update(v, "c(k)*grad(f)(x(k + 1)) + (1 - c(k))*(v(k) + Q(k, d))")
""",
    "error feedback": """
S = Setting("L > 0", "0.99 <= delta < 1", "0 < gamma <= delta/(14*L)")
f = S.cost("f", smooth="L", at_least=0)
S.compressor("C", contraction="delta", after=S.gradient_estimate("g", of=f, variance="sigma**2"))
x, e = S.process("x"), S.process("e")
S.assume("e(0) == 0"), S.define("m", "e(k) + gamma*g(k, x(k))")
S.update(x, "x(k) - C(k, m)"), S.update(e, "m - C(k, m)")
""",
    "large batch": """
S = Setting("0 < mu <= L", "0 < gamma <= 1/L")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
S.integer("B"), S.assume("B >= 6")
S.batch_mean("s", S.batch("t", size="B", variance="sigma**2"))
S.update(S.process("x"), "x(k) - gamma*(grad(f)(x(k)) + s(k))")
""",
    "momentum": """
S = Setting("0 < mu < L", "0.9 <= beta < 1", "0 < gamma <= (1 - beta)**2/(L*(1 + beta))")
f = S.cost("f", hessian=("mu", "L"), minimiser="x_star")
S.gradient_estimate("g", of=f, variance="sigma**2", moments={4: "3*sigma**4"})
x = S.process("x")
S.history(x), S.assume("norm(x(0) - x(-1)) > 0")
S.update(x, "x(k) - gamma*g(k, x(k) + beta*(x(k) - x(k - 1))) + beta*(x(k) - x(k - 1))")
""",
    "random step": """
S = Setting("0 < lo < hi <= 1/L", "L > 0")
f = S.cost("f", smooth="L", convex=True, minimiser="x_star")
S.draw("a", sga.REAL), S.assume("lo <= a(k) <= hi")
S.update(S.process("x"), "x(k) - a(k)*grad(f)(x(k))")
""",
    "supermartingale": """
S = Setting("0 < a < 1", "b > 0")
x, z = S.process("x", sga.REAL, start=1), S.process("z", sga.REAL)
S.assume("x(k) >= 0, z(k) > 0, E[x(k + 1) | past] <= (1 - a)*x(k) - z(k) + b")
""",
    "Nesterov's weights": """
S = Setting("L > 0")
f, t = S.cost("f", smooth="L", convex=True, minimiser="x_star"), S.symbol("t", (INT, REAL))
S.assume("t(0) == 1, t(k) >= 1, t(k + 1)**2 - t(k + 1) <= t(k)**2, t(k) >= (k + 2)/2")
x, v = S.process("x"), S.process("v")
S.update(x, "v(k) - grad(f)(v(k))/L")
S.update(v, "x(k + 1) + (t(k) - 1)/t(k + 1)*(x(k + 1) - x(k))")
""",
    "proximal": """
S = Setting("0 < mu <= L", "0 < gamma <= 1/L")
f, r = S.cost("f", smooth="L", strongly_convex="mu"), S.cost("r", convex=True, subgradients=True)
S.symbol("prox", (sga.VECTOR, sga.VECTOR)), S.vector("x_star")
S.assume(S.for_all("u v", "gamma*r(v) >= gamma*r(prox(u)) + dot(u - prox(u), v - prox(u))"))
S.assume("prox(x_star - gamma*grad(f)(x_star)) == x_star")
S.gradient_estimate("g", of=f, variance="sigma**2")
S.update(S.process("x"), "prox(x(k) - gamma*g(k, x(k)))")
""",
    "a coin that fades": """
S = Setting("p > 0")
S.coin("c", "p/(k + p + 1)")
S.update(S.process("x"), "c(k)*x(k)")
""",
    "late and narrow": sgd(
        "0 < mu <= L", "0 < gamma <= 1/L", more='S = S.case("1000 <= k <= 1000 + mu/L")'
    ),
}

# These take functions in pieces, or an invariant.
SLOW = {
    "smooth with bounded gradients",
    "bounded values",
    "active constraint",
    "bounded set",
    "sharp and Lipschitz",
    "bounded along the path",
    "compressed differences",
    "contraction",
}


def declared(text):
    """The setting that some declarations leave."""
    names = {"sga": sga, "Setting": sga.Setting, "INT": INT, "REAL": sga.REAL}
    exec(text, names := names | {"summable": summable, "sequence": sequence})
    return names["S"]


def some_result(S):
    """A result that every hypothesis of the setting bears on."""
    return S.prove(sga.norm(S.x(S.now)) ** 2 >= 0)


def is_met(name):
    """Whether an instance is found, on which every hypothesis of the setting holds always."""
    result = some_result(declared(SETTINGS[name]))
    instance, k = instance_of(result), result.setting.index
    findings = (instance._meets(h) for h in result._context if k not in h.variables)
    return instance is not None and all(found and found.scope == "always" for found in findings)
