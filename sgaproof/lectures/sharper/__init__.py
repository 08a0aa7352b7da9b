"""Bounds that are sharper than the printed ones, each with an instance that attains it."""
