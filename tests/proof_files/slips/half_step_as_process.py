"""A half step is declared a process, so the past knows the noise.

Reported as: vanish
"""

from proof_files.sgd import sgd

S = sgd("0 < gamma <= 1/L")
S.process("z")
half = S.assume("z(k) == x(k) - gamma*g(k, x(k))")
S.prove("x(k + 1) == z(k)", half, label="theorem")
