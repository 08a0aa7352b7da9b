"""A strict inequality is assumed at the minimiser too.

Reported as: instance|contradict
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.assume(S.for_all("y", "f(y) > f(x_star)"))
S.prove("f(x(k)) - f(x_star) > 0", label="theorem")
