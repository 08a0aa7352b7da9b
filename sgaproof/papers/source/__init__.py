"""From LaTeX files to sentences and formulas. The source is data: nothing in it is run."""

from pathlib import Path

from sgaproof.errors import LimitError
from sgaproof.papers.document import Document
from sgaproof.papers.source.expansion import Expander
from sgaproof.papers.source.text import Reader


def read_document(main: Path) -> Document:
    """The paper whose main file is `main`, with the files that it includes."""
    document = Document(Path(main), [], [], {}, [])
    expander, reader = Expander(document), Reader(document)
    try:
        reader.read(expander.run())
    except RecursionError:
        place = next((each.stack[-1].place for each in (expander, reader) if each.stack), main)
        raise LimitError(f"{place}: braces or macros are nested too deeply") from None
    return document
