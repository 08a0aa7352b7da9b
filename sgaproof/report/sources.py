"""From what a user names, labels or files, to records."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sgaproof import lectures
from sgaproof.errors import InputError
from sgaproof.lectures import Section
from sgaproof.lectures.catalogue import locate
from sgaproof.proof.result import Result
from sgaproof.report import proof_files
from sgaproof.report.failures import explain
from sgaproof.report.records import Record

Target = str | os.PathLike[str]
LECTURES = Path(lectures.__file__).parent


def is_file(target: Target) -> bool:
    return isinstance(target, os.PathLike) or str(target).lower().endswith(".py")


def _label(target: Target) -> str:
    """A label of the lectures in its own spelling."""
    if not isinstance(target, str):
        lectures.result(target)  # type: ignore[arg-type]  # which says what a label is
    try:
        return locate(str(target))[1]
    except InputError:
        if os.path.isdir(target):
            files = os.path.join(target, "*.py")
            raise InputError(f"{target} is a folder; name its proof files, as in {files}") from None
        if os.path.isfile(f"{target}.py"):
            raise InputError(f"{target} is no label; for the file, write {target}.py") from None
        raise


def gather(targets: Sequence[Target]) -> list[Record]:
    """A record for each label, in the order of the lectures, and then for each file's results.

    Without a target, every label is taken.
    """
    labels = {_label(target) for target in targets if not is_file(target)}
    records = []
    for section in lectures.sections() if labels or not targets else []:
        for record in derive(section, [x for x in section.labels if x in labels or not targets]):
            if printed := section.improves.get(record.label):
                [record.improves] = derive(locate(printed)[0], [printed])
            records.append(record)
    files = dict.fromkeys(Path(target) for target in targets if is_file(target))
    return records + [record for file in files for record in proof_files.read(file).records]


def derive(section: Section, labels: Iterable[str]) -> list[Record]:
    records = [Record(label, section.labels[label], section.title) for label in labels]
    try:
        for record in records:
            record.result = section.result(record.label)
    except Exception as error:
        failure = explain(error, lambda file: LECTURES in file.parents)
        # A fault in the lectures' own proofs is not the user's bad input.
        failure = replace(failure, verdict="unknown") if failure.verdict == "error" else failure
        for record in records:
            record.failure = None if record.result else failure
    return records


def published(records: Iterable[Record] = ()) -> dict[Result, str]:
    """The label of each result that others may refer to. This derives nothing new."""
    labels = {record.result: record.label for record in records if record.result}
    for section in lectures.sections():
        if section.derive.cache_info().currsize:  # type: ignore[attr-defined]
            results = section.derive().results
            for label in filter(results.__contains__, section.labels):
                labels.setdefault(results[label], label)
    return labels
