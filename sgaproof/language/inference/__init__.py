"""Formulas whose names nobody has declared, as in a paper: their use tells what they are.

The lexer and the parser give a tree, and `scripts` hangs each script on what it follows. `usage`
counts how the names occur, by which `resolution` tells indices from labels and calls from products.
`sorts` finds what is a vector, `lexicon` keeps the symbols, and `terms` elaborates in them.
"""
