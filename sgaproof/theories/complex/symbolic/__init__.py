"""The D-transform of a cost that is given in SymPy."""
