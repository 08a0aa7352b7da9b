"""Recursions, sums, series and limits."""
