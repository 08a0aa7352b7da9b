"""Tactics for inner products of vectors in any dimension."""
