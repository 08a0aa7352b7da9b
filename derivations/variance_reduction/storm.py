"""STORM with decaying steps finds a small gradient, after Cutkosky and Orabona (2019)."""

import sgaproof as sga

S = sga.Setting("L > 0", "theta > 0", "w > 1", "4*theta**2 + 1/w**(1/3) <= c <= w**(2/3)")
S.add_notation({"f_inf": r"f_{\inf}"})
f, T = S.cost("f", at_least="f_inf"), S.integer("T")
G = S.gradient_estimate("G", of=f, variance="sigma**2", lipschitz="L")
S.assume("T >= 1")
u = S.let("u", "(k + w)**(1/3)", "u")
S.remember(S.prove("for all j: j >= -1 implies u(j) > 0 and u(j)**3 == j + w", u))
S.sequence("gamma", "theta/(L*u(k))", "gamma")
S.sequence("a", "c/u(k)**2", "a")

# The estimate d(k) is the new sample, corrected by what the last step left: its point z, its
# estimate p, and a weight b, which is 0 at the start.
x, z = S.process("x", initial="x_init"), S.process("z", initial="x_init")
p = S.process("p", initial=0)
b = S.let("b", "if(k == 0, 0, 1 - a(k - 1))", "b")
d = S.let("d", "G(k, x(k)) + b(k)*(p(k) - G(k, z(k)))", "d")
S.update(x, "x(k) - gamma(k)*d(k)", "update")
S.update(z, "x(k)")
S.update(p, "d(k)")
S.sequence("V", "norm(d(k) - grad(f)(x(k)))**2", "V")
S.sequence("N", "norm(grad(f)(x(k)))**2", "N")
S.sequence("Phi", "f(x(k)) - f_inf + u(k - 1)*V(k)/(8*L*theta)", "Phi")

# The error gains the noise s of the new sample, and the centred difference r of its two values.
S.define("s", "G(k, x(k)) - grad(f)(x(k))")
S.define("r", "s - G(k, z(k)) + grad(f)(z(k))")
variance = S.prove(
    "E[V(k) | past] <= b(k)**2*norm(p(k) - grad(f)(z(k)))**2 + 2*(1 - b(k))**2*sigma**2"
    " + 2*b(k)**2*L**2*norm(x(k) - z(k))**2",
    [
        d("k"),
        S.prove("E[norm(r)**2 | past] <= L**2*norm(x(k) - z(k))**2"),
        S.prove(
            "norm((1 - b(k))*s + b(k)*r)**2 <= 2*(1 - b(k))**2*norm(s)**2 + 2*b(k)**2*norm(r)**2"
        ),
    ],
    "variance",
)
sizes = S.prove("0 <= a(k) <= 1 and gamma(k)*L <= 1/2 and w**(1/3) <= u(k)")
error = S.prove(
    "E[V(k + 1) | past(k + 1)] <= (1 - a(k))*V(k) + 2*a(k)**2*sigma**2"
    " + 2*L**2*gamma(k)**2*norm(d(k))**2",
    [S.use(variance, k="k + 1"), S.prove("b(k + 1) == 1 - a(k)", b("k + 1")), sizes],
    "error",
)
descent = S.prove(
    "f(x(k + 1)) <= f(x(k)) - gamma(k)*N(k)/2 - gamma(k)*norm(d(k))**2/4 + gamma(k)*V(k)/2",
    [S.smoothness(f, "x(k + 1)", "x(k)"), sizes],
    "descent",
)
growth = S.prove("u(k) - u(k - 1) <= (c - 4*theta**2)/u(k)", sizes)
step = S.prove(
    "E[Phi(k + 1) | past(k + 1)] <= Phi(k) - gamma(k)*N(k)/2 + c**2*sigma**2/(4*L*theta)/(k + w)",
    [error, descent, growth],
    "one-step",
)
summed = S.telescope(S.average(step), stop=T, label="telescoped")

S.define("Delta", "f(x_init) - f_inf", "Delta")
S.define("A", "sum(E[N(k)] for 0 <= k < T)/T", "A")
first = S.prove(
    "E[Phi(0)] <= Delta + w**(1/3)*sigma**2/(8*L*theta)",
    [S.prove("E[V(0)] <= sigma**2", [d(0), b(0)]), S.prove("u(-1) <= w**(1/3)")],
)
harmonic = S.prove("sum(1/(k + w) for 0 <= k < T) <= log(1 + T/(w - 1))")
slowest = S.prove(
    "gamma(T)*T*A <= sum(gamma(k)*E[N(k)] for 0 <= k < T)",
    S.prove("k < T implies gamma(T)*E[N(k)] <= gamma(k)*E[N(k)]"),
)
weighted = S.prove(
    "gamma(T)*T*A/2 <= Delta + sigma**2*(w**(1/3) + 2*c**2*log(1 + T/(w - 1)))/(8*L*theta)",
    [summed, first, harmonic, slowest, S.prove("E[Phi(T)] >= 0")],
)
S.prove(
    "A <= u(T)/T*(2*L*Delta/theta + sigma**2*(w**(1/3) + 2*c**2*log(1 + T/(w - 1)))/(4*theta**2))",
    weighted,
    "theorem",
)

noisy = {"G": "y + xi", "xi": sga.one_of(-1, 1), "sigma": 1}
S.example(L=1, theta="1/2", w=8, c="3/2", T=3, f="y**2/2", f_inf=0, x_init=1, **noisy)
