"""The whole proofs that come with the project. Each is run once, for all the tests that use it."""

from functools import cache
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
DERIVATIONS = TESTS.parent / "derivations"
FILES = {
    path.stem: path
    for folder in (DERIVATIONS, TESTS / "derivations" / "proofs")
    for path in sorted(folder.rglob("*.py"))
}
QUICK = {"extragradient", "heavy_ball", "loopless_svrg", "minibatch_sgd", "nonconvex_sgd"}


def cases(names=FILES):
    """Parameters for a test of each proof. `make test` takes a few, and the rest are long."""
    return [pytest.param(name, marks=[] if name in QUICK else pytest.mark.long) for name in names]


def source(name):
    return FILES[name].read_text(encoding="utf-8")


@cache
def run(name):
    """The module-level names of a proof."""
    names = {}
    exec(compile(source(name), str(FILES[name]), "exec"), names)
    return names
