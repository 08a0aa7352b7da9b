"""`pytest --sgaproof PATH` makes each result of each proof file under PATH one test.

Pytest loads this module in every run, so it imports the rest of sgaproof only once it is asked to.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from sgaproof.report import Record

NOT_PROOFS = ["conftest.py", "setup.py", "_*.py"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("sgaproof").addoption(
        "--sgaproof", action="store_true", help="make each result in a proof file one test"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if parent.config.getoption("sgaproof") and _is_proof(file_path, parent):
        return ProofModule.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(wrapper=True, specname="pytest_collect_file")
def pytest_collect_proofs_once() -> Any:
    """Pytest would also import a file that is named on its command line, and fail there."""
    collectors = yield
    return [one for one in collectors if isinstance(one, ProofModule)] or collectors


def _is_proof(path: Path, parent: pytest.Collector) -> bool:
    """Collecting a file runs it, so of a folder's scripts take those that can hold a result."""
    if path.suffix != ".py" or _matches(path, parent.config.getini("python_files")):
        return False
    if parent.session.isinitpath(path):
        return True
    return not _matches(path, NOT_PROOFS) and _uses_sgaproof(path, set())


def _matches(path: Path, patterns: list[str]) -> bool:
    return any(fnmatch(path.name, pattern) for pattern in patterns)


def _uses_sgaproof(path: Path, seen: set[Path]) -> bool:
    """Whether a file imports sgaproof, itself or through a file beside it."""
    seen.add(path)
    imports = re.findall(r"\b(?:import|from) +([\w, ]+)", path.read_text("utf-8", "replace"))
    names = set(re.findall(r"\w+", " ".join(imports)))
    neighbours = {path.with_name(f"{name}.py") for name in names} - seen
    return "sgaproof" in names or any(
        os.path.isfile(other) and _uses_sgaproof(other, seen) for other in neighbours
    )


class ProofModule(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from sgaproof.errors import InputError
        from sgaproof.report import checking, proof_files

        named = self.session.isinitpath(self.path)
        try:
            file = proof_files.read(self.path) if named else proof_files.ProofFile(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        if problems := checking.confirm_on_examples(file.records):
            raise self.CollectError("\n".join(problems))
        for record in file.records:
            yield ResultItem.from_parent(self, name=record.label, record=record)


class ResultItem(pytest.Item):
    def __init__(self, *, record: Record, **options: Any) -> None:
        super().__init__(**options)
        self.record = record

    def runtest(self) -> None:
        from sgaproof.proof.statements.statement import Statement
        from sgaproof.screen import printable

        if not self.record.holds:
            unproved = [f"rests on the unproved step {step}" for step in self.record.assumed]
            violated = [(at, f) for at, f in self.record.findings if f.status == "violated"]
            unproved += [f"violated on {at}: {finding._detail}" for at, finding in violated]
            result = self.record.result
            stated = [Statement(result).text(caveat=False)] if result else []
            failure = self.record.failure
            detail = "\n".join([*stated, *([str(failure)] if failure else unproved)])
            pytest.fail(printable(f"{self.record.status}: {detail}"), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        result, failure = self.record.result, self.record.failure
        line = result._place[1] if result else failure.line if failure else 0
        return self.path, max(line - 1, 0), self.name
