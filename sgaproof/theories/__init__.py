"""Assumptions and lemmas, by subject. All are derived outside the kernel."""
