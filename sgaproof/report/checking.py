"""The main job: derive the results, and hold their bounds against the recursions."""

import os
from collections.abc import Sequence
from typing import Any

from sgaproof.errors import InputError
from sgaproof.files import File, is_paper
from sgaproof.proof.result import Result
from sgaproof.report import formulas, sources
from sgaproof.report.records import Record
from sgaproof.report.summary import Report


def check(
    *targets: sources.Target,
    symbolic: bool = False,
    property_tests: int | None = None,
    seed: int = 0,
    only: Sequence[File] = (),
    setting: File | None = None,
    annotate: File | None = None,
    force: bool = False,
) -> Report | Any:  # a `PaperReport`, which only the name of the file tells
    """Derive results, hold their bounds against the recursions, and give a record for each.

    The `targets` are labels of the lectures or paths of proof files; by default, every label. A
    proof that fails gives a record too. `symbolic` skips the simulations and the examples.
    With `property_tests`, each result is also held against that many cases, drawn from a `seed`.

    A target that ends in `.tex` is a paper's main file, and gives a `PaperReport` of its steps.
    `only` keeps those of some included files, and a `setting` file adds what the reader missed.
    `annotate` names a marked copy to write, which replaces someone else's file only by `force`.

    >>> sga.check("alpha", symbolic=True)[0]
    (3.38) proved: alpha == 1 - 2*mu*nu + mu**2*(beta**2 + delta**2), if 0 < nu <= delta ...
    """
    if any(map(is_paper, targets)):
        from sgaproof.papers.checking import check_paper

        if len(targets) > 1:
            raise InputError("a paper is checked by itself: name one main file")
        if symbolic or seed or property_tests is not None:
            raise InputError("symbolic, property_tests and seed are not for a paper")
        only = [only] if isinstance(only, str | os.PathLike) else only
        return check_paper(targets[0], only, setting, annotate, force)
    if only or setting or annotate:
        raise InputError("only, setting and annotate are for a paper: name its .tex file")
    if property_tests is not None:
        from sgaproof.report import properties

        properties.check_options(property_tests, seed)
    report = Report(sources.gather(targets), abridged=not targets)
    for record, result in _theorems_of_files(report):
        if record.failure is None:  # an instance of its hypotheses shows that it is not vacuous
            record.instance = str(result.instance or "")
    if not symbolic:
        report.problems += confirm_on_examples(report)
        _confirm_on_models(report)
    if property_tests is not None:
        properties.examine(report, property_tests, seed)
    return report


def _theorems_of_files(records: Sequence[Record]) -> list[tuple[Record, Result]]:
    return [(r, r.result) for r in records if r.file and r.result and formulas.is_argued(r.result)]


def confirm_on_examples(records: Sequence[Record]) -> list[str]:
    """Give each record its findings. The answer names each example that is no instance."""
    problems: dict[str, None] = {}
    for record, result in _theorems_of_files(records):
        for example in result.setting._book.examples:
            record.findings.append((str(example), example.check(result)))
            for found in example.hypotheses:
                if found.status == "violated":
                    failing = f"the hypothesis {example._text(found.formula)}"
                    problems[f"the example {example} fails {failing}, {found._detail}"] = None
    return [problem.removesuffix(", ") for problem in problems]


def _confirm_on_models(report: Report) -> None:
    """Hold each of the lectures' bounds against the standard models that it speaks of."""
    records = {record.label: record for record in report if record.result and not record.file}
    if not records:
        return
    from sgaproof import numeric
    from sgaproof.lectures import confirmation

    for model, mu, options in confirmation.standard_runs(list(records)):
        try:
            comparisons = numeric.confirm(model, mu, **options)
        except Exception as error:
            report.problems.append(f"the bounds on {model.name} were not confirmed: {error}")
            continue
        for comparison in comparisons:
            records[comparison.label].trials.append(comparison)
