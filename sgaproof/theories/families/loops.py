"""An inner loop, which runs within each step of the index."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from sgaproof.errors import InputError
from sgaproof.kernel.signature import FIELD, INT
from sgaproof.kernel.syntax import coarser, implies
from sgaproof.kernel.terms import Term, bind, fresh
from sgaproof.proof.context import Arguments, Context, Result, Text
from sgaproof.proof.engine.members import Loop, in_loop
from sgaproof.theories.randomness.draws import After, _known_to, next_past
from sgaproof.theories.randomness.processes import start_the_filtration


def loop(
    S: Context, index: str, length: Text = "m", after: After = (), past: str = "inner"
) -> Term:
    """Declare an inner loop of some `length` m in each step k, with an `index` t = 0, ..., m - 1.

    Declare its states `x(k, t)` and its draws with `over=t`. Such a state starts at its `initial`
    value, and its `update` gives `x(k, t + 1)`, up to `x(k, m)`. What is known at stage t is a
    sigma-field with the name `past`. The loop comes `after` some draws of its step, as in `draw`.

    >>> S = sga.Setting()
    >>> t, z = S.loop("t", length="m"), S.process("z")
    >>> x, s = S.process("x", over=t, initial="z(k)"), S.noise("s", over=t)
    >>> inner, outer = S.update(x, "x(k, t) + s(k, t)"), S.update(z, "x(k, m)")
    >>> S.prove("E[x(k, t + 1) | inner] == x(k, t)").status
    'proved'
    """
    if S.now is not S.index:
        raise InputError("a setting with an inner loop has no `lag`")
    if past in S._names:
        raise InputError(f"the name {past} is taken; give this loop's `past` another")
    k, m = S.index, S._size(index, length)
    start_the_filtration(S)
    t, a, b = S.integer(index), fresh(INT), fresh(INT)
    fields = S.symbol(past, (INT, (INT, FIELD)))
    S._names[past] = fields(k, t)
    S._notation.setdefault(past, r"\mathcal{G}_{#1,#2}")
    grows = implies(a <= b, b <= m, coarser(fields(k, a), fields(k, b)))
    grows = bind("forall", a, implies(0 <= a, a <= m, bind("forall", b, grows)))
    law = S._as_assumed(S.assume(grows, automatic=False))
    S.assume(coarser(S.past, fields(k, 0)))
    S.assume(coarser(fields(k, m), next_past(S)))
    for draw in [after] if isinstance(after, Term) else after:
        for hypothesis in _known_to(S, draw, fields(k, 0)):
            S.assume(hypothesis)
    S._scope.loops[t] = Loop(m, fields(k, t), law)
    S._scope.declare(in_loop(t, m))
    return t


def along_loops(
    step: Callable[Concatenate[Context, Arguments], Result], end: str = "stop"
) -> Callable[Concatenate[Context, Arguments], Result]:
    """Let a step from one index to all run along an inner loop, if it is given a fact on one.

    Its argument `end` is then by default the length of the loop.
    """
    signature = inspect.signature(step)

    @wraps(step)
    def either_way(S: Context, /, *args: Any, **named: Any) -> Result:
        bound = signature.bind(S, *args, **named)
        given = bound.arguments
        _, subject, *_ = given.values()
        if (t := _stage_in(S, subject)) is None:
            return step(S, *args, **named)
        label = given.pop("label", "")
        given[end] = S._scope.loops[t].length if given.get(end) is None else given[end]
        bound.apply_defaults()
        found = step(S._along(t), *bound.args[1:], **bound.kwargs)
        return S._record(found.proof, found._reason, label)

    if stated := getattr(step, "stated", None):
        vars(either_way)["stated"] = lambda S, claim, **rest: (
            S,
            stated(S if (t := _stage_in(S, claim)) is None else S._along(t), claim=claim, **rest)[
                1
            ],
        )
    return either_way


def _stage_in(S: Context, subject: Result | Text) -> Term | None:
    if not S._scope.loops:
        return None
    formula = subject.statement if isinstance(subject, Result) else S[subject]
    return next((t for t in S._scope.loops if t in formula.variables), None)
