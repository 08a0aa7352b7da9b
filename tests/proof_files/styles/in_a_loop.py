"""Results are made in a loop, each in a setting of its own."""

import sgaproof as sga

for power in (2, 3, 4):
    S = sga.Setting("0 < q < 1")
    S.prove(f"q**{power} < q", label=f"power-{power}")
