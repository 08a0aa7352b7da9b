"""Run a user's proof file, and collect its results."""

import ast
import inspect
import linecache
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from numbers import Number
from pathlib import Path
from types import ModuleType

from sgaproof.automation.lyapunov import Lyapunov
from sgaproof.automation.moments import Moments
from sgaproof.errors import InputError
from sgaproof.files import read_text
from sgaproof.proof.checks import CONTRADICTION
from sgaproof.proof.context import READER
from sgaproof.proof.errors import holding
from sgaproof.proof.result import Result
from sgaproof.proof.state import AUTHORING
from sgaproof.report.failures import Failure, explain
from sgaproof.report.formulas import is_argued
from sgaproof.report.main_block import guarded_steps
from sgaproof.report.records import Record
from sgaproof.setting import Setting

MODULE = "__sgaproof__"


class ProofFile:
    """A file's `records`: its results in order, and then the failure that stopped it, if any.

    Its results are all that it labels, those of the settings that it imports, its module-level
    results under their variables' names, and any admitted step that none of those rests on.
    Running it runs its Python.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        module = ModuleType(MODULE)
        self._noted: list[Result] = []
        self._outermost = READER.get() is None  # else it may be the file that checks itself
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
            self._noted.append(result)

    def _run(self, source: str, module: ModuleType) -> Failure | None:
        file = module.__file__ = str(self.path.absolute())
        folder = Path(file).parent
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        try:
            # What the file prints must not mix with a report that a program reads.
            with _importing_from(folder, module), redirect_stdout(sys.stderr):
                tree = ast.parse(source, file)
                exec(compile(tree, file, "exec", dont_inherit=True), vars(module))
                if self._outermost:
                    block = guarded_steps(tree, vars(module), folder)
                    try:
                        exec(compile(block, file, "exec", dont_inherit=True), vars(module))
                    except SystemExit as stop:  # a block may well end in `sys.exit(main())`
                        if stop.code:
                            raise
        except (Exception, SystemExit) as error:
            failure = explain(error, lambda other: other.parent == folder)
            return replace(failure, file=str(self.path)) if failure.file in (file, "") else failure
        return None

    def _results(self, variables: Mapping[str, object]) -> dict[str, Result]:
        held = (r for S in self.settings for r in S.results.values() if not r._published)
        names = {result: result.label for result in (*self._noted, *held) if result.label}
        for name, value in variables.items():
            if isinstance(value, Result):
                names.setdefault(value, value.label or name)
        if collected := dict(_collected(variables)):
            used = {step for result in (*names, *collected) for step in result.derivation[:-1]}
            names = {r: name for r, name in collected.items() if r not in used} | names
        unproved = {step for result in names for step in result.admitted}
        for result in self._noted:
            if not unproved.issuperset(result.admitted):
                names[result] = f"step at line {result._place[1]}"
        books = dict.fromkeys(result.setting._book for result in names if not result._published)
        order = {step: k for k, step in enumerate(step for book in books for step in book.steps)}
        owners: dict[str, Result] = {}
        for result in sorted(names, key=lambda r: not r.label):  # a label keeps its name
            while owners.setdefault(names[result], result) is not result:
                names[result] += "'"
        return {names[r]: r for r in sorted(names, key=lambda r: order.get(r, len(order)))}


def read(path: str | Path) -> ProofFile:
    """A proof file that has results."""
    if not (file := ProofFile(path)).records:
        advice = "label a step, or keep a result in a module-level variable"
        raise InputError(f"{path} has no results: {advice}")
    return file


def _collected(variables: Mapping[str, object]) -> Iterator[tuple[Result, str]]:
    """The file's own theorems that lie in lists, dicts and the like, each with its place."""
    waiting = deque(item for item in variables.items() if not isinstance(item[1], Result))
    seen = {id(variables.get("__builtins__"))}
    while waiting:
        name, value = waiting.popleft()
        if id(value) not in seen:
            seen.add(id(value))
            waiting += ((name + place, part) for place, part in _contents(value))
            if isinstance(value, Result) and is_argued(value) and not value._published:
                yield value, value.label or name


def _contents(value: object) -> Iterable[tuple[str, object]]:
    if isinstance(value, dict | list | tuple):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return ((f"[{key}]", part) for key, part in items if not isinstance(part, Number | str))
    if isinstance(value, Moments | Lyapunov):
        return ((f".{key}", part) for key, part in vars(value).items())
    return ()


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
