# The exported names. Type checkers read this file, and so does `__init__.py`.

from .batch import prove_file as prove_file
from .batch import prove_many as prove_many
from .ceilings import ceiling as ceiling
from .ceilings import is_exact as is_exact
from .prover import prove as prove
from .ranges import StepRange as StepRange
from .ranges import step_range as step_range
from .refute.finder import counterexample as counterexample
from .verdict import Verdict as Verdict
