"""Run a user's proof file, and collect its results."""

import inspect
import linecache
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from sgaproof.calculus import Result, Setting
from sgaproof.calculus.books import AUTHORING, READER, holding
from sgaproof.calculus.vacuity import CONTRADICTION
from sgaproof.errors import InputError
from sgaproof.files import read_text
from sgaproof.report.failures import Failure, explain
from sgaproof.report.records import Record

MODULE = "__sgaproof__"


class ProofFile:
    """A file's `records`: its results in order, and then the failure that stopped it, if any.

    Its results are all that it labels, those of the settings that it imports, and its module-level
    results under their variables' names. Running it runs its Python.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        module = ModuleType(MODULE)
        self._labelled: list[Result] = []
        with holding(READER, self._note):
            failure = self._run(read_text(path), module)
        self.title = (module.__doc__ or "").strip().partition("\n")[0].rstrip(".") or self.path.name
        self.settings = [value for value in vars(module).values() if isinstance(value, Setting)]
        results = self._results(vars(module))
        # From the last back, since an instance of more hypotheses also serves for fewer.
        doubts = {result: _vacuous(result) for result in reversed(results.values())}
        self.records = [
            Record(label, result.title, self.title, result, doubts[result], str(path))
            for label, result in results.items()
        ]
        if failure is not None:
            label = f"line {failure.line}" if failure.line else self.path.name
            self.records.append(Record(label, "", self.title, None, failure, str(path)))

    def _note(self, result: Result) -> None:
        """Keep a result, unless a lecture or a module that is being imported made it."""
        frame = inspect.currentframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if frame and frame.f_globals.get("__name__") == MODULE and not AUTHORING.get():
            self._labelled.append(result)

    def _run(self, source: str, module: ModuleType) -> Failure | None:
        file = module.__file__ = str(self.path.absolute())
        folder = Path(file).parent
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        try:
            # What the file prints must not mix with a report that a program reads.
            with _importing_from(folder, module), redirect_stdout(sys.stderr):
                exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            failure = explain(error, lambda other: other.parent == folder)
            return replace(failure, file=str(self.path)) if failure.file in (file, "") else failure
        return None

    def _results(self, variables: Mapping[str, object]) -> dict[str, Result]:
        held = (r for S in self.settings for r in S.results.values() if not r.published)
        names = {result: result.label for result in (*self._labelled, *held)}
        for name, value in variables.items():
            if isinstance(value, Result):
                names.setdefault(value, value.label or name)
        books = dict.fromkeys(result.setting.book for result in names if not result.published)
        order = {step: k for k, step in enumerate(step for book in books for step in book.steps)}
        owners: dict[str, Result] = {}
        for result in sorted(names, key=lambda r: not r.label):  # a label keeps its name
            while owners.setdefault(names[result], result) is not result:
                names[result] += "'"
        return {names[r]: r for r in sorted(names, key=lambda r: order.get(r, len(order)))}


def read(path: str | Path) -> ProofFile:
    """A proof file that has results."""
    file = ProofFile(path)
    if not file.records:
        raise InputError(
            f"{path} has no results: label a step of a module-level Setting, or keep a result "
            "in a module-level variable"
        )
    return file


def _vacuous(result: Result) -> Failure | None:
    if not result.doubt:
        return None
    return Failure("error" if result.doubt.startswith(CONTRADICTION) else "unknown", result.doubt)


@contextmanager
def _importing_from(folder: Path, module: ModuleType) -> Iterator[None]:
    """Let a file import its neighbours, and forget them afterwards: another's may share a name."""
    before, path = set(sys.modules), list(sys.path)
    sys.path.insert(0, str(folder))
    sys.modules[MODULE] = module
    try:
        yield
    finally:
        sys.path[:] = path
        for name in set(sys.modules) - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]
