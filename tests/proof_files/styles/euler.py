"""Euler's number is written e.

It may be left unknown.
"""

import sgaproof as sga

S = sga.Setting("x >= 0")
S.prove(r"1 - x \le e^{-x}", label="theorem")
