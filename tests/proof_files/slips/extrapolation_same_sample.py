"""An estimate is not unbiased at a point that its own sample moved.

Reported as: false|could not|may not exist
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.define("z", "x(k) - gamma*g(k, x(k))")
S.prove("E[g(k, z) | past] == E[grad(f)(z) | past]", label="theorem")
