"""`sgaproof check main.tex`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from sgaproof.cli.output import complain, counting, write_json, write_screen
from sgaproof.errors import InputError

_ONLY = "Of a paper, keep the steps of these included files, or of FILE:LINE-LINE."
_SETTING = "Add to a paper's setting what the reader missed."
_ANNOTATE = "Write a copy of the paper with a mark beside each step."
Only = Annotated[list[str] | None, typer.Option(metavar="FILE ...", help=_ONLY)]
Setting = Annotated[Path | None, typer.Option(metavar="F.py", help=_SETTING)]
Annotate = Annotated[Path | None, typer.Option(metavar="F.tex", help=_ANNOTATE)]


def check(
    targets: Sequence[str],
    only: Sequence[str],
    setting: Path | None,
    annotate: Path | None,
    as_json: bool,
    everything: bool,
    force: bool,
) -> NoReturn:
    from sgaproof.search import worker

    main, *others = targets  # after `--only a.tex b.tex`, the second file comes as a target
    if others and not only:
        raise InputError("name one main file; to check some files that it includes, use --only")
    if worker.cores() > 1:
        worker.warm_up("sgaproof.papers.judging.searches")
    with counting(None, "steps") as progress:
        from sgaproof.papers.checking import check_paper

        report = check_paper(main, [*only, *others], setting, annotate, force, progress)
    if as_json:
        for step in report.to_dicts():
            write_json(step)
        for place, remark in (*report.gaps, *report.notes):
            complain(f"{place}: {remark}")
    else:
        write_screen(lambda width: report._screen(width, everything))
    raise typer.Exit(report.exit_status)
