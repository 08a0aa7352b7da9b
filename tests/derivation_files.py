"""The whole proofs that come with the project. Each is run once, for all the tests that use it."""

from functools import cache
from pathlib import Path

TESTS = Path(__file__).parent
FILES = {
    path.stem: path
    for folder in (TESTS.parent / "derivations", TESTS / "derivations" / "proofs")
    for path in sorted(folder.glob("*.py"))
}


def source(name):
    return FILES[name].read_text(encoding="utf-8")


@cache
def run(name):
    """The module-level names of a proof."""
    names = {}
    exec(compile(source(name), str(FILES[name]), "exec"), names)
    return names
