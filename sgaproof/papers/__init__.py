"""Check a paper from its LaTeX source: text, then statements, then settings, then verdicts."""
