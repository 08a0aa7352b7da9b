"""The bounds on a Hessian are swapped.

Reported as: instance|contradict
"""

import sgaproof as sga

S = sga.Setting("0 < nu < delta")
S.cost("J", hessian=("delta", "nu"), minimiser="w_o"), S.vector("a")
S.prove("J(w_o) <= J(a)", label="theorem")
