"""Polynomial facts with their derivations, and the prover that tactics plug into."""
