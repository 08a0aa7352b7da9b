"""Whole arguments in one call: moment recursions and Lyapunov weights."""
