"""The engine's inner loops, as machine code. Only these modules import Numba when they load."""

LANES = 32  # runs that advance together, as one group
