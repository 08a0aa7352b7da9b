"""Which formulas bear on each other, so that a step can set the others aside."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from sgaproof.kernel.signature import FIELD, INT, SCALARS
from sgaproof.kernel.terms import Term

Symbols = Callable[[Term], frozenset[Term]]


@lru_cache(maxsize=1 << 16)
def symbols(term: Term) -> frozenset[Term]:
    """The variables of a term, less those in indices and sigma-fields, which sequences share."""
    if term.sort == FIELD:
        return frozenset()
    if term.op == "call" and term.args[1].sort == INT:
        return symbols(term.args[0])
    return frozenset([term] if term.op == "var" else []).union(*map(symbols, term.args))


@lru_cache(maxsize=1 << 16)
def objects(term: Term) -> frozenset[Term]:
    """The symbols of a term that are not mere numbers: vectors, functions and sequences."""
    return frozenset(x for x in symbols(term) if x.sort not in SCALARS)


def linked(formulas: Sequence[Term], seeds: Iterable[Term], by: Symbols = symbols) -> set[Term]:
    """The formulas that shared symbols tie to the seeds, directly or not, and those with none."""
    users: dict[Term, list[Term]] = {}
    for formula in formulas:
        for symbol in by(formula):
            users.setdefault(symbol, []).append(formula)
    found, waiting = {formula for formula in formulas if not by(formula)}, list(seeds)
    while waiting:
        for symbol in by(waiting.pop()):
            new = [formula for formula in users.pop(symbol, ()) if formula not in found]
            found.update(new)
            waiting += new
    return found
