"""What every proof is written in: names, hypotheses, steps and results. It knows no theory."""
