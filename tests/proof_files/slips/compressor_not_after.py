"""A compressor acts on an estimate, and is not declared to come after it.

Reported as: false|could not|may not exist
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L", "omega >= 0")
S.compressor("Q", variance="omega")
S.prove("E[Q(k, g(k, x(k))) | past] == grad(f)(x(k))", label="theorem")
