"""What to say of a step that was not proved, and the gate against vacuity."""

from sgaproof.papers.diagnosis.verdict import Diagnosis, diagnose, fails, recheck
from sgaproof.papers.diagnosis.witnesses import consistent, meets, witness

__all__ = ["Diagnosis", "consistent", "diagnose", "fails", "meets", "recheck", "witness"]
