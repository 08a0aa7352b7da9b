"""A step ceiling, typed in Unicode."""

import sgaproof as sga

S = sga.Setting("0 < μ ≤ L", "0 < γ ≤ 1/L")
S.vector("a"), S.vector("b")
S.prove("‖a − γ·b‖² ≤ 2‖a‖² + 2‖b‖²/L²", label="theorem")
