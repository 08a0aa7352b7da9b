"""Which labels rest on which. The table is stored, since finding it derives both lectures."""

import json
from importlib.resources import files

from sgaproof.errors import InputError
from sgaproof.files import write_atomically
from sgaproof.report import sources
from sgaproof.report.outline import Outline

STORED = files("sgaproof.report") / "dependencies.json"
VERSION = 1


def derived() -> str:
    """The text that the stored table should have, with a line for each label."""
    records = sources.gather([])
    for record in records:
        if record.failure:
            raise InputError(f"{record.label} was not derived: {record.failure}")
    outline = Outline(sources.published())
    table = {r.label: outline.rests_on(r.result) for r in records if r.result}
    lines = ",\n".join(f"{json.dumps(label)}: {json.dumps(on)}" for label, on in table.items())
    return f'{{"version": {VERSION}, "rests_on": {{\n{lines}\n}}}}\n'


def used_by(label: str) -> list[str]:
    """The labels that rest on this one directly, in the order of the lectures."""
    rests_on = json.loads(STORED.read_text(encoding="utf-8"))["rests_on"]
    return [other for other, premises in rests_on.items() if label in premises]


if __name__ == "__main__":
    write_atomically(str(STORED), derived())
