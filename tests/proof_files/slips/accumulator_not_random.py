"""AdaGrad's accumulator is a sequence of constants.

Reported as: is drawn, and b.* is not random
"""

import sgaproof as sga

S = sga.Setting()
s = S.noise("s", variance="sigma**2")
S.assume("b_{k+1} == b_k + norm(s(k))**2")
v = S.vector("v")
S.prove("E[b(k + 1)*dot(v, s(k)) | past] == 0", label="theorem")
