"""The search for points at which formulas hold: counterexamples, and instances of hypotheses."""
