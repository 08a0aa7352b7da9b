"""A statement, taken apart into comparisons that can be evaluated under hypotheses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sgaproof.kernel.signature import COMPARISONS, FIELD, INT, Sort
from sgaproof.kernel.terms import Term, open_binder, subterms, variable
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.frames import LIMITS

TESTED = COMPARISONS | {"spectrum", "block_eq", "block_le", "or", "not", "implies"}
ENDLESS = LIMITS | {"forall", "exists"}
EACH = "_each"


class Clause(NamedTuple):
    given: tuple[Term, ...]
    goal: Term


def stand_in(sort: Sort, depth: int, stem: str) -> Term:
    """The variable that takes the place of a bound one."""
    kind = sort if isinstance(sort, str) else "function"
    return variable(f"{stem}_{kind}_{depth + 1}", sort)


def taken_apart(formula: Term, stem: str, depth: int = 0) -> Iterator[Clause]:
    """Clauses that together say what the formula says of constants. "For all" leaves a variable."""
    match formula.op, formula.args:
        case "and", parts:
            for part in parts:
                yield from taken_apart(part, stem, depth)
        case "always", [inner]:
            yield from taken_apart(inner, stem, depth)
        case "forall", _ if formula.data[0] != FIELD:
            body = open_binder(formula, stand_in(formula.data[0], depth, stem))
            yield from taken_apart(body, stem, depth + 1)
        case "implies", [condition, conclusion] if not condition.random:
            for given, goal in taken_apart(conclusion, stem, depth):
                yield Clause((*conjuncts([condition]), *given), goal)
        case _:
            yield Clause((), formula)


def clauses(statement: Term, hypotheses: Sequence[Term]) -> list[Clause]:
    """The parts of a statement that finitely many numbers can put to the test."""
    return [
        Clause((*hypotheses, *given), goal)
        for given, goal in taken_apart(statement, "any")
        if goal.op in TESTED and not any(part.op in ENDLESS for part in subterms(goal))
    ]


def is_bound(var: Term) -> bool:
    """Whether a variable stands for one that a hypothesis binds."""
    return var.name.startswith(f"{EACH}_")


def is_running_index(var: Term) -> bool:
    return var.sort == INT and is_bound(var)
