"""Give a sequence its next value. An update that is more than a definition is refused."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel.normal import normal
from sgaproof.kernel.signature import FORMULA, INT
from sgaproof.kernel.syntax import eq
from sgaproof.kernel.terms import Term
from sgaproof.proof.engine.logic import tidy_indices

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text
    from sgaproof.proof.result import Result


def update(S: Context, x: Term, value: Text, label: str = "") -> Result:
    """Give a process its next value, as in `S.update(x, "x(k) - mu*s(k)")`.

    This assumes x(now + 1) == value at every index. Later goals have it unfolded.
    """
    if x.op != "var" or not isinstance(x.sort, tuple) or x.sort[0] != INT:
        raise InputError(f"an update is given to a process, such as x and not x(k); got {x}")
    following, value = tidy_indices(x(S.now + 1)), S[value]
    if value.sort == FORMULA:
        raise InputError(f"give just the value of {following}, with no left side; got {value}")
    # Each of these would be a further hypothesis, and as a rule a contradictory one.
    if x in S._updates:
        raise InputError(f"{x} has its update already; for another, start a new setting")
    if x in S._drawn or x in S._definitions:
        raise InputError(f"{x} is {'drawn' if x in S._drawn else 'defined'}, and takes no update")
    if value.random and not x.random:
        raise InputError(f"{value} is random, and {x} is not; declare {x} by `process`")
    for call in behind(S, value):
        _refuse_future(S, following, call)
    result = S.assume(eq(following, value), label, automatic=False)
    S._updates[x] = value
    S._book.updates.update(dict.fromkeys(result.proof.hypotheses - {S.index >= 0}, x))
    if x in S._states:
        S._states[x] = True
    S._scope.unfoldings.append(result.proof)
    return result


def _refuse_future(S: Context, following: Term, call: Term) -> None:
    x, y = following.args[0], call.args[0]
    if y in S._drawn and _lead(call, S.index) > 0:
        raise InputError(f"{call} is drawn after {following}; this update draws {y(S.index)}")
    if (y is x or y in S._states) and _lead(call, S.now) > 1:
        raise InputError(f"{call} comes after {following}, so its update cannot use it")
    if y is x and _lead(call, S.now) == 1:
        raise InputError(
            f"this update makes {following} depend on itself, and such an equation may have no "
            f"solution. For an implicit step, state the equation by `assume`"
        )


def _lead(call: Term, index: Term) -> int:
    """How far ahead of the index a sequence is called; 0 if that is not a plain number."""
    return int(normal(call.args[1] - index).constant() or 0)


def behind(S: Context, term: Term) -> Iterator[Term]:
    """The calls of sequences that a term rests on, through sums, definitions and new values."""
    seen, waiting = set(), [term]
    while waiting:
        part = waiting.pop()
        if part in seen or part.op == "expect":  # a mean over a later draw does not depend on it
            continue
        seen.add(part)
        waiting += part.args
        if part.op == "sum" and not part.loose:
            waiting.append(tidy_indices(part.args[0](part.args[2] - 1)))
        if part.op == "call" and not part.loose and part.args[1].sort == INT:
            y, index = part.args
            yield part
            if y in S._definitions:
                waiting.append(tidy_indices(S._definitions[y][0](index)))
            elif y in S._updates and _lead(part, S.now) == 1:
                waiting.append(S._updates[y])
