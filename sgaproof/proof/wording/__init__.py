"""A result in words and formulas, as the theorem of a paper."""
