"""Families over a symbolic number of members: their means, a random member, loops and blocks."""
