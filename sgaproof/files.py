"""Reading and writing users' files."""

import os
import tempfile
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from sgaproof.errors import InputError
from sgaproof.provenance import marked, origin

File = str | os.PathLike[str]


def is_paper(target: object) -> bool:
    return isinstance(target, str | os.PathLike) and os.fspath(target).lower().endswith(".tex")


def read_text(path: File) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}); save it as UTF-8") from None


def check_outputs(
    *outputs: File | None, inputs: Iterable[File | None] = (), force: bool = False
) -> None:
    """Raise `InputError` unless each output can be written with no loss. Call it before the work.

    Only a file that sgaproof wrote, and that nobody has edited since, is replaced without `force`.
    An input is never replaced.
    """
    paths = [path for path in outputs if path is not None]
    for first, second in combinations(paths, 2):
        if _same(first, second):
            raise InputError(f"two outputs would go to one file, {second}; give each its own")
    for source in filter(None, inputs):
        if any(_same(source, path) for path in paths):
            raise InputError(f"will not write over the data or proof that it reads, {source}")
    for path in paths:
        try:
            _check_output(path, force)
        except (OSError, ValueError) as error:  # the latter for a null character in the name
            raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None


def _same(first: File, second: File) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return len({os.path.normcase(os.path.realpath(path)) for path in (first, second)}) == 1
    except ValueError:
        return False


def _check_output(path: File, force: bool) -> None:
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {target.parent}")
    if os.path.lexists(target):
        mode = target.stat().st_mode
        if not target.is_file():
            raise InputError("it is a folder" if target.is_dir() else "it is not a regular file")
        if not (mode & 0o222 and os.access(target, os.W_OK)):
            raise InputError("it is read-only")
        if not force and (old := target.read_bytes()) and (kind := origin(old)) != "sgaproof":
            why = "sgaproof did not write it"
            why = "it was edited after sgaproof wrote it" if kind == "edited" else why
            advice = "choose another name, or replace it with --force (in Python, force=True)"
            raise InputError(f"it exists, and {why}; {advice}")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        Path(folder, target.name).touch()


def write_output(path: File, content: str | bytes, force: bool = False) -> None:
    """Write a user's file with sgaproof's mark, by the rule of `check_outputs`."""
    check_outputs(path, force=force)
    write_atomically(path, marked(content.encode() if isinstance(content, str) else content))


def write_atomically(path: File, content: str | bytes) -> None:
    """Replace the file in one move, so that a failure leaves the old one whole."""
    target = Path(path).resolve()
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
