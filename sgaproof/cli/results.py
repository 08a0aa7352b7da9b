"""The commands on the lectures' results and on proof files."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sgaproof.cli import papers
from sgaproof.cli.output import (
    Force,
    Json,
    complain,
    counting,
    working,
    write,
    write_json,
    write_screen,
)
from sgaproof.errors import InputError
from sgaproof.files import check_outputs, is_paper, write_output
from sgaproof.provenance import marked
from sgaproof.statuses import HOLDS, exit_status

if TYPE_CHECKING:
    from sgaproof.report.records import Record


def option(metavar: str, words: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=words)


_TARGETS = "Labels, such as 3.90 or a1, or proof files. By default, both lectures."
_CHECKED = (
    "A paper's main .tex file, proof files, or labels such as 3.90. By default, both lectures."
)
_TESTS = "Also test each result on N drawn cases."
_NAMES = "Such as E3 or 3.97. By default, all."
_FRAGMENT = "A piece to \\input; for a proof file, its macros."
_THEOREM = "Theorems that stand alone, to paste into a paper."
Targets = Annotated[list[str] | None, typer.Argument(metavar="LABEL or FILE.py", help=_TARGETS)]
Checked = Annotated[list[str] | None, typer.Argument(metavar="LABEL or FILE", help=_CHECKED)]
Output = Annotated[Path | None, option("F.tex", "Write the LaTeX to a file.", "--output", "-o")]


def check(
    targets: Checked = None,
    only: papers.Only = None,
    setting: papers.Setting = None,
    annotate: papers.Annotate = None,
    symbolic: Annotated[bool, typer.Option("--symbolic", help="Skip the simulations.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Show each label or step.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Show what a failed step tried.")] = False,
    property_tests: Annotated[int | None, option("N", _TESTS, "--property-tests")] = None,
    seed: Annotated[int | None, option("N", "The seed of those cases; 0 by default.")] = None,
    as_json: Json = False,
    save: Annotated[Path | None, option("F.json", "Save the proofs, for recheck.")] = None,
    force: Force = False,
) -> None:
    """Check a paper from its LaTeX source, or derive results and confirm them on the recursions."""
    if targets and any(map(is_paper, targets)):
        others = {"--symbolic": symbolic, "--trace": trace, "--save": save}
        others |= {"--property-tests": property_tests is not None, "--seed": seed is not None}
        if unfit := [name for name, given in others.items() if given]:
            raise InputError(f"{unfit[0]} is for labels and proof files, and not for a paper")
        papers.check(targets, only or [], setting, annotate, as_json, everything, force)
    if only or setting or annotate:
        raise InputError("--only, --setting and --annotate are for a paper: name its .tex file")
    check_text_output(save, ".json", force, targets)
    if property_tests is None and seed is not None:
        raise InputError("--seed goes with --property-tests, whose cases it fixes")
    with working("deriving"):
        from sgaproof.report import check, saving

        if property_tests is not None:
            from sgaproof.report import properties

            properties.check_options(property_tests, seed or 0)
        report = check(*targets or [], symbolic=symbolic)
    if property_tests is not None:
        total = len(properties.testable(report))
        with TemporaryDirectory() as folder, counting(total, "property tests") as advance:
            os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", folder)  # not the user's folder
            properties.examine(report, property_tests, seed or 0, advance)
    report.abridged &= not everything
    for record in report if trace else ():
        record.failure = record.failure and record.failure.with_trace()
    if as_json:
        for record in report:
            write_json(record.to_dict())
        for problem in report.problems:
            complain(problem)
    else:
        write_screen(report._screen)
    if save and any(record.failure for record in report):
        complain(f"{save} was not written, since a proof failed")
    elif save:
        write_output(save, saving.to_json(report), force)
    raise typer.Exit(report.exit_status)


def show(
    label: Annotated[str, typer.Argument(metavar="LABEL", help="Such as 3.90, a1 or alpha.")],
    file: Annotated[Path | None, option("FILE.py", "Look in a proof file.")] = None,
    as_json: Json = False,
) -> None:
    """One result: statement, hypotheses, steps and citations."""
    from sgaproof.report import Report, sources
    from sgaproof.report.cards import Card

    if sources.is_file(label):
        raise InputError(f"give one of the file's labels: sgaproof show LABEL --file {label}")
    records = sources.gather([file or label])
    found = labelled(records, [label], file) if file else records
    record, report = found[0], Report(found[:1])
    card = record.result and Card(record, record.result, records)
    if as_json:
        write_json((card or record).to_dict())
    else:
        write_screen(card.screen if card else report._screen)
    raise typer.Exit(report.exit_status)


def errata(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME or LABEL", help=_NAMES)] = None,
    as_json: Json = False,
    as_latex: Annotated[bool, typer.Option("--latex", help="Write a LaTeX document.")] = False,
    output: Output = None,
    force: Force = False,
) -> None:
    """The lectures' faults, with counterexamples and corrections."""
    check_text_output(output, ".tex", force)
    if as_json and (as_latex or output):
        raise InputError("--json goes with neither --latex nor --output, which write LaTeX")
    with working("deriving"):
        from sgaproof.report import errata, latex

        faults = errata.faults(names or [])
    status = exit_status(fault.status for fault in faults)
    if as_json:
        for fault in faults:
            write_json(fault.to_dict())
    elif not (as_latex or output):
        write_screen(lambda width: errata.screen(faults, width))
    elif status == HOLDS:
        deliver(latex.errata_document(faults), output, force)
    else:
        complain("nothing was exported, since an erratum is not confirmed: run `sgaproof errata`")
    raise typer.Exit(status)


