"""The values of the symbols, and the tree of outcomes that they span."""
