"""Declare the random sequences of an algorithm. Each declaration only adds hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import INT, VECTOR, Sort
from sgaproof.kernel.syntax import (
    TRIVIAL,
    eq,
    finite,
    known,
    norm,
)
from sgaproof.kernel.terms import Term, bind
from sgaproof.proof.engine.filtration import FILTRATION, GROWS
from sgaproof.proof.engine.logic import at, tidy_indices

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text
    from sgaproof.proof.result import Result


def _timed(S: Context, name: str, sort: Sort) -> Term:
    if GROWS not in S._scope.declared:
        S._scope.declare(GROWS)
    return S.symbol(name, (INT, sort), random=True)


def drawn_symbol(S: Context, name: str, sort: Sort) -> Term:
    """A new sequence of which a value is drawn at each index."""
    S._drawn.add(symbol := _timed(S, name, sort))
    return symbol


def process(S: Context, name: str, sort: Sort = VECTOR, start: int | None = None) -> Term:
    """A state of the algorithm, x(k): a sequence whose present value is known from the past.

    Its first value is not random or, with `start`, has a finite moment of that order.
    """
    x = _timed(S, name, sort)
    S._states.setdefault(x, False)
    S.assume(known(x(S.now), S.past))
    first = at(x(S.now), S.index, 0)
    S.assume(known(first, TRIVIAL) if start is None else finite(norm(first) ** start))
    return x


def noise(
    S: Context,
    name: str,
    mean: Text | None = 0,
    moments: Mapping[int, Text] = {},
    sort: Sort = VECTOR,
    variance: Text | None = None,
) -> Term:
    """A sequence s(k), drawn at each index, with a mean given the past.

    `moments={4: bound}` bounds E|s(k)|^4 given the past, and `variance` bounds E|s(k) - mean|^2.
    """
    if variance is not None and mean is None:
        raise InputError(f"a variance of {name} needs its mean")
    if variance is not None and mean == 0:
        moments, variance = {2: variance, **moments}, None
    s = drawn_symbol(S, name, sort)
    drawn = s(S.index)
    S.assume(known(drawn, FILTRATION(S.now + 1)))
    if not moments:
        S.assume(finite(drawn, S.past))
    for order, bound in moments.items():
        moment(S, s, order, bound)
    if mean is not None:
        S.assume(eq(S.E(drawn), S[mean]))
    if variance is not None and mean is not None:
        S.assume(finite(norm(drawn) ** 2, S.past))
        S.assume(S.E(norm(drawn - eq(drawn, S[mean]).args[1]) ** 2) <= S[variance])
    return s


def moment(S: Context, s: Term, order: int, bound: Text | None = None) -> Result:
    """The hypothesis that bounds a moment of a noise, given the past; `bound` declares it."""
    size = norm(s(S.index)) ** order
    if bound is not None:
        S.assume(finite(size, S.past))
        S._moment_bounds[s, order] = S.assume(S.E(size) <= S[bound])
    if (s, order) not in S._moment_bounds:
        raise InputError(f"no bound is assumed on {S.E(size)}")
    return S._moment_bounds[s, order]


def let(S: Context, name: str, value: str | Callable[[Term], Text], label: str = "") -> Result:
    """A new sequence, defined at every integer. Steps see it as a symbol, not as its value.

    The result is the defining equation for all indices; call it at an index to unfold the symbol.
    """
    # Text inside the function may name the index, so that is what the function is given.
    present = value if isinstance(value, str) else value(S.index)
    meaning = bind("lambda", S.index, S[present])
    x = S.symbol(name, meaning.sort, meaning.random)
    equation = bind("forall", S.index, eq(x(S.index), tidy_indices(meaning(S.index))))
    result = S._record(S._scope.declare(equation, automatic=False), "defined", label, "assumption")
    result.kind = "definition"
    S._definitions[x] = meaning, result
    if meaning.random:
        now = rules.specialize(result.proof, S.now)
        if fact := S._scope.attempt(tidy_indices(known(x(S.now), S.past)), [now]):
            S._scope.keep(S._at_every_index(fact))
    return result


def definition(S: Context, x: Term) -> Result:
    """The defining equation of a sequence that `let` introduced."""
    if x not in S._definitions:
        raise InputError(f"{x} was not introduced by `let`")
    return S._definitions[x][1]
