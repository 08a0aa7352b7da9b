"""AdaGrad-Norm finds a small gradient with any step-size, after Ward, Wu and Bottou (2019)."""

import sgaproof as sga

S = sga.Setting("L > 0", "eta > 0", "b_0 > 0", "G > 0", notation={"f_inf": r"f_{\inf}"})
f = S.cost("f", smooth="L", at_least="f_inf")
g = S.gradient_estimate("g", of=f)
x, b, T = S.process("x", initial="x_0"), S.process("b", sga.REAL, initial="b_0"), S.integer("T")
S.assume("T >= 1")
S.define("v", "g(k, x(k))")
S.assume("E[norm(v)**2 | past] <= G**2")
S.update(b, "sqrt(b(k)**2 + norm(v)**2)", "accumulate")
S.update(x, "x(k) - eta*v/b(k + 1)", "update")
S.remember(S.induct("b(k) >= b_0"))

S.sequence("F", "norm(grad(f)(x(k)))", "F")
S.sequence("c", "sqrt(b(k)**2 + G**2)", "c")
S.define("A", "sum(F(j)**2 for 0 <= j < T)/T", "A")
S.define("Z", "sum(F(j)**2/c(j) for 0 <= j < T)", "Z")
S.define("Delta", "f(x_0) - f_inf", "Delta")
S.define("Q", "2*Delta/eta + (2*G + eta*L)*log(1 + T*G**2/b_0**2)", "Q")

# The step-size depends on the draw, so compare it with 1/c, which the past knows.
near = S.prove("abs(1/b(k + 1) - 1/c(k)) <= abs(G - norm(v))/(b(k + 1)*c(k))", label="near")
bias = S.prove(
    "dot(grad(f)(x(k)), v)*(1/c(k) - 1/b(k + 1))"
    " <= F(k)**2*(G**2 + norm(v)**2)/(4*G**2*c(k)) + G*norm(v)**2/b(k + 1)**2",
    [near, S.prove("c(k) >= G")],
    "bias",
)
growth = S.prove("norm(v)**2/b(k + 1)**2 <= log(b(k + 1)**2) - log(b(k)**2)")
S.sequence("Phi", "2*(f(x(k)) - f_inf)/eta - (2*G + eta*L)*log(b(k)**2)", "Phi")
step = S.prove(
    "E[Phi(k + 1) | past] <= Phi(k) - F(k)**2/c(k)",
    [S.smoothness(f, "x(k + 1)", "x(k)"), bias, growth],
    "descent",
)
summed = S.telescope(S.average(step), stop=T)

size = S.induct("E[b(k)**2] <= b_0**2 + k*G**2", label="size")
logarithm = S.prove("E[log(b(T)**2)] <= log(b_0**2) + log(1 + T*G**2/b_0**2)", size.at(T))
weighted = S.prove("E[Z] <= Q", [summed, logarithm], "weighted")

rising = S.prove("c(k) <= c(k + 1)")
sums = S.induct("sum(F(j)**2 for 0 <= j <= k) <= c(k)*sum(F(j)**2/c(j) for 0 <= j <= k)", 0, rising)
last = S.prove("A <= c(T - 1)*Z/T", sums.at(T - 1))
root = S.prove("E[c(T - 1)] <= sqrt(b_0**2 + T*G**2)", size.at(T - 1))
split = S.prove("E[sqrt(A)]**2 <= E[c(T - 1)]*E[Z]/T", last)
S.prove("E[sqrt(A)]**2 <= Q*sqrt(b_0**2 + T*G**2)/T", [split, root, weighted], "theorem")

B = S.assuming("norm(v) <= G")
sure = B.induct("b(k)**2 <= b_0**2 + k*G**2")
ceiling = B.prove("c(k) <= sqrt(b_0**2 + (k + 1)*G**2)", sure).at(T - 1)
pathwise = B.prove("A <= sqrt(b_0**2 + T*G**2)*Z/T", [last, ceiling])
B.prove("E[A] <= Q*sqrt(b_0**2 + T*G**2)/T", [pathwise, weighted], "theorem-b")

given = {"f": "if(abs(y) <= 1, y**2/2, abs(y) - 1/2)", "f_inf": 0, "g": "grad(f)(y) + s"}
S.example(L=1, eta=1, b_0=1, G="3/2", T=2, x_0=2, s=sga.one_of("-1/2", "1/2"), steps=2, **given)
