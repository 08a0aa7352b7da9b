"""The whole way from a paper's source to its verdicts."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from sgaproof.errors import InputError
from sgaproof.files import File, check_outputs
from sgaproof.papers.document import Document
from sgaproof.papers.judging import judge
from sgaproof.papers.prose import outline
from sgaproof.papers.report import PaperReport
from sgaproof.papers.setting_file import SettingFile
from sgaproof.papers.source import read_document
from sgaproof.search import budget


@budget.collecting_seldom()
def check_paper(
    main: File,
    only: Sequence[File] = (),
    setting: File | None = None,
    annotate: File | None = None,
    force: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> PaperReport:
    document = read_document(Path(main))
    kept = [_included(document, name) for name in only]
    if annotate is not None:
        if Path(annotate).suffix.lower() != ".tex":
            raise InputError(f"the annotated copy is LaTeX: name a .tex file, not {annotate}")
        sources = [document.main.parent / file for file in document.files]
        check_outputs(annotate, inputs=[*sources, setting], force=force)
    extend = None if setting is None else SettingFile.read(Path(setting))
    steps, theorems = judge(outline(document), kept, extend, progress)
    gaps = [(place, gap) for place, gap in document.gaps if not kept or place.file in kept]
    if not (steps or theorems):
        where = " or ".join(kept) or main
        causes = "".join(f"\n{place}: {gap}" for place, gap in gaps)
        raise InputError(f"there is no displayed relation and no theorem in {where}{causes}")
    if annotate is not None:
        from sgaproof.papers import annotation

        annotation.annotate(document, steps, theorems, Path(annotate), force)
    return PaperReport(document, steps, theorems, gaps)


def _included(document: Document, name: File) -> str:
    """A file of the paper, or some lines of it, as from the main file's folder or from here."""
    folder = document.main.parent
    name, lines, *_ = *re.split(r"(:\d+(?:-\d+)?)$", os.fspath(name)), ""
    for spelling in (name, f"{name}.tex", os.path.relpath(name or ".", folder)):
        if (file := Path(os.path.normpath(spelling)).as_posix()) in document.files:
            return file + lines
    raise InputError(f"{name} is not among the files of the paper: {', '.join(document.files)}")
