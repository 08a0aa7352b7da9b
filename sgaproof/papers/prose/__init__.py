"""The English around the formulas: the role of each, its reasons, and where it is in force."""
