"""What earlier runs found, in the user's cache folder. It is data, and none of it is trusted.

A file holds the answers under one key, which is made from terms and not from lines. Whatever is
wrong with a file or with the folder, the answers are only missing.
"""

import json
import os
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from platformdirs import user_cache_path

from sgaproof.errors import InputError
from sgaproof.files import write_atomically
from sgaproof.kernel.terms import Term

VERSION = 1
VARIABLE = "SGAPROOF_CACHE"  # names another folder; if it is empty, nothing is kept
MAX_BYTES = 200_000_000  # of the folder
MAX_FILE = 8_000_000
MAX_ANSWERS = 8  # under one key
Entry = dict[str, Any]

_digests: WeakKeyDictionary[Term, str] = WeakKeyDictionary()


def digest(*parts: object) -> str:
    """A key for terms, texts and sequences of them, which is the same in every run."""
    if len(parts) == 1 and isinstance(term := parts[0], Term):
        if term not in _digests:
            data = [*map(hex, term.data.as_integer_ratio())] if term.op == "number" else term.data
            _digests[term] = digest(term.op, repr(data), *term.args)
        return _digests[term]
    spelled = [
        [digest(*p)] if isinstance(p, list | tuple) else [digest(p)] if isinstance(p, Term) else p
        for p in parts
    ]
    return _checksum(ascii(spelled).encode())


def _checksum(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


@cache
def product() -> str:
    """A key for this version of the code. What it could not prove, another version may."""
    package = Path(__file__).parents[2]
    files = [(str(path), path.stat()) for path in sorted(package.rglob("*.py"))]
    return digest(*(f"{name} {stat.st_size} {stat.st_mtime_ns}" for name, stat in files))


class Store:
    def __init__(self) -> None:
        root = os.environ.get(VARIABLE, str(user_cache_path("sgaproof", appauthor=False)))
        self.folder = Path(root, f"papers-{VERSION}") if root else None
        self.entries: dict[str, list[Entry]] = {}
        self.written = False

    def __getitem__(self, key: str) -> list[Entry]:
        """The answers under a key, oldest first."""
        if key not in self.entries:
            self.entries[key] = self._read(key)
        return self.entries[key]

    def _read(self, key: str) -> list[Entry]:
        with suppress(OSError, ValueError, RecursionError):
            if self.folder and (path := self.folder / f"{key}.json").stat().st_size <= MAX_FILE:
                checksum, _, text = path.read_bytes().partition(b"\n")
                if checksum.decode() == _checksum(key.encode() + text):
                    entries = json.loads(text)
                    if isinstance(entries, list) and all(isinstance(e, dict) for e in entries):
                        with suppress(OSError):
                            path.touch()  # what is still in use is removed last
                        return entries
        return []

    def add(self, key: str, entry: Entry) -> None:
        """Keep an answer, at once, so that a run which is interrupted is not lost."""
        self[key].append(entry)
        kept = [entry for entry in self[key] if not entry.get("passing")][-MAX_ANSWERS:]
        while len(text := json.dumps(kept, separators=(",", ":")).encode()) > MAX_FILE - 100:
            del kept[0]
        if self.folder and kept:
            with suppress(OSError, InputError):
                self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                checksum = _checksum(key.encode() + text).encode()
                write_atomically(self.folder / f"{key}.json", checksum + b"\n" + text)
                self.written = True

    def prune(self) -> None:
        """Remove the files that have gone unused the longest, until the rest are small enough."""
        with suppress(OSError):
            paths = (
                self.folder.parent.glob("papers-[0-9]/*.json")
                if self.folder and self.written
                else ()
            )
            room = MAX_BYTES
            for path, stat in sorted(((p, p.stat()) for p in paths), key=lambda p: -p[1].st_mtime):
                if (room := room - max(stat.st_size, 4096)) < 0:
                    path.unlink(missing_ok=True)
