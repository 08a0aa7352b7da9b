"""Which formulas bear on each other, so that a step can set the others aside."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from sgaproof.kernel.signature import FIELD, INT, SCALARS
from sgaproof.kernel.terms import Term

Symbols = Callable[[Term], frozenset[Term]]
FEW = 5  # so many symbols beside those of a goal do not slow a search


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


def outlying(formulas: Sequence[Term], seeds: Sequence[Term]) -> list[set[Term]]:
    """Groups of formulas that only a parameter ties to the seeds, if they would swamp a search.

    Such a group, as norm(a - b) <= L, is about symbols of its own, and seldom matters.
    """
    on_objects = [formula for formula in formulas if objects(formula)]
    core = frozenset().union(*map(symbols, [*seeds, *linked(on_objects, seeds, objects)]))
    rest, groups = [formula for formula in formulas if not symbols(formula) <= core], []
    if len(frozenset().union(*map(symbols, rest)) - core) <= FEW:
        return []
    while rest:
        group = linked(rest, rest[:1], lambda formula: symbols(formula) - core)
        rest = [formula for formula in rest if formula not in group]
        ties = frozenset().union(*map(symbols, group)) & core
        if len(ties) <= 1 or any(map(objects, group)):
            groups.append(group)
    own = frozenset().union(*(symbols(formula) for group in groups for formula in group)) - core
    return groups if len(own) > FEW else []
