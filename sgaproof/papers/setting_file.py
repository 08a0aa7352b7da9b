"""The file of `--setting`, which says in Python what the reader missed."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sgaproof.errors import InputError
from sgaproof.files import read_text
from sgaproof.proof.errors import ProofError


@dataclass(frozen=True)
class SettingFile:
    """Calls the file's `extend(S, paper)`. It holds only text, so a worker process can take it."""

    path: str
    source: str

    @staticmethod
    def read(path: Path) -> "SettingFile":
        file = SettingFile(str(path), read_text(path))
        _extension(file)
        return file

    def __call__(self, S: object, paper: object) -> None:
        extend = _extension(self)
        with _running(self.path):
            extend(S, paper)


@cache
def _extension(file: SettingFile) -> Callable[[object, object], object]:
    names: dict[str, object] = {"__name__": "__sgaproof__", "__file__": file.path}
    with _running(file.path):
        exec(compile(file.source, file.path, "exec", dont_inherit=True), names)
    if not callable(extend := names.get("extend")):
        raise InputError(f"{file.path} must define a function extend(S, paper)")
    return extend


@contextmanager
def _running(path: str) -> Iterator[None]:
    """Tell any failure at the user's line, and keep what the file prints out of the report."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            lines, cause = [error.lineno], f"SyntaxError: {error.msg}"
        if isinstance(error, ProofError):
            cause = "\n".join(error.explanation())
        raise InputError(":".join(map(str, [path, *lines[-1:], f" {cause}"]))) from None
