"""What each operation means outside the kernel, and the evaluators of terms.

`operations` has one record for each operation, and three evaluators work from the records:
`exact` (with `frames`, on a probability space of `spaces`), and `floating`, which also compiles.
"""
