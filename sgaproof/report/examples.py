"""Hold the results of a proof file against its examples, and show that none is vacuous."""

from collections.abc import Sequence

from sgaproof.report import formulas
from sgaproof.report.records import Record


def _argued(records: Sequence[Record]) -> list[Record]:
    return [r for r in records if r.file and r.result and formulas.is_argued(r.result)]


def confirm(records: Sequence[Record]) -> list[str]:
    """Give each record its findings. The answer names each example that is no instance."""
    problems: dict[str, None] = {}
    for record in _argued(records):
        assert record.result is not None
        for example in record.result.setting._book.examples:
            record.findings.append((str(example), example.check(record.result)))
            for found in example.hypotheses:
                if found.status == "violated":
                    failing = f"the hypothesis {example._text(found.formula)}"
                    problems[f"the example {example} fails {failing}, {found.detail}"] = None
    return [problem.removesuffix(", ") for problem in problems]


def realise(records: Sequence[Record]) -> None:
    """Note the instance on which the hypotheses of each result that passes hold."""
    for record in _argued(records):
        if record.result is not None and record.failure is None:
            record.instance = str(record.result.instance or "")
