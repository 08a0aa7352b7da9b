"""One sample serves at both points, so the two errors are dependent.

Reported as: false|could not
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
first, second = "g(k, x(k)) - grad(f)(x(k))", "g(k, x_star) - grad(f)(x_star)"
S.prove(f"E[dot({first}, {second}) | past] == 0", label="theorem")
