"""Convergence of Stochastic Approximation (CPSC-532c, lecture 6), with its blank proofs filled."""
