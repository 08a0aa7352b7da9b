"""A contractive compressor tracks a moving gradient, as in EF21."""

import sgaproof as sga

S = sga.Setting("L > 0", "0 < delta <= 1", "gamma > 0", step="gamma")
f, C = S.cost("f", smooth="L"), S.compressor("C", contraction="delta")
x, v = S.process("x"), S.process("v")
S.update(v, "v(k) + C(k, grad(f)(x(k + 1)) - v(k))")
S.update(x, "x(k) - gamma*v(k)")
S.sequence("G", "norm(v(k) - grad(f)(x(k)))**2")

shrunk = S.prove("E[G(k + 1) | past] <= (1 - delta)*norm(v(k) - grad(f)(x(k + 1)))**2")
theorem = shrunk.at_most(
    "(1 - delta/2)*G(k) + 2/delta*L**2*norm(x(k + 1) - x(k))**2",
    S.lipschitz(f, "x(k + 1)", "x(k)"),
    "theorem",
)
