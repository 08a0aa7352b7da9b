"""Polynomial facts with their derivations, and the prover that the tactics plug into."""
