"""Check the convergence proofs of stochastic gradient algorithms."""
