"""The commands on the lectures' results and on proof files."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sgaproof.cli.output import Json, complain, working, write, write_json, write_screen
from sgaproof.errors import InputError
from sgaproof.files import write_atomically
from sgaproof.statuses import HOLDS, exit_status

if TYPE_CHECKING:
    from sgaproof.report import Report

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="LABEL or FILE.py",
        help="Labels, such as 3.90 or a1, or proof files. By default, both lectures.",
    ),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="F.tex", help="Write the LaTeX to a file.")
]


def check(
    targets: Targets = None,
    symbolic: Annotated[bool, typer.Option("--symbolic", help="Skip the simulations.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="List every label.")] = False,
    as_json: Json = False,
    save: Annotated[
        Path | None, typer.Option(metavar="F.json", help="Save the proofs, for recheck.")
    ] = None,
) -> None:
    """Derive and check results, then confirm them on the recursions."""
    spare_source(save, ".json")
    with working("deriving"):
        from sgaproof.report import check, saving

        report = check(*targets or [], symbolic=symbolic)
    report.abridged &= not everything
    if as_json:
        for record in report:
            write_json(record.to_dict())
        for problem in report.problems:
            complain(problem)
    else:
        write_screen(report.screen)
    if save and any(record.failure for record in report):
        complain(f"{save} was not written, since a proof failed")
    elif save:
        write_atomically(save, saving.to_json(report))
    raise typer.Exit(report.exit_status)


def show(
    label: Annotated[str, typer.Argument(metavar="LABEL", help="Such as 3.90, a1 or alpha.")],
    file: Annotated[
        Path | None, typer.Option(metavar="FILE.py", help="Look in a proof file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """One result: statement, hypotheses, steps and citations."""
    from sgaproof.report import Report, sources
    from sgaproof.report.cards import Card

    if sources.is_file(label):
        raise InputError(f"give one of the file's labels: sgaproof show LABEL --file {label}")
    records = sources.gather([file or label])
    # If a file stops early, its failure stands for the labels that it did not reach.
    found = [r for r in records if not file or r.label == label or r.result is None]
    if not found:
        raise InputError(f"{file} has no {label!r}, but {', '.join(r.label for r in records)}")
    record, report = found[0], Report(found[:1])
    card = record.result and Card(record, record.result, records)
    if as_json:
        write_json((card or record).to_dict())
    else:
        write_screen((card or report).screen)
    raise typer.Exit(report.exit_status)


def errata(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME or LABEL", help="Such as E3 or 3.97. By default, all."),
    ] = None,
    as_json: Json = False,
    as_latex: Annotated[bool, typer.Option("--latex", help="Write a LaTeX document.")] = False,
    output: Output = None,
) -> None:
    """The lectures' faults, with counterexamples and corrections."""
    spare_source(output, ".tex")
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
        deliver(latex.errata_document(faults), output)
    else:
        complain("nothing was exported, since an erratum is not confirmed: run `sgaproof errata`")
    raise typer.Exit(status)


def latex(
    targets: Targets = None,
    output: Output = None,
    fragment: Annotated[
        bool,
        typer.Option("--fragment", help="A piece to \\input; for a proof file, its macros."),
    ] = False,
) -> None:
    """Export results and their proofs as LaTeX."""
    spare_source(output, ".tex")
    with working("deriving"):
        from sgaproof.report import check, latex

        report = check(*targets or [], symbolic=True)
    _stop_at_failures(report)
    if fragment:
        text = (latex.macros if any(record.file for record in report) else latex.fragment)(report)
    else:
        text = latex.document(report, whole=not targets)
    deliver(text, output)
    if report.exit_status != HOLDS:
        complain(f"not proved, and marked so: {', '.join(r.label for r in report if not r.holds)}")
    raise typer.Exit(report.exit_status)


def deliver(text: str, output: Path | None) -> None:
    if output:
        write_atomically(output, text)
    else:
        write(text)


def _stop_at_failures(report: Report) -> None:
    if failures := dict.fromkeys(str(record.failure) for record in report if record.failure):
        complain("\n".join([*failures, "nothing was exported"]))
        raise typer.Exit(report.exit_status)


def spare_source(output: Path | None, usual: str) -> None:
    """`--save proof.py`, with the output's name left out, must not replace the proof."""
    if output and output.suffix.lower() == ".py":
        raise InputError(f"will not write over Python source: {output}; name a {usual} file")
    if output and output.suffix.lower() == ".pdf":
        raise InputError(f"this writes text, and no PDF: name a {usual} file, not {output}")
