"""The examples in docstrings take `import sgaproof as sga` as read. Some pages are long."""

import pytest

import sgaproof

SLOW_PAGES = {"composite.md", "families.md", "functions.md", "networks.md", "probabilities.md"}


@pytest.fixture(autouse=True)
def _sga(doctest_namespace):
    doctest_namespace["sga"] = sgaproof


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name in SLOW_PAGES:
            item.add_marker(pytest.mark.long)
