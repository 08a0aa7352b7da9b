"""The examples in docstrings take `import sgaproof as sga` as read. Some pages are long."""

import pytest

import sgaproof

SLOW_PAGES = {"composite.md", "families.md", "functions.md", "networks.md", "probabilities.md"}
SLOW_PAGES |= {"papers.md"}


@pytest.fixture(autouse=True)
def _sga(doctest_namespace):
    doctest_namespace["sga"] = sgaproof


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    """No test reads or fills the user's store of certificates."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SGAPROOF_CACHE", str(tmp_path_factory.mktemp("certificates")))
        yield


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name in SLOW_PAGES:
            item.add_marker(pytest.mark.long)
