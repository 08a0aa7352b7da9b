"""A bounded domain is assumed of all vectors.

Reported as: instance|contradict
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.prove("r(k) <= D**2", S.assume(S.for_all("y", "norm(y - x_star)**2 <= D**2"))("x(k)"), "theorem")
