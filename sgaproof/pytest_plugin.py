"""`pytest --sgaproof PATH` makes a test of each result of a proof file, and each step of a paper.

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
    from sgaproof.papers.document import Place
    from sgaproof.report import Record

NOT_PROOFS = ["conftest.py", "setup.py", "_*.py"]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("sgaproof")
    group.addoption(
        "--sgaproof", action="store_true", help="test each result of a proof, or step of a paper"
    )
    group.addoption(
        "--sgaproof-setting", metavar="FILE.py", help="add this to each paper's setting"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not parent.config.getoption("sgaproof"):
        return None
    if _is_paper(file_path, parent):
        return Paper.from_parent(parent, path=file_path)
    return ProofModule.from_parent(parent, path=file_path) if _is_proof(file_path, parent) else None


@pytest.hookimpl(wrapper=True, specname="pytest_collect_file")
def pytest_collect_proofs_once() -> Any:
    """Pytest would also import a file that is named on its command line, and fail there."""
    collectors = yield
    return [one for one in collectors if isinstance(one, ProofModule)] or collectors


def _is_paper(path: Path, parent: pytest.Collector) -> bool:
    """A main file. Of a folder's, leave those that sgaproof wrote, such as an annotated copy."""
    from sgaproof.provenance import origin

    if path.suffix.lower() != ".tex" or parent.session.isinitpath(path):
        return path.suffix.lower() == ".tex"
    source = path.read_bytes()
    return origin(source) == "foreign" and bool(
        re.search(rb"(?m)^[^%\n]*\\begin *\{document", source)
    )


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


class Paper(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from sgaproof.errors import InputError
        from sgaproof.papers.checking import check_paper

        try:
            report = check_paper(self.path, setting=self.config.getoption("sgaproof_setting"))
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for name, place, failure in report._as_tests():
            yield PaperItem.from_parent(self, name=name, place=place, failure=failure)


class PaperItem(pytest.Item):
    def __init__(self, *, place: Place, failure: str, **options: Any) -> None:
        super().__init__(**options)
        self.place, self.failure = place, failure

    def runtest(self) -> None:
        if self.failure:
            pytest.fail(self.failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path.parent / self.place.file, self.place.line - 1, self.name
