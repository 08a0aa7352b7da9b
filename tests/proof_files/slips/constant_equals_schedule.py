"""The step-size lost its index, so a constant equals a schedule.

Reported as: contradict
"""

from proof_files.sgd import rate, sgd

S = sgd("0 < gamma <= 1/L", "gamma == c/(k + 1)")
rate(S)
