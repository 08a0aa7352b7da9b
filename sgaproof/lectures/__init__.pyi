# The exported names. Type checkers read this file, and so does `__init__.py`.

from .catalogue import Section as Section
from .catalogue import labels as labels
from .catalogue import result as result
from .catalogue import sections as sections
from .errata_and_remarks.erratum import Erratum as Erratum
from .errata_and_remarks.table import errata as errata
