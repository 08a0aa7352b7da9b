"""Results as theorems to paste into a paper."""

import re
from collections.abc import Sequence

from sgaproof.errors import InputError
from sgaproof.report.latex.macros import HEADER
from sgaproof.report.records import Record, distinct


def claims(records: Sequence[Record]) -> list[Record]:
    """The labelled results that claim something; of a file that labels none, all that do.

    Assumptions and definitions are left out, since each theorem states those that it needs.
    """
    found = [r for r in records if r.result and r.status not in ("assumption", "definition")]
    labelling = {r.file for r in found if r.result and r.result.label}
    return [r for r in found if (r.result and r.result.label) or r.file not in labelling]


def theorems(records: Sequence[Record]) -> str:
    """Each result as `Result.theorem` writes it, under a comment with its label."""
    if not records:
        raise InputError("there is no theorem to write: nothing is proved, only assumed or defined")
    parts = [HEADER]
    for record in distinct(records):
        if record.result:
            label = re.sub(r"[^ -~]", "?", record.label)
            parts.append(f"% {label}\n{record.result.theorem()}")
    return "\n\n".join(parts) + "\n"