def latex(
    targets: Targets = None,
    output: Output = None,
    fragment: Annotated[bool, typer.Option("--fragment", help=_FRAGMENT)] = False,
    theorem: Annotated[bool, typer.Option("--theorem", help=_THEOREM)] = False,
    file: Annotated[Path | None, option("FILE.py", "Take the labels from a proof file.")] = None,
    force: Force = False,
) -> None:
    """Export results and their proofs as LaTeX."""
    named, targets = targets or [], [str(file)] if file else targets or []
    check_text_output(output, ".tex", force, targets)
    if theorem and fragment:
        raise InputError("--theorem does not go with --fragment; a theorem is a fragment already")
    with working("deriving"):
        from sgaproof.report import Report, check, latex, theorems

        report = check(*[file] if file else targets, symbolic=True)
    if file and named:
        report = Report(labelled(report, named, file))
    elif theorem:
        claims = theorems.claims(report)
        report = Report(r for r in report if r in claims or r.failure or (named and not r.file))
    if failures := dict.fromkeys(str(record.failure) for record in report if record.failure):
        complain("\n".join([*failures, "nothing was exported"]))
        raise typer.Exit(report.exit_status)
    if theorem:
        text = theorems.theorems(report)
    elif fragment:
        text = (latex.macros if any(record.file for record in report) else latex.fragment)(report)
    else:
        text = latex.document(report, whole=not targets)
    deliver(text, output, force)
    if report.exit_status != HOLDS:
        complain(f"not proved, and marked so: {', '.join(r.label for r in report if not r.holds)}")
    raise typer.Exit(report.exit_status)


def labelled(records: Sequence["Record"], labels: Sequence[str], file: Path) -> list["Record"]:
    """Some results of a file. If it stops early, its failure stands for those it did not reach."""
    found = []
    for label in labels:
        matches = [record for record in records if record.label == label or record.result is None]
        if not matches:
            raise InputError(f"{file} has no {label!r}, but {', '.join(r.label for r in records)}")
        found.append(matches[0])
    return list(dict.fromkeys(found))


def deliver(text: str, output: Path | None, force: bool) -> None:
    if output:
        write_output(output, text, force)
    else:
        write(marked(text.encode()).decode())


def check_text_output(
    output: Path | None, usual: str, force: bool = False, targets: list[str] | None = None
) -> None:
    """`--save proof.py`, with the output's name left out, must not replace the proof."""
    if output and output.suffix.lower() == ".py":
        raise InputError(f"will not write over Python source: {output}; name a {usual} file")
    if output and output.suffix.lower() == ".pdf":
        raise InputError(f"this writes text, and no PDF: name a {usual} file, not {output}")
    proofs = [target for target in targets or [] if target.lower().endswith(".py")]
    check_outputs(output, inputs=proofs, force=force)
