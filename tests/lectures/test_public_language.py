"""The lectures use only what a user can: exported names, and no private attribute."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

import sgaproof as sga

LECTURES = Path(sga.__file__).parent / "lectures"
PACKAGES = {  # by the names that they go by
    "sga": "sgaproof",
    "numeric": "sgaproof.numeric",
    "cx": "sgaproof.theories.complex",
    "functions": "sgaproof.theories.functions",
    "seq": "sgaproof.theories.sequences",
}


def is_foreign(module):
    return module.split(".")[0] == "sgaproof" and not module.startswith("sgaproof.lectures")


def is_exported(module, name, alias=None):
    if PACKAGES.get(alias or name) == f"{module}.{name}":
        return True
    return module in PACKAGES.values() and name in import_module(module).__all__


def trespasses(source):
    """Each name in some source that a user is not given."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                modules = (alias for alias in names if is_foreign(alias.name))
                yield from (m.name for m in modules if (m.name, m.asname) != ("sgaproof", "sga"))
            case ast.ImportFrom(module, names, level) if level or is_foreign(module):
                private = (n for n in names if level or not is_exported(module, n.name, n.asname))
                yield from (n.name for n in private)
            case ast.Attribute(ast.Name(package), name) if package in PACKAGES:
                yield from () if is_exported(PACKAGES[package], name) else [name]
            case ast.Attribute(ast.Name("self") | ast.Call(ast.Name("super")), _):
                pass
            case ast.Attribute(_, name) if name.startswith("_") and not name.endswith("__"):
                yield name
            case ast.Call(ast.Name("vars")):
                yield "vars"


def test_the_lectures_use_only_public_names():
    found = {path: [*trespasses(path.read_text("utf-8"))] for path in LECTURES.rglob("*.py")}
    assert len(found) > 40
    assert {path.name: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("from sgaproof.kernel import axioms", "axioms"),
        ("from sgaproof import kernel", "kernel"),
        ("from sgaproof.theories.sequences import limits", "limits"),
        ("from sgaproof.theories.sequences.limits import near", "near"),
        ("from ..kernel import rules", "rules"),
        ("import sgaproof.kernel", "sgaproof.kernel"),
        ("from sgaproof.theories import sequences as other", "sequences"),
        ("numeric.engine", "engine"),
        ("seq.limits.near", "limits"),
        ("sga.kernel.rules", "kernel"),
        ("result.setting._record(theorem)", "_record"),
    ],
)
def test_a_private_name_is_found(source, name):
    assert [*trespasses(source)] == [name]
