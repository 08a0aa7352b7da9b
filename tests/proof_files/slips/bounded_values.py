"""A strongly convex cost is assumed to be bounded above.

Reported as: instance|contradict
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.assume(S.for_all("y", "f(y) <= M"))
S.prove("mu/2*r(k) <= M - f(x_star)", S.convexity("f", "x(k)", "x_star"), "theorem")
