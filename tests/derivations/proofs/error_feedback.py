"""Error feedback with a contractive compressor, as in EF21, under the Polyak-Lojasiewicz bound."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 < delta <= 1", "gamma > 0", step="gamma")
f, C = S.cost("f", smooth="L", minimiser="x_star"), S.compressor("C", contraction="delta")
S.assume(S.for_all("y", "2*mu*(f(y) - f(x_star)) <= norm(grad(f)(y))**2"))
x, v = S.process("x"), S.process("v")
S.update(x, "x(k) - gamma*v(k)")
S.update(v, "v(k) + C(k, grad(f)(x(k + 1)) - v(k))")
S.sequence("G", "norm(v(k) - grad(f)(x(k)))**2")

shrunk = S.prove("E[G(k + 1) | past] <= (1 - delta)*norm(v(k) - grad(f)(x(k + 1)))**2")
tracking = shrunk.at_most(
    "(1 - delta/2)*G(k) + 2/delta*L**2*norm(x(k + 1) - x(k))**2", S.lipschitz(f, "x(k + 1)", "x(k)")
)
descent = S.smoothness(f, "x(k + 1)", "x(k)")
found = S.lyapunov(["f(x(k)) - f(x_star)", "G(k)"], [tracking, descent], "lyapunov")
