"""Which formulas bear on each other, so that a step can set the others aside."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
    near = linked(formulas, seeds, objects)
    foreign = groups_of([formula for formula in formulas if formula not in near], objects)
    core = _symbols_in([*seeds, *filter(objects, near)])
    on_numbers = [formula for formula in formulas if formula in near and symbols(formula) - core]
    side = groups_of(on_numbers, lambda formula: symbols(formula) - core)
    groups = [*foreign, *(group for group in side if len(_symbols_in(group) & core) <= 1)]
    return groups if len(_symbols_in(set().union(*groups)) - core) > FEW else []


def groups_of(formulas: Sequence[Term], by: Symbols = symbols) -> Iterator[set[Term]]:
    """Formulas, each with some symbol, in groups that have no symbol in common."""
    while formulas:
        yield (group := linked(formulas, formulas[:1], by))
        formulas = [formula for formula in formulas if formula not in group]


def _symbols_in(formulas: Iterable[Term]) -> frozenset[Term]:
    return frozenset().union(*map(symbols, formulas))
