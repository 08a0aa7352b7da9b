"""Errata of the lectures, and remarks on them: what is printed, an example, and what holds."""
