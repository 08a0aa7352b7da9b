"""Whole proofs, saved for a referee to replay."""

from collections.abc import Sequence

from sgaproof.errors import InputError
from sgaproof.kernel.saved import dump
from sgaproof.report import formulas
from sgaproof.report.records import Record, distinct


def to_json(records: Sequence[Record]) -> str:
    """Each theorem of some records. An admitted step is saved as one more hypothesis."""
    theorems, assumed = {}, {}
    for record in distinct(records):
        if not record.result or not formulas.is_argued(record.result):
            continue
        theorems[record.label] = record.result.proof
        if record.result.admitted:
            assumed[record.label] = [str(step) for step in record.result.admitted]
    if not theorems:
        raise InputError("there is no theorem to save, only definitions and assumptions")
    statements = {name: str(theorem.statement) for name, theorem in theorems.items()}
    return dump(theorems, statements=statements, assumed=assumed)
