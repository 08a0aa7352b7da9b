"""The models of which the lectures speak, and which of their results speaks of which model.

A lecture's results are imported when they are first needed, so that a simulation loads no prover.
"""

from sgaproof.lectures.confirmation.builders import model_from_csv, standard_runs
from sgaproof.lectures.confirmation.descent import Gradient, Logistic, Quadratic
from sgaproof.lectures.confirmation.fixed_point import Bellman, FixedPoint
from sgaproof.lectures.confirmation.lms import LMS

__all__ = ["LMS", "Bellman", "FixedPoint", "Gradient", "Logistic", "Quadratic"]
__all__ += ["model_from_csv", "standard_runs"]
