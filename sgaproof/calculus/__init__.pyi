# The exported names. Type checkers read this file, and so does `__init__.py`.

from .errors import ProofError as ProofError
from .result import Result as Result
from .setting import Setting as Setting
