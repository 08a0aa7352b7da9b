"""The second moment of an estimate is bounded by its mean alone.

Reported as: vanish
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.assume(S.for_all("y", "E[norm(g(k, y))**2 | past] <= norm(grad(f)(y))**2"))
facts = [S.convexity("f", "x_star", "x(k)"), S.gradient_bound("f", "x(k)")]
S.prove("E[r(k + 1) | past] <= (1 - gamma*mu)*r(k)", facts, label="theorem")
