"""Tells whether sgaproof wrote a file, and whether someone has edited it since.

Each output is marked with a checksum of itself, placed where its format has room for a comment.
"""

import hashlib
import re
import zlib
from collections.abc import Callable
from itertools import product, starmap
from typing import Literal

RUN_COLUMNS = ("schedule", "step", "mu", "m2", "m4", "se2", "se4", "exact_m2", "exact_m4")
DATA_COLUMNS = ("rows", "in_order_m2")  # which a run on data has as well
COST_COLUMNS = ("excess", "se_excess", "exact_excess")  # and a run with a cost
_WORDS = ("", "drawn independently", "in file order")
_MARK = re.compile(rb"sgaproof checksum [0-9a-f]{16}")
_LATEX, _SAVED = b"% Written by sgaproof; edit the proof", b'{"format": "sgaproof"'


def run_columns(on_data: bool, with_cost: bool) -> tuple[str, ...]:
    """The header of a run's CSV file."""
    of_both = ("in_order_excess",) * (on_data and with_cost)
    return RUN_COLUMNS + DATA_COLUMNS * on_data + COST_COLUMNS * with_cost + of_both


def _png_text(mark: bytes) -> bytes:
    chunk = b"tEXtComment\0" + mark
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


# For each way in which a file begins: where its mark goes, and in what form.
_FORMATS: dict[bytes, tuple[Callable[[bytes], int], Callable[[bytes], bytes]]] = {
    _LATEX: (lambda text: text.index(b"\n"), lambda mark: b" (%s)" % mark),
    _SAVED: (lambda text: text.rindex(b"}"), lambda mark: b', "mark": "%s"' % mark),
    b"\x89PNG": (lambda image: image.rindex(b"IEND") - 4, _png_text),
    b"\xff\xd8": (lambda jpeg: len(jpeg) - 2, lambda x: b"\xff\xfe\0%c%s" % (len(x) + 2, x)),
    b"%PDF": (lambda image: image.rindex(b"startxref"), lambda mark: b"%%%s\n" % mark),
    b"%!PS": (len, lambda mark: b"%% %s" % mark),
    b"<?xml": (len, lambda mark: b"<!-- %s -->" % mark),
}


def marked(content: bytes) -> bytes:
    """The content with its mark. A CSV file has no room for one, and stays as it is."""
    for start, (place, form) in _FORMATS.items():
        if content.startswith(start):
            at = place(content)
            return content[:at] + form(_mark_of(content)) + content[at:]
    return content


def origin(content: bytes) -> Literal["sgaproof", "edited", "foreign"]:
    """Whether this is what sgaproof wrote, what someone made of that, or something else."""
    if found := _MARK.search(content):
        mark = found[0]
        forms = (form for start, (_, form) in _FORMATS.items() if content.startswith(start))
        whole = any(_mark_of(content.replace(form(mark), b"", 1)) == mark for form in forms)
        return "sgaproof" if whole else "edited"
    # Text from `to_json`, and what version 0.1 wrote, is known only by its first words.
    if content.startswith((_LATEX, _SAVED)):
        return "sgaproof"
    if content.startswith(",".join(RUN_COLUMNS).encode()):
        return "sgaproof" if _is_run(content) else "edited"
    return "foreign"


def _mark_of(content: bytes) -> bytes:
    plain = content.replace(b"\r\n", b"\n").rstrip()  # git and editors change these unasked
    return b"sgaproof checksum " + hashlib.sha256(plain).hexdigest()[:16].encode()


def _is_run(content: bytes) -> bool:
    """Whether a table has a run's columns, all its steps, and numbers as Python spells them."""
    header, *rows = (line.split(",") for line in content.decode("latin-1").splitlines())
    schedule = step = 0
    try:
        for row in rows:
            schedule, step = (schedule + 1, 1) if row[1] == "1" else (schedule, step + 1)
            numbers = [cell if cell in _WORDS else repr(float(cell)) for cell in row[2:]]
            if row != [str(schedule), str(step), *numbers] or len(row) != len(header):
                return False
    except (ValueError, IndexError):
        return False
    return tuple(header) in starmap(run_columns, product((False, True), repeat=2))
