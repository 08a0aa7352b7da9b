# The exported names. Type checkers read this file, and so does `__init__.py`.

from .builders import model_from_csv as model_from_csv
from .builders import standard_runs as standard_runs
from .descent import Gradient as Gradient
from .descent import Quadratic as Quadratic
from .fixed_point import Bellman as Bellman
from .fixed_point import FixedPoint as FixedPoint
from .lms import LMS as LMS
from .logistic import Logistic as Logistic
