"""For a normalised step, the gradient is assumed nowhere to vanish.

Reported as: instance|contradict
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.assume(S.for_all("y", "norm(grad(f)(y)) > 0"))
S.prove("norm(grad(f)(x(k)))/norm(grad(f)(x(k))) == 1", label="theorem")
