"""The search for an instance of some hypotheses, or for one on which a claim fails."""
