"""Where a step is read in the usual way, although the paper's words speak for another."""

import re
from collections.abc import Iterator

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import TRIVIAL
from sgaproof.kernel.terms import Term, subterms
from sgaproof.papers.settings.cast import Cast
from sgaproof.papers.settings.caveats import RANDOM, SEARCHED
from sgaproof.papers.settings.clock import ahead, values_in
from sgaproof.papers.settings.epochs import NOTE
from sgaproof.papers.settings.independence import shared_calls
from sgaproof.papers.settings.passage import Passage, is_written
from sgaproof.papers.settings.said import Said, latex_in

LINEAR = ("implies", "and", "eq", "le", "lt", "add", "neg", "sum", "lambda")


def provisos(passage: Passage, cast: Cast, claim: Said, goal: Term) -> Iterator[str]:
    """What must hold for the goal to be the step that its author means."""
    statement = claim.statement
    yield from _of_one_call(cast, claim.term)
    if NOTE in claim.notes and _needs_a_given_start(goal):
        yield "the means are given the start of the epoch"
    caveats = passage.caveats(statement.givens)
    if any(part.op == "expect" for part in subterms(goal)):
        tied = [name.removeprefix(RANDOM) for name in caveats if name.startswith(RANDOM)]
        for symbol in passage.V.symbols.values():
            is_tied = any(is_written(symbol.latex, name, alone=True) for name in tied)
            is_in_hindsight = "adaptive losses" in caveats and symbol.name.endswith("_star")
            if (is_tied or is_in_hindsight) and not symbol.random and symbol.term in goal.variables:
                yield f"{symbol.name} is not random"
        for name in (name for name in caveats if name.startswith(SEARCHED)):
            for symbol in passage.V.names(name.removeprefix(SEARCHED)):
                if symbol.term in cast.timed and symbol.name in map(str, goal.variables):
                    yield f"{symbol.name} does not depend on the draw of its step"
    text = " ".join(latex_in(statement))
    has_both = re.search(r"\^\{?(\\top|T)", text) and re.search(r"\\(\||lVert|langle)", text)
    if has_both and passage.anywhere("own inner product"):
        yield "the inner product is the Euclidean one"


def _of_one_call(cast: Cast, claim: Term) -> Iterator[str]:
    """Only where two calls meet in one vector, or in a product, does their joint law matter."""
    for owners in shared_calls(cast):
        for part in (t for t in subterms(claim) if any(x.sort == VECTOR for x in t.args)):
            times = values_in(owners, part)
            met = {x for x, at in times if x not in cast.updates or ahead(at, cast.k) != 0}
            if len(met) > 1:
                yield f"{' and '.join(sorted(map(str, met)))} share one call of the compressor"


def _needs_a_given_start(goal: Term) -> bool:
    """Whether a claim may fail of means over all epochs, though it holds given the start.

    One that is linear in its means carries over, and one with a bare iterate is no claim on those.
    """

    def is_linear(term: Term) -> bool:
        if term.op == "expect":
            return not _has_a_plain_mean(term.args[0])
        parts = [part for part in term.args if _has_a_plain_mean(part)]
        is_a_multiple = term.op in ("mul", "dot") or (term.op == "div" and parts == [term.args[0]])
        is_open = term.op in LINEAR or (is_a_multiple and len(parts) == 1)
        return not parts or (is_open and all(map(is_linear, parts)))

    return not goal.random and not is_linear(goal)


def _has_a_plain_mean(term: Term) -> bool:
    return any(t.op == "expect" and t.args[1] is TRIVIAL for t in subterms(term))
