"""The conditions under which a term is defined.

A formula is read from left to right, so a guard protects what follows it: `if(d > 0, 1/d, 1)`,
`d != 0 implies 1/d < 1` and `d == 0 or 1/d < 1` are defined for every d. A part of an `and` or an
`or` that is always defined also guards what stands before it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from sgaproof.kernel.facts import obligations
from sgaproof.kernel.normal import normal
from sgaproof.kernel.signature import BLOCK, INT, OF_THE_LAW
from sgaproof.kernel.syntax import all_of, finite, implies
from sgaproof.kernel.terms import Term, bind, fresh, open_binder
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.operations import OPERATIONS, PARTIAL, operands

LATE = 10**6  # a limit ignores the first terms of its sequence, so these need not be defined
Domains = tuple[Callable[[Term], Term | None], ...]


class Need(NamedTuple):
    """What makes one `part` of a term defined: `bare` at the part, `condition` with its guards."""

    part: Term
    bare: Term
    condition: Term
    pathwise: bool = True  # else it lies in a mean, which looks at the unguarded outcomes too

    @property
    def is_mean(self) -> bool:
        return self.part.op == "expect"


@lru_cache(maxsize=1 << 16)
def needs(term: Term, asserted: bool = False, domains: Domains = ()) -> tuple[Need, ...]:
    """What each partial operation, sum and mean in a term needs to be defined, innermost first.

    In a formula that is `asserted`, each conjunct is true, and so is not needed as a guard.
    Each of the `domains` gives what a call of a declared function needs, or None.
    """
    declared = (domain(term) for domain in domains if term.op == "call")
    own = (Need(term, c, c) for c in [*_own(term), *declared] if c is not None)
    found = [*_of_arguments(term, asserted, partial(needs, domains=domains)), *own]
    if term.op == "expect" or term.op in OF_THE_LAW:
        found = [need._replace(pathwise=False) for need in found]
    return tuple({need.condition: need for need in found}.values())


def definedness(*claims: Term) -> list[Term]:
    """The kernel's `obligations` of some asserted formulas, each under its guards."""
    guarded = defaultdict(list)
    for need in (need for claim in claims for need in needs(claim, True)):
        guarded[need.bare].append(need.condition)
    found = (guarded.get(bare, [bare]) for bare in obligations(*claims))
    return list(dict.fromkeys(chain.from_iterable(found)))


def presupposed(hypothesis: Term) -> list[Term]:
    """Whoever supposes something of a mean supposes that it exists."""
    return [need.condition for need in needs(hypothesis, True) if need.is_mean]


def as_guard(condition: Term) -> Term:
    """What may be taken for granted after the condition of an implication."""
    return all_of([*presupposed(condition), *conjuncts([condition])])


def _own(term: Term) -> list[Term]:
    match term.op, term.args:
        case "div", [_, below] if not below.variables and normal(below).constant():
            return []
        case op, arguments if op in PARTIAL and (domain := OPERATIONS[op].domain):
            return [domain(*operands(term, list(arguments)))]
        case "sum", [_, start, stop]:
            return [start <= stop]
        case "expect", [x, field] if x.random and x.sort != BLOCK:
            return [finite(x, field)]
    return []


def _of_arguments(
    term: Term, asserted: bool, needs: Callable[..., tuple[Need, ...]]
) -> Iterator[Need]:
    match term.op, term.args:
        case "if", [condition, a, b]:
            yield from needs(condition)
            yield from _guarded(needs(a), condition)
            yield from _guarded(needs(b), ~condition)
        case "implies", [condition, conclusion]:
            yield from (need for need in needs(condition) if not need.is_mean)
            yield from _guarded(needs(conclusion, asserted), as_guard(condition))
        case "and" | "always", parts if asserted:
            yield from (need for part in parts for need in needs(part, asserted))
        case "and" | "or", parts:
            for position, part in enumerate(parts):
                others = (*parts[:position], *(p for p in parts[position + 1 :] if not needs(p)))
                passed = (p if term.op == "and" else ~p for p in others)
                yield from _guarded(needs(part), *passed)
        case "forall" | "lambda", _:
            var = fresh(*term.data)
            yield from _for_all(var, needs(open_binder(term, var), asserted))
        case "exists", _:
            # Whatever depends on the witness is checked by the step that gives the witness.
            var = fresh(*term.data)
            inner = needs(open_binder(term, var))
            yield from _for_all(var, (n for n in inner if n.bare.variables <= term.variables))
        case "sum", [terms, start, stop]:
            yield from (*needs(start), *needs(stop))
            j = fresh(INT)
            yield from _for_all(j, _guarded(needs(terms(j)), start <= j, j + 1 <= stop))
        case "limsup_le" | "tends_to" | "converges" | "summable", [terms, *limit]:
            j, first = fresh(INT), 0 if term.op == "summable" else LATE
            for need in needs(terms(j)):
                timed = j in need.condition.variables
                yield from _for_all(j, _guarded([need], j >= first)) if timed else [need]
            yield from (need for part in limit for need in needs(part))
        case _, arguments:
            yield from (need for argument in arguments for need in needs(argument))


def _guarded(found: Iterable[Need], *guards: Term) -> Iterator[Need]:
    parts = list(conjuncts(guards))
    sure = [part for part in parts if not part.random]
    for need in found:
        chancy = [part for part in parts if part.random and need.pathwise]
        yield need._replace(condition=implies(*sure, implies(*chancy, need.condition)))


def _for_all(var: Term, found: Iterable[Need]) -> Iterator[Need]:
    for need in found:
        bound = var in need.condition.variables
        yield need._replace(condition=bind("forall", var, need.condition)) if bound else need
