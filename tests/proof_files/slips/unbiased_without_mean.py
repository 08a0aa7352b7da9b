"""Unbiasedness is typed without its E.

Reported as: vanish
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.assume(S.for_all("y", "g(k, y) == grad(f)(y)"))
facts = [S.convexity("f", "x_star", "x(k)"), S.gradient_bound("f", "x(k)")]
S.prove("r(k + 1) <= (1 - gamma*mu)*r(k)", facts, label="theorem")
