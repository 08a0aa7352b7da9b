"""The step-size lost its index, so a constant equals a schedule.

Reported as: contradict
"""

from papers.sgd import rate, sgd

S = sgd("0 < gamma <= 1/L", "gamma == c/(k + 1)")
rate(S)
