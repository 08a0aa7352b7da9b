# The exported names. Type checkers read this file, and so does `__init__.py`.

from .claims.verdict import Verdict as Verdict
from .decide.prover import prove as prove
from .decide.prover import prove_file as prove_file
from .decide.prover import prove_many as prove_many
from .ranges.ceilings import ceiling as ceiling
from .ranges.result import StepRange as StepRange
from .ranges.search import step_range as step_range
from .refute.finder import counterexample as counterexample
