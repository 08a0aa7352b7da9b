"""Lift any declaration to a family, with one symbol for each member or each stage of a loop."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, Sort
from sgaproof.kernel.syntax import sequence
from sgaproof.kernel.terms import Term, fresh, substitute, variable
from sgaproof.proof.engine.members import family_of, free_members
from sgaproof.proof.state import State

AnyState = TypeVar("AnyState", bound=State)
Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")
OVER = inspect.Parameter("over", inspect.Parameter.KEYWORD_ONLY, default="", annotation="Over")
WORDS = "With `over`, an index from `members` or `loop`, or two, it declares a family.\n\n"


def over_members(
    method: Callable[Concatenate[AnyState, Arguments], Made],
) -> Callable[Concatenate[AnyState, Arguments], Made]:
    """Give a declaration the argument `over`, with which it declares a family.

    The declaration itself runs as ever, on the arbitrary member, and `assume` does the rest.
    """
    signature = inspect.signature(method)
    has_its_own = "over" in signature.parameters

    @wraps(method)
    def declare(S: AnyState, /, *args: Any, **named: Any) -> Any:
        over = named.get("over", "")
        indices = _indices(S, over)
        if not indices and over != "" and not has_its_own:
            raise InputError(f"`over` is an index from `members` or `loop`; got {over}")
        if indices or not has_its_own:
            named.pop("over", None)
        if not indices:
            return method(S, *args, **named)
        with _running_over(S, indices):
            given: Any = [_as_member(S, value) for value in args]
            values: Any = {key: _as_member(S, value) for key, value in named.items()}
            made = method(S, *given, **values)
        return family_of(cast("Term", made))

    if not has_its_own:
        parameters = [*signature.parameters.values(), OVER]
        vars(declare)["__signature__"] = signature.replace(parameters=parameters)
        words, example, rest = (inspect.getdoc(method) or "").partition(">>>")
        declare.__doc__ = words + WORDS + example + rest
    return declare


def _indices(S: State, over: object) -> list[Term]:
    """The running indices that an argument names; none, unless it names nothing else."""
    given = over.replace(",", " ").split() if isinstance(over, str) else over
    given = given if isinstance(given, list | tuple) else [given]
    found = [S._names.get(x) if isinstance(x, str) else x for x in given]
    running = [x for x in found if isinstance(x, Term) and x in S._scope.running]
    return running if len(running) == len(found) else []


@contextmanager
def _running_over(S: State, indices: Sequence[Term]) -> Iterator[None]:
    """In here new symbols are families, and within a loop the past is that of the stage."""
    loops = [t for t in indices if t in S._scope.loops]
    members = [i for i in indices if i not in loops]
    if len(loops) > 1 or len(indices) > 2 or len({*indices}) < len(indices):
        raise InputError("a family runs over one index or two, of which at most one is a loop's")
    outer = S._loop, S._over, S._pairs_with, S.past
    S._loop, (S._over, S._pairs_with, *_) = next(iter(loops), None), (*members, None, None)
    S.past = S.past if S._loop is None else S._scope.loops[S._loop].field
    count = len(S._scope.domains)
    try:
        yield
        old, new = S._scope.domains[:count], S._scope.domains[count:]
        S._scope.domains = (*old, *(partial(_domain_of_a_member, indices, each) for each in new))
    finally:
        S._loop, S._over, S._pairs_with, S.past = outer


def _domain_of_a_member(
    indices: Sequence[Term], domain: Callable[[Term], Term | None], call: Term
) -> Term | None:
    """Where a call of any member is defined, from the `domain` of the arbitrary one."""
    values = dict[Term, Term]()

    def general(term: Term) -> Term:
        if term.op != "call":
            is_derivative = term.op in ("grad", "hessian")
            return term.with_args([general(term.args[0])]) if is_derivative else term
        head, x = general(term.args[0]), term.args[1]
        is_index = len(values) < len(indices) and x.sort == INT
        values[hole := indices[len(values)] if is_index else fresh(x.sort, x.random)] = x
        return head(hole)

    found = domain(general(call))
    return None if found is None else substitute(found, values, pathwise=True)


def _as_member(S: State, value: object) -> object:
    """A family that is given to the declaration of another stands for the same member."""
    if not isinstance(value, Term) or value not in S._families or S._over is None:
        return value
    own = free_members(S._scope.members, S._families[value])
    return substitute(S._families[value], {own[0]: S._over} if len(own) == 1 else {})


def new_family(S: State, name: str, sort: Sort, random: bool) -> tuple[Term, Term]:
    """A symbol for the family under way, and its arbitrary member. Time comes first."""
    indices = [i for i in (S._loop, S._over, S._pairs_with) if i is not None]
    in_time = isinstance(sort, tuple) and sort[0] == INT
    for _ in indices:
        sort = (INT, sort)
    family = variable(name, sort, random)
    return family, sequence(lambda k: family(k, *indices)) if in_time else family(*indices)
