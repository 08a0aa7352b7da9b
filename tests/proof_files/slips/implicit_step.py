"""A proximal step is written as an update.

Reported as: depend on itself
"""

from proof_files.sgd import sgd

S = sgd("gamma > 0", update="x(k) - gamma*grad(f)(x(k + 1))")
S.prove("r(k + 1) <= r(k)", label="theorem")
