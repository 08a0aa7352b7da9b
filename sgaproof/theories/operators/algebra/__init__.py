"""The algebra of operators, for the steps that a certificate alone does not reach."""
