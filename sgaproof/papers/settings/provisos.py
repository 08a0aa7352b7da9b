"""Where a step is read in the usual way, although the paper's words speak for another."""

import re
from collections.abc import Iterator

from sgaproof.kernel.terms import Term, subterms
from sgaproof.papers.settings.caveats import RANDOM
from sgaproof.papers.settings.passage import Passage, is_written
from sgaproof.papers.settings.said import latex_in
from sgaproof.papers.statements import Statement


def provisos(passage: Passage, statement: Statement, goal: Term) -> Iterator[str]:
    """What must hold for the goal to be the step that its author means."""
    caveats = passage.caveats(statement.givens)
    if any(part.op == "expect" for part in subterms(goal)):
        tied = [name.removeprefix(RANDOM) for name in caveats if name.startswith(RANDOM)]
        for symbol in passage.V.symbols.values():
            is_tied = any(is_written(symbol.latex, name, alone=True) for name in tied)
            is_in_hindsight = "adaptive losses" in caveats and symbol.name.endswith("_star")
            if (is_tied or is_in_hindsight) and not symbol.random and symbol.term in goal.variables:
                yield f"{symbol.name} is not random"
    text = " ".join(latex_in(statement))
    has_both = re.search(r"\^\{?(\\top|T)", text) and re.search(r"\\(\||lVert|langle)", text)
    if has_both and passage.anywhere("own inner product"):
        yield "the inner product is the Euclidean one"
