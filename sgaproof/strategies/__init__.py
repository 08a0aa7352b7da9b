"""Hypothesis strategies that meet a result's hypotheses, and tests made from statements.

`parameters` draws numbers, `vectors`, `matrices` and `noise_laws` the rest of a problem, and
`property_test` turns a result or a claim into a test. `tightened` makes a bound too good, so that
its test should fail. Every value is exact.
"""

from sgaproof.strategies.testing import property_test
from sgaproof.strategies.values import NoiseLaw, matrices, noise_laws, parameters, vectors
from sgaproof.strategies.variants import tightened

__all__ = [
    "NoiseLaw",
    "matrices",
    "noise_laws",
    "parameters",
    "property_test",
    "tightened",
    "vectors",
]
