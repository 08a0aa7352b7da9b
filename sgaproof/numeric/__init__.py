"""Run the recursions, and hold the derived bounds against them."""

from sgaproof.numeric.bounds import confirm, suggested_step
from sgaproof.numeric.comparisons import Bound, Comparison
from sgaproof.numeric.data import model_from_csv
from sgaproof.numeric.engine import simulate
from sgaproof.numeric.laws import Finite, Gaussian, Signs, Uniform
from sgaproof.numeric.models.custom import Gradient, Update
from sgaproof.numeric.models.fixed_point import Bellman, FixedPoint
from sgaproof.numeric.models.lms import LMS
from sgaproof.numeric.models.logistic import Logistic
from sgaproof.numeric.models.quadratic import Quadratic
from sgaproof.numeric.run import Run
from sgaproof.numeric.schedules import Harmonic
from sgaproof.numeric.standard import standard_runs
from sgaproof.numeric.verdicts import compare

__all__ = [
    "LMS",
    "Bellman",
    "Bound",
    "Comparison",
    "Finite",
    "FixedPoint",
    "Gaussian",
    "Gradient",
    "Harmonic",
    "Logistic",
    "Quadratic",
    "Run",
    "Signs",
    "Uniform",
    "Update",
    "compare",
    "confirm",
    "model_from_csv",
    "simulate",
    "standard_runs",
    "suggested_step",
]
