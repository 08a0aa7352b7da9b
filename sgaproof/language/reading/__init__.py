"""Tokens to a syntax tree, and the tree to a term, with its names and sorts."""
