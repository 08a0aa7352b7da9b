"""Nor can estimates of its gradient have a bounded second moment.

Reported as: instance|contradict
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.assume(S.for_all("y", "E[norm(g(k, y))**2 | past] <= G**2"))
convex = S.convexity("f", "x_star", "x(k)")
S.prove("E[r(k + 1) | past] <= (1 - gamma*mu)*r(k) + gamma**2*G**2", convex, label="theorem")
