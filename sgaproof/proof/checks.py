"""Catch a slip: a hypothesis that says too much, a contradiction, or the cause of a failed step."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.kernel.normal import normal, same
from sgaproof.kernel.signature import FIELD, FORMULA, INT, REAL, SCALARS
from sgaproof.kernel.syntax import FALSE, ceil, maximum
from sgaproof.kernel.terms import Term, as_term, open_binder, subterms, variable
from sgaproof.proof.advice import missing_fact
from sgaproof.proof.engine.certificates import is_arithmetic
from sgaproof.proof.engine.logic import at, replace, tidy_indices
from sgaproof.proof.engine.members import family_of, free_members
from sgaproof.proof.engine.relevance import linked
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.forms import at_index
from sgaproof.proof.state import Record, State
from sgaproof.search import budget
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.operations import NUMERIC

CONTRADICTION = "the hypotheses contradict each other"
INDICES = tuple(map(as_term, (0, 1, 2, 10**30)))  # the last is past any bound that is meant
WORK = 2_000_000  # for one certificate
LIKENESS = 0.75  # "gama" is like "gamma", and "nu" is not like "mu"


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
            present = {tidy_indices(y(S.now)): variable("_", y.sort[1]) for y in S._states}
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


def refuse_bare_member(S: State, hypothesis: Term) -> None:
    """A hypothesis holds for every member, so one that singles a member out leaves no other."""
    for part in conjuncts([hypothesis]):
        inner = [t.args[1] for t in subterms(part) if t.op == "call"]
        for i in free_members(S._scope.running, part):
            is_bare = part.op in ("eq", "ne", "le", "lt") and not free_members([i], *inner)
            if is_bare and not S._scope.attempt(part):
                raise InputError(
                    f"{part} would be assumed for every {i}. For a condition on the present {i}, "
                    "write S.case(...)"
                )


def refuse_stray_member(S: State, hypothesis: Term) -> None:
    """If one thing is declared to equal a term in i, that term is the same for all members."""
    for equation in (part for part in subterms(hypothesis) if part.op == "eq"):
        left, right = equation.args
        if left.op in ("call", "expect") and right.op != "expect":
            for i in free_members(S._scope.running, right):
                if i not in left.variables and _is_claimed(equation, hypothesis):
                    raise InputError(
                        f"this declares one value to equal a term in {i}, for every {i}. Declare a "
                        f"family with over={i}, or take a mean over {i}"
                    )


def _is_claimed(part: Term, formula: Term) -> bool:
    inner = {"and": formula.args, "forall": formula.args, "implies": formula.args[1:]}
    return part is formula or any(_is_claimed(part, x) for x in inner.get(formula.op, ()))


def next_value(S: State, x: Term) -> Term:
    """The term x(now + 1), to which an update gives a value."""
    if x.op != "var" or not isinstance(x.sort, tuple) or x.sort[0] != INT:
        raise InputError(f"an update is given to a process, such as x and not x(k); got {x}")
    member = S._families.get(x, x)
    if member.sort[0] != INT:
        raise InputError(f"an update is given to a process, and {x} does not change with time")
    for t in free_members(S._scope.loops, member):
        return at(member(S.index), t, t + 1)
    return tidy_indices(member(S.now + 1))


def refuse_update(S: State, following: Term, value: Term) -> None:
    """An update must be a mere definition. Each of these is more, and as a rule contradictory."""
    x = family_of(following)
    if following in map(tidy_indices, subterms(value)) and free_members(S._scope.loops, following):
        raise InputError(f"this update makes {following} depend on itself")
    for i in free_members(S._scope.running, value):
        if i not in following.variables:
            raise InputError(f"{value} differs from one {i} to another; declare {x} with over={i}")
    if value.sort == FORMULA:
        raise InputError(f"give just the value of {following}, with no left side; got {value}")
    if isinstance(following.sort, tuple) and value.sort[0] != INT:
        raise InputError(f"give the value of a table as a function of the row, `i -> ...`: {value}")
    if following.random and following.sort == INT != value.sort:
        raise InputError(f"{x} is an integer, and {value} need not be; round it by `floor`")
    if x in S._updates:
        raise InputError(f"{x} has its update already; for another, start a new setting")
    if x in S._drawn or x in S._chained or x in S._definitions:
        kind = "defined" if x in S._definitions else "drawn"
        raise InputError(f"{x} is {kind}, and takes no update")
    if value.random and not x.random:
        raise InputError(f"{value} is random, and {x} is not; declare {x} by `process`")
    for call in _calls_beneath(S, value):
        y = call.args[0]
        if y in S._chained and _lead(call, (last := S._chained[y]).args[1]) > 0:
            raise InputError(f"{call} is drawn after {following}; this update draws {last}")
        if _is_later_in_a_loop(S, call, following):
            raise InputError(f"{call} may come after {following}, so its update cannot use it")
        if y in S._drawn and _lead(call, S.index) > 0:
            raise InputError(f"{call} is drawn after {following}; this update draws {y(S.index)}")
        if (y is x or y in S._states) and _lead(call, S.now) > 1:
            raise InputError(f"{call} comes after {following}, so its update cannot use it")
        if y is x and _lead(call, S.now) == 1:
            raise InputError(
                f"this update makes {following} depend on itself, and such an equation may have no "
                f"solution. For an implicit step, state the equation by `assume`"
            )


def _is_later_in_a_loop(S: State, call: Term, following: Term) -> bool:
    """Whether an update looks past its stage, or into a later run of a loop."""
    y, loops = family_of(call), S._scope.loops
    if y not in S._drawn and y not in S._states and not (y.random and y in S._families):
        return False
    own = free_members(loops, S._families.get(y, y))
    if call.args[0] is y and own:
        return _lead(call, S.index) > 0
    for t in free_members(loops, following):
        if call.args[0] is y and y in S._drawn:
            return _lead(call, S.index) == 0 and y in S._after_loop.get(t, ())
        if call.args[0] is y:  # a new state is looked through, once it has its update
            return _lead(call, S.index) > 0 and y in S._states and y not in S._updates
        if own == [t] and call.args[0].args[0] is y and same(call.args[0].args[1], S.index):
            last = t if y in S._drawn or y is family_of(following) else t + 1
            return y not in S._definitions and not S._scope.attempt(call.args[1] <= last)
    return False


def draws_beneath(S: State, term: Term) -> Iterator[Term]:
    """The draws on which a term rests, from the present index on; in a loop, from its stage on."""
    for call in _calls_beneath(S, term):
        y, lead = family_of(call), normal(call.args[1] - (S.index if S._loop is None else S._loop))
        is_timed = call.args[0] is (y if S._loop is None or y not in S._drawn else y(S.index))
        if y in S._drawn and is_timed and (ahead := lead.constant()) is not None and ahead >= 0:
            yield call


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


def refuse_contradiction(S: State, hypothesis: Term) -> None:
    """A quick look at whether a new hypothesis on numbers clashes with those in force."""
    if _on_numbers(hypothesis):
        others = [h for h in S._scope.declared if _on_numbers(h)]
        near = linked(others, [hypothesis])
        if clash := _clash(S.index, [*filter(near.__contains__, others), hypothesis], INDICES, 0):
            raise InputError(clash)


def contradiction(result: Record, unmet: Sequence[Term] | None = None) -> str:
    """A contradiction among the hypotheses in force at a result, or the `unmet` ones; else ""."""
    k, context = result._setting.index, result._context
    if unmet is not None:
        return _clash(k, unmet, INDICES, 1)
    constants = {x for h in context if k in at_index(h, k).variables for x in h.variables}
    late = (ceil(maximum(x, 0)) + 1 for x in constants - {k} if x.sort in SCALARS and not x.random)
    for indices in [k], [*INDICES, *sorted(late, key=str)]:
        if clash := _clash(k, context, indices, 1):
            return clash
    # What follows from the hypotheses may bring out a clash that lies beneath an expectation.
    facts = (*(at_index(h, k) for h in context), conclusion := result.proof.statement)
    found = _unsatisfiable_core(tuple(filter(is_arithmetic, facts)), 0)
    causes = [at_index(h, k) for h in result.hypotheses] + [f for f in found if f is not conclusion]
    texts = (language.to_text(h, index=k.name) for h in causes if h is not (k >= 0))
    return f"{CONTRADICTION}: {'; '.join(dict.fromkeys(texts))}" if found else ""


def _clash(k: Term, hypotheses: Sequence[Term], indices: Sequence[Term], effort: int) -> str:
    """The hypotheses that cannot all hold, with those for every index taken at some indices."""
    sources: dict[Term, tuple[Term, Term | None]] = {}
    for h in hypotheses:
        for index in [None] if at_index(h, k) is h else indices:
            fact = h if index is None else tidy_indices(open_binder(h, index).args[1])
            if is_arithmetic(fact):
                sources.setdefault(fact, (at_index(h, k), index))
    found = [sources[fact] for fact in _unsatisfiable_core(tuple(sources), effort)]
    if not found:
        return ""
    texts = dict.fromkeys(language.to_text(h, index=k.name) for h, _ in found)
    message = f"{CONTRADICTION}: {'; '.join(texts)}"
    places = dict.fromkeys(index for _, index in found if index is not None and index is not k)
    if not places:
        return message
    at = " and ".join(f"a large {k}" if i is INDICES[-1] else f"{k} = {i}" for i in places)
    return (
        f"{message}\n  A hypothesis with {k} holds at every {k} >= 0, and here that fails at {at}. "
        f"Write what varies as a sequence, such as gamma({k}), and a condition on the present "
        f"index as S.case(...)"
    )


@lru_cache(maxsize=1 << 12)
def _on_numbers(formula: Term) -> bool:
    """Whether a formula speaks only of parameters, and of sequences of them."""
    plain = NUMERIC | {"var", "bound", "call", "forall"}
    sorts = (*SCALARS, *((INT, sort) for sort in SCALARS))
    numbers = all(x.sort in sorts and not x.random for x in formula.variables)
    return numbers and all(t.op in plain for t in subterms(formula))


@budget.remembered
def _unsatisfiable_core(facts: tuple[Term, ...], effort: int) -> list[Term]:
    """Some of the facts that cannot all hold; none if no such are found."""
    if not facts or (certificate := find_certificate(facts, FALSE, WORK, effort)) is None:
        return []
    used = list(used_facts(list(facts), FALSE, certificate))
    # Where one fact is false on its face, the certificate is empty and singles out none.
    return next(([fact] for fact in used if find_certificate([fact], FALSE, WORK, 0)), used)


def likely_slip(S: State, goal: Term, using: Facts) -> str:
    """The likeliest slip behind a goal, with its updates unfolded, that was not proved."""
    slips = [] if goal.op == "finite" else [_no_update(S, goal, using), _misspelt(S, goal)]
    return next(chain(*slips, missing_fact(S, goal, using)), "")


def _no_update(S: State, goal: Term, using: Facts) -> Iterator[str]:
    spoken_of = {*calls(*(fact.statement for fact in using))}
    for call in calls(goal):
        x, index = call.args
        free = x in S._states and x not in S._updates and call not in spoken_of
        if free and same(index, S.now + 1):
            yield f"nothing says what {call} is; give {x} its `update`"


def _misspelt(S: State, goal: Term) -> Iterator[str]:
    """A parameter that is in no hypothesis but an update, and is spelt almost like one that is."""
    updates = {h for update in S._scope.unfoldings for h in update.hypotheses}
    others = S._scope.declared.keys() - updates
    stated = {v.name for h in others for v in h.variables if v.sort == REAL}
    for name in sorted({v.name for v in goal.variables if v.sort == REAL} - stated):
        for other in get_close_matches(name, stated, 1, LIKENESS):
            if name.rstrip("_0123456789") != other.rstrip("_0123456789"):
                yield f"nothing is assumed of {name}; did you mean {other}?"
