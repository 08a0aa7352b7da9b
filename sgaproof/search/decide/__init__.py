"""Prove or refute a claim: the order of the methods, and the calls that users make."""
