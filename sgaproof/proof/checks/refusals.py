"""Refuse a hypothesis or an update that says more than it seems to."""

from collections.abc import Iterator

from sgaproof.errors import InputError
from sgaproof.kernel.normal import normal
from sgaproof.kernel.signature import FIELD, FORMULA, INT, REAL
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.proof.engine.logic import replace, tidy_indices
from sgaproof.proof.state import State
from sgaproof.semantics.coordinates import conjuncts


def refuse_mean_of_constant(formula: Term) -> None:
    """A quantity that lacks `random=True` has no variance, and too much is true of it."""
    for part in subterms(formula):
        for x in part.args[: {"expect": 1, "independent": 2}.get(part.op, 0)]:
            names = sorted(var.name for var in x.variables if var.sort not in (INT, (INT, FIELD)))
            if names and not x.random and not any(var.random for var in x.variables):
                raise InputError(
                    f"nothing is random in {', '.join(names)}, of which the formula takes a mean "
                    "or asks independence. Declare what is random by `noise`, `draw` or `process`, "
                    "or with `random=True`"
                )


def refuse_mean_of_state(S: State, hypothesis: Term) -> None:
    """The past knows a state, so a noise that is declared as one equals its own mean."""
    for mean in subterms(hypothesis):
        if mean.op == "expect" and mean.args[1] is S.past and not mean.loose:
            x = mean.args[0]
            present = {
                tidy_indices(state(S.now)): variable("_", state.sort[1]) for state in S._states
            }
            if x.random and not replace(x, present).random:
                raise InputError(
                    f"the past knows {x}, so that a hypothesis on {mean} leaves it no noise. "
                    "Declare what is drawn by `noise` or `draw`, and not by `process`"
                )


def refuse_constant_from_draw(S: State, hypothesis: Term) -> None:
    """A step-size that is computed from a draw is random. As a constant, it fixes the draw."""
    for equation in (link for link in conjuncts([hypothesis]) if link.op == "eq"):
        left = equation.args[0]
        if left.random and sum(x.random for x in equation.variables) > 1:
            continue  # it may define one random quantity by another
        whole = left.args[0] if left.op == "call" and left.args[1].sort == INT else left
        symbols = (x for x in left.variables if x is whole or x.sort == (INT, REAL))
        fixed = sorted(x.name for x in symbols if not x.random and x not in S._definitions)
        draws = (call for call in _calls_beneath(S, equation) if call.args[0] in S._drawn)
        if fixed and (draw := next(draws, None)) is not None:
            raise InputError(
                f"{draw} is drawn, and {fixed[0]} is not random. Introduce {fixed[0]} by `let` or "
                f"`process`; if it is the draw that must obey this, put {fixed[0]} on the right"
            )


def next_value(S: State, x: Term) -> Term:
    """The term x(now + 1), to which an update gives a value."""
    if x.op != "var" or not isinstance(x.sort, tuple) or x.sort[0] != INT:
        raise InputError(f"an update is given to a process, such as x and not x(k); got {x}")
    return tidy_indices(x(S.now + 1))


def refuse_update(S: State, following: Term, value: Term) -> None:
    """An update must be a mere definition. Each of these is more, and as a rule contradictory."""
    x, _ = following.args
    if value.sort == FORMULA:
        raise InputError(f"give just the value of {following}, with no left side; got {value}")
    if isinstance(following.sort, tuple) and value.sort[0] != INT:
        raise InputError(f"give the value of a table as a function of the row, `i -> ...`: {value}")
    if following.random and following.sort == INT != value.sort:
        raise InputError(f"{x} is an integer, and {value} need not be; round it by `floor`")
    if x in S._updates:
        raise InputError(f"{x} has its update already; for another, start a new setting")
    if x in S._drawn or x in S._definitions:
        raise InputError(f"{x} is {'drawn' if x in S._drawn else 'defined'}, and takes no update")
    if value.random and not x.random:
        raise InputError(f"{value} is random, and {x} is not; declare {x} by `process`")
    for call in _calls_beneath(S, value):
        _refuse_future(S, following, call)


def _refuse_future(S: State, following: Term, call: Term) -> None:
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


def _calls_beneath(S: State, term: Term) -> Iterator[Term]:
    """The calls of sequences that a term rests on, through sums, definitions and new values."""
    seen, waiting, updates = set(), [term], S._updates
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
            elif y in updates and _lead(part, S.now) == 1:
                waiting.append(updates[y])
