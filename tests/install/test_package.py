"""What an install holds. `make install-check` does the installing."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.build import build_wheel
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import sgaproof
from sgaproof import search

ROOT = Path(__file__).parents[2]
FILES = [
    path
    for path in (ROOT / "sgaproof").rglob("*")
    if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in path.parts[-2:])
]


def test_the_wheel_holds_the_whole_package_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    with ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {path.relative_to(ROOT).as_posix() for path in FILES}
    assert {"sgaproof/py.typed", "sgaproof/__init__.pyi"} <= packed


def test_the_declared_dependencies_are_the_imported_ones():
    modules = set()
    for path in (path for path in FILES if path.suffix == ".py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    outside = {name.partition(".")[0] for name in modules} - {"sgaproof", *sys.stdlib_module_names}
    outside -= {"typing_extensions"}  # imported by type checkers alone, which bring its stubs
    owners = packages_distributions()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["plot"]
    assert {canonicalize_name(owners[module][0]) for module in outside} == {
        Requirement(line).name for line in declared
    }


@pytest.mark.parametrize("package", [sgaproof, search])
def test_each_exported_name_exists(package):
    assert "prove" in package.__all__
    assert [name for name in package.__all__ if not hasattr(package, name)] == []
