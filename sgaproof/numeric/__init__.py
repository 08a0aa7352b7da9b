"""Run the recursions, and hold the derived bounds against them."""

from sgaproof.numeric.bounds import confirm, suggested_step
from sgaproof.numeric.engine.ensemble import simulate
from sgaproof.numeric.engine.laws import Finite, Gaussian, Signs, Uniform
from sgaproof.numeric.engine.run import Run
from sgaproof.numeric.engine.schedules import Harmonic
from sgaproof.numeric.models.csv_files import model_from_csv
from sgaproof.numeric.models.custom import Gradient, Update
from sgaproof.numeric.models.fixed_point import Bellman, FixedPoint
from sgaproof.numeric.models.lms import LMS
from sgaproof.numeric.models.logistic import Logistic
from sgaproof.numeric.models.quadratic import Quadratic
from sgaproof.numeric.standard import standard_runs
from sgaproof.numeric.verdicts.compare import compare
from sgaproof.numeric.verdicts.comparisons import Bound, Comparison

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
