"""The examples in docstrings take `import sgaproof as sga` as read."""

import pytest

import sgaproof


@pytest.fixture(autouse=True)
def _sga(doctest_namespace):
    doctest_namespace["sga"] = sgaproof
