"""The least value is written f^*."""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.prove(r"f(x_k) - f^* \ge 0", label="theorem")
