"""The engine's inner loops, as machine code. Only this package imports Numba when it loads."""
