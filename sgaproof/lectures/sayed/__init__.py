"""Sayed, Stochastic Optimization by Single Agents (Inference over Networks, lecture 10)."""
