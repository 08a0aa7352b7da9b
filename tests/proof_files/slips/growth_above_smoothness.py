"""A Polyak-Lojasiewicz constant exceeds L, at a point that is no minimiser.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting("0 < L < mu")
S.cost("f", smooth="L", minimiser="x_star"), S.vector("a")
S.assume(S.for_all("y", "norm(grad(f)(y))**2 >= 2*mu*(f(y) - f(x_star))"))
S.assume("f(a) > f(x_star)")
S.prove("norm(grad(f)(a))**2 > 0", label="theorem")
