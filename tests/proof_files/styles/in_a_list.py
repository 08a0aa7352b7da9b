"""The results are kept in a list."""

import sgaproof as sga

S = sga.Setting("a > 0")
results = [S.prove(f"a**{n} > 0") for n in (2, 3)]
