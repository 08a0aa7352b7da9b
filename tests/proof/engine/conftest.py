"""A setting reads the formulas, and the tests then work on its scope and on bare theorems."""

import pytest

import sgaproof as sga


@pytest.fixture
def S():
    """A constant vector `a`, a state `x`, and a noise `s` with a second moment and no higher."""
    S = sga.Setting()
    S.vector("a")
    S.process("x")
    S.noise("s", variance="sigma**2")
    return S


@pytest.fixture
def scope(S):
    return S._scope


@pytest.fixture
def given(S):
    """Declare a hypothesis that no step uses unasked, and give it as a theorem."""
    return lambda formula: S._scope.declare(S[formula], automatic=False)
