"""Two steps of a schedule are taken for one.

Reported as: gamma
"""

import sgaproof as sga

S = sga.Setting("eta_k > 0", "gamma_k > 0")
S.prove("gamma_k*eta_{k+1} == gamma_{k+1}*eta_k", label="theorem")
