# The exported names. Type checkers read this file, and so does `__init__.py`.

from .models import LMS as LMS
from .models import Bellman as Bellman
from .models import FixedPoint as FixedPoint
from .models import Gradient as Gradient
from .models import Logistic as Logistic
from .models import Quadratic as Quadratic
from .models import model_from_csv as model_from_csv
from .models import standard_runs as standard_runs
