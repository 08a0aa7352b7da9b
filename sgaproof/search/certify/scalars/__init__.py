"""Tactics for real variables."""
