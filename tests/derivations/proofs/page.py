"""The variance recursion of PAGE, whose coin is flipped after the summand is drawn."""

import sgaproof as sga

S = sga.Setting("L > 0", "0 < p <= 1", "gamma > 0", step="gamma")
f = S.cost("f", smooth="L")
f_i = S.sampled_cost("f_i", mean=f, smooth="L")
xi, x, v = S.coin("xi", "p", after=f_i), S.process("x"), S.process("v")
S.define("u", "v(k) + grad(f_i(k))(x(k + 1)) - grad(f_i(k))(x(k))")
S.update(v, "xi(k)*grad(f)(x(k + 1)) + (1 - xi(k))*u")
S.update(x, "x(k) - gamma*v(k)")
S.sequence("G", "norm(v(k) - grad(f)(x(k)))**2")

flipped = S.prove("E[G(k + 1) | before_xi] <= (1 - p)*norm(u - grad(f)(x(k + 1)))**2")
theorem = S.average(flipped).at_most(
    "(1 - p)*(G(k) + L**2*norm(x(k + 1) - x(k))**2)",
    S.lipschitz(f_i, "x(k + 1)", "x(k)"),
    "theorem",
)
