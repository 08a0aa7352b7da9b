"""Whole proofs, saved for a referee to replay."""

from collections.abc import Sequence

from sgaproof.errors import InputError
from sgaproof.instances.saved import witnesses as saved
from sgaproof.kernel.saved import dump
from sgaproof.report.formulas import is_argued
from sgaproof.report.records import Record, distinct


def to_json(records: Sequence[Record]) -> str:
    """Each theorem of some records, with its instance. An admitted step is one more hypothesis."""
    results = {r.label: r.result for r in distinct(records) if r.result and is_argued(r.result)}
    if not results:
        raise InputError("there is no theorem to save, only definitions and assumptions")
    theorems = {name: result.proof for name, result in results.items()}
    statements = {name: str(theorem.statement) for name, theorem in theorems.items()}
    assumed = {name: list(map(str, r.admitted)) for name, r in results.items() if r.admitted}
    doubts, witnesses = {}, {}
    # From the last result back, since an instance of more hypotheses also serves for fewer.
    for name, result in reversed(results.items()):
        if result.doubt:
            doubts[name] = result.doubt
        elif not result.admitted and (witness := saved.witness_of(result)):
            witnesses[name] = witness
    instances = saved.write(*saved.gather(theorems, witnesses))
    return dump(theorems, statements=statements, assumed=assumed, doubts=doubts, **instances)
