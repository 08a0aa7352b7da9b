"""What to say of a step that was not proved, and the gate against vacuity."""

from sgaproof.papers.diagnosis.verdict import Diagnosis, consistent, diagnose, fails

__all__ = ["Diagnosis", "consistent", "diagnose", "fails"]
