"""Catch a slip: refuse a hypothesis that says too much, and guess why a step has failed."""
