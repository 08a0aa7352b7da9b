"""One step of SGD with a step-size that varies."""

from proof_files.sgd import one_step, sgd

S = sgd("0 < gamma_k <= 1/L", update="x_k - gamma_k*g(k, x_k)")
one_step(S, "gamma_k").named("theorem")
