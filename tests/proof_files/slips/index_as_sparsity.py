"""The letter k is both the index and the k of a top-k compressor.

Reported as: contradict
"""

import sgaproof as sga

S = sga.Setting("d >= 1", "delta == k/d", "0 < delta <= 1")
S.prove("1 - delta < 1", label="theorem")
