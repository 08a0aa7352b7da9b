"""The files that a paper may include, and the limits on them."""

import os
from pathlib import Path, PureWindowsPath

from sgaproof.errors import InputError, LimitError

SUFFIXES = (".tex", ".sty", ".cls")
MOST_BYTES = 5_000_000  # of all the files together, each counted as often as it is included
MOST_INCLUSIONS = 2000
DEEPEST = 30  # files within files


class Files:
    def __init__(self, main: Path) -> None:
        self.folder = main.parent
        self.bytes = self.inclusions = 0

    def find(self, name: str, suffix: str, folders: tuple[str, ...]) -> str:
        """The name, as from the main file's folder, of the file that `name` means."""
        if PureWindowsPath(name).anchor or name.startswith(("~", "|")):
            raise InputError(f"{name} is not read: only relative paths are followed")
        for folder in folders:
            for ending in (suffix, ""):
                found = os.path.normpath(os.path.join(folder, name + ending))
                path = self.folder / found
                if not os.path.exists(path) or os.path.isdir(path):
                    continue
                # A symbolic link must not lead to another kind of file.
                if not {path.suffix, path.resolve().suffix} <= {*SUFFIXES} or not path.is_file():
                    raise InputError(f"{name} is not read: it is no .tex, .sty or .cls file")
                return Path(found).as_posix()
        raise InputError(f"{name if name.endswith(SUFFIXES) else name + suffix} is missing")

    def read(self, name: str) -> str:
        """The text of a file, with each line ended by a line feed."""
        path = self.folder / name
        try:
            if os.path.exists(path) and not path.is_file():
                raise InputError(f"cannot read {path}: it is not a regular file")
            with path.open("rb") as file:
                data = file.read(MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        self.bytes += len(data)
        self.inclusions += 1
        if self.bytes > MOST_BYTES:
            raise LimitError(f"with {name}, the paper has more than {MOST_BYTES:,} bytes")
        if self.inclusions > MOST_INCLUSIONS:
            raise LimitError(f"with {name}, the paper includes more than {MOST_INCLUSIONS} files")
        text = data.decode("utf-8-sig", errors="surrogateescape")  # old papers are in Latin-1
        if "\0" in text:
            raise InputError(f"cannot read {path}: it is not text in UTF-8")
        return text.replace("\r\n", "\n").replace("\r", "\n")
