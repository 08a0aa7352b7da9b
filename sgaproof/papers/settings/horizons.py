"""A setting goes on for ever. What a paper assumes up to a horizon is not known beyond it."""

from __future__ import annotations

from collections.abc import Iterator

from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.papers.settings.clock import tidy
from sgaproof.papers.settings.said import Said

NEAR = 3  # steps on either side of a horizon


def beyond(given: Said, claim: Said, k: Term) -> Term | None:
    """The first index past the range of a bound, if a claim takes what it bounds from there on."""
    if given.term.op == "eq" or not given.until:
        return None
    last, bounded = _last(given.until[0]), list(_timed(given.term, k))

    def at(leads: range) -> set[Term]:
        return {tidy(substitute(t, {k: last + n})) for t in bounded for n in leads}

    latest = substitute(claim.term, {k: _last(claim.until[0])}) if claim.until else claim.term
    outside = at(range(1, NEAR)) - at(range(-NEAR, 1))
    return None if outside.isdisjoint(_parts(latest)) else tidy(last + 1)


def _last(end: Term) -> Term:
    return end.args[1] - 1 if end.op == "lt" else end.args[1]


def _timed(term: Term, k: Term) -> Iterator[Term]:
    """The outermost values that depend on the index, such as `grad(f)(x(k))`."""
    if term.op == "call" and k in term.variables and not term.loose:
        yield term
    else:
        for part in term.args:
            yield from _timed(part, k)


def _parts(term: Term) -> Iterator[Term]:
    """Those of a term, and of the last term of each sum in it."""
    for part in subterms(tidy(term)):
        yield part
        if part.op == "sum" and not part.loose:
            yield from _parts(part.args[0](part.args[2] - 1))
