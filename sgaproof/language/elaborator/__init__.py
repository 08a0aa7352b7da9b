"""The elaborator: a syntax tree to a term, by resolving names and checking sorts."""
