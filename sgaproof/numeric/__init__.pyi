# The exported names. Type checkers read this file, and so does `__init__.py`.

from . import exact as exact
from . import inputs as inputs
from . import laws as laws
from .engine.model import Line as Line
from .engine.model import Model as Model
from .engine.model import Results as Results
from .engine.run import Run as Run
from .engine.schedules import Harmonic as Harmonic
from .engine.schedules import Schedule as Schedule
from .inputs import Array as Array
from .laws import Finite as Finite
from .laws import Gaussian as Gaussian
from .laws import Signs as Signs
from .laws import Uniform as Uniform
from .models.csv_files import read_columns as read_columns
from .models.custom import Update as Update
from .models.rows import OnRows as OnRows
from .simulation import confirm as confirm
from .simulation import simulate as simulate
from .verdicts.bounds import Bound as Bound
from .verdicts.compare import compare as compare
from .verdicts.constants import Constants as Constants
from .verdicts.constants import approximate as approximate
from .verdicts.valuation import MomentBound as MomentBound
from .verdicts.valuation import Table as Table
from .verdicts.valuation import results_of as results_of
