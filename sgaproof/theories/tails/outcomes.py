"""Logic at one outcome, where an event may say "for all j" or "for some j".

The kernel discharges no random hypothesis. So a law on a random quantifier is proved with constant
sequences in place of the quantities that it compares, and then holds outcome by outcome.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, gap
from sgaproof.kernel.signature import COMPARISONS, INT, REAL, SCALARS, Sort
from sgaproof.kernel.syntax import ZERO, all_of, eq, forall, if_else, implies, total
from sgaproof.kernel.terms import Term, bind, fresh, make, open_binder, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import termwise
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import follows, replace, tidy_indices
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError, holding, trying
from sgaproof.semantics.coordinates import conjuncts

CONNECTIVES = ("and", "or", "not", "implies")
LEFT_ALONE: ContextVar[frozenset[Term]] = ContextVar("left alone", default=frozenset())
MAX_PLACES = 4  # the integers at which one "for all" is taken
_U = variable("u", (INT, REAL), random=True)
_FIRST, _STOP, _J = (variable(name, INT) for name in ("first", "stop", "j"))


def indicator(event: Term) -> Term:
    return if_else(event, 1, 0)


def is_quantified(event: Term) -> bool:
    """Whether a formula is a random "for all" or "for some" over the integers."""
    return event.op in ("forall", "exists") and event.data == (INT, False) and event.random


def leaves(*formulas: Term) -> Iterator[Term]:
    """The parts of some formulas that no connective takes apart."""
    for formula in formulas:
        yield from leaves(*formula.args) if formula.op in CONNECTIVES else [formula]


class _StandIns:
    """Variables, or sequences of the bound integers, for the quantities that events compare."""

    def __init__(self, random: bool) -> None:
        self.random, self.variables = random, dict[Term, Term]()

    def of(self, event: Term, bound: Sequence[Term] = ()) -> Term:
        if not event.random:
            return event
        if event.op in CONNECTIVES:
            return event.with_args(self.of(part, bound) for part in event.args)
        if is_quantified(event) and not self.random:
            j = fresh(INT)
            return bind(event.op, j, self.of(open_binder(event, j), [*bound, j]))
        if event.op not in COMPARISONS:
            return event
        value = canonical(gap(event))
        kind: Sort = REAL if value.sort in SCALARS else value.sort
        sort = kind
        for j in reversed(bound):
            value, sort = bind("lambda", j, value), (INT, sort)
        var = self.variables.setdefault(value, fresh(sort, self.random))
        return event.with_args([ZERO[kind], var(*bound)])

    def put_back(self, theorem: Theorem) -> Theorem:
        pairs = chain.from_iterable((var, value) for value, var in self.variables.items())
        return (rules.substitute if self.random else rules.pathwise)(theorem, *pairs)


def by_logic(goal: Term, events: Sequence[Term], *facts: Theorem) -> Theorem:
    """A goal on some events and their indicators, whatever it is that they compare."""
    stand_ins, claim = _StandIns(random=True), implies(*(fact.statement for fact in facts), goal)
    bare = replace(claim, {leaf: stand_ins.of(leaf) for leaf in leaves(*events)})
    law = rules.restate(claim, stand_ins.put_back(by_certificate(bare, [])))
    return rules.modus_ponens(law, *facts) if facts else law


def _at_each_outcome(claim: Term, prove: Callable[..., Theorem], *events: Term) -> Theorem:
    stand_ins = _StandIns(random=False)
    return rules.restate(claim, stand_ins.put_back(prove(*map(stand_ins.of, events))))


def instance(every: Term, place: Term) -> Theorem:
    """Where something holds for all integers, it holds at one `place`."""

    def prove(event: Term) -> Theorem:
        return rules.discharge(rules.specialize(rules.assume(event), place), event)

    return _at_each_outcome(implies(every, tidy_indices(open_binder(every, place))), prove, every)


def generalised(condition: Term, every: Term, fact: Theorem, j: Term) -> Theorem:
    """`condition implies every`, from a `fact` that says so of an arbitrary integer j."""
    holds, body = 0 < indicator(condition), open_binder(every, j)
    each = rules.generalize(by_logic(implies(holds, body), [condition, body], fact), j)

    def prove(given: Term, event: Term) -> Theorem:
        premise = bind("forall", j, implies(given, open_binder(event, j)))
        one = rules.modus_ponens(rules.specialize(rules.assume(premise), j), rules.assume(given))
        return rules.discharge(rules.discharge(rules.generalize(one, j), given), premise)

    law = _at_each_outcome(implies(each.statement, implies(holds, every)), prove, holds, every)
    return by_logic(implies(condition, every), [condition], rules.modus_ponens(law, each))


def opposite(some: Term) -> Term:
    """The "for all" that holds just where a "for some" fails."""
    j = fresh(INT)
    parts = list(conjuncts([open_binder(some, j)]))
    limits, rest = [p for p in parts if not p.random], [p for p in parts if p.random]
    return bind("forall", j, implies(*([all_of(limits)] if limits else []), ~all_of(rest)))


def duality(some: Term) -> Theorem:
    """Exactly one of a "for some" and its `opposite` holds."""

    def prove(some: Term, none: Term) -> Theorem:
        j = fresh(INT)
        one = rules.discharge(rules.specialize(rules.assume(none), j), none)
        excluded = by_certificate(~none, [one, rules.assume(open_binder(some, j))])
        excluded = rules.discharge(rules.obtain(rules.assume(some), j, excluded), some)
        facts = [axioms.witness(some, j), rules.assume(~some)]
        covered = rules.generalize(by_certificate(open_binder(none, j), facts), j)
        both = (some | none) & ~(some & none)
        return by_certificate(both, [excluded, rules.discharge(covered, ~some)])

    none = opposite(some)
    return _at_each_outcome(all_of([some | none, ~(some & none)]), prove, some, none)


def span(every: Term) -> tuple[Term, Term, Callable[[Term], Term]]:
    """The first index of a "for all j", the one after its last, and what it says of each."""
    j = fresh(INT)
    body, lows, highs = open_binder(every, j), [], []
    for limit in conjuncts(body.args[:1] if body.op == "implies" else ()):
        if limit.op in ("le", "lt") and not limit.random and gap(limit).sort == INT:
            room = gap(limit) - int(limit.op == "lt")  # this is not negative
            lows += [t for t in [canonical(j - room)] if j not in t.variables]
            highs += [t for t in [canonical(j + room + 1)] if j not in t.variables]
    if len(lows) != 1 or len(highs) != 1:
        raise ProofError(every, hint="give its variable one first and one last value")
    return lows[0], highs[0], lambda i: tidy_indices(open_binder(every, i).args[1])


def none_counted(S: Scope, every: Term) -> Theorem:
    """A "for all j" holds where the number of its failures is less than 1."""
    first, stop, claim = span(every)
    count = total(lambda j: indicator(~claim(j)), first, stop)
    j, inner = S.unused(INT, False, every), S.branch()
    inner.suppose(limits := open_binder(every, j).args[0])
    values = {_U: count.args[0], _FIRST: first, _STOP: stop, _J: j}
    signs = rules.generalize(by_logic(0 <= count.args[0](j), [claim(j)]), j)
    part = rules.discharge(inner.reuse(_one_term(), values, [signs]), limits)
    fact = by_logic(implies(count < 1, open_binder(every, j)), [claim(j)], part)
    return generalised(count < 1, every, fact, j)


@cache
def _one_term() -> Theorem:
    """A sum of terms that are not negative is at least each of them."""
    S = Context(_FIRST <= _J, _J + 1 <= _STOP, forall(INT, lambda j: 0 <= _U(j)), index="n")
    whole, rest = total(_U, _FIRST, _STOP), total(_U, _J + 1, _STOP)
    signs = [S._scope.show(0 <= part) for part in (total(_U, _FIRST, _J), rest)]
    parts = S._scope.show(eq(whole, total(_U, _FIRST, _J) + _U(_J) + rest))
    return by_certificate(_U(_J) <= whole, [*signs, parts])


def entails(S: Scope, condition: Term, event: Term, using: Facts, effort: int) -> Theorem:
    """Prove `condition implies event`, and see into the quantifiers of both."""
    goal = implies(condition, event)
    parts = list(conjuncts([condition]))
    if sure := [part for part in parts if not part.random]:
        inner, rest = S.branch(), all_of(part for part in parts if part.random)
        inner.suppose(case := all_of(sure))
        fact = rules.discharge(entails(inner, rest, event, using, effort), case)
        return by_logic(goal, [goal], fact)
    if not event.random and (anyway := S.attempt(event, effort=effort)):
        return follows(goal, anyway)
    if not any(map(is_quantified, leaves(event))):
        taken = _instances(S, [condition, *(fact.statement for fact in using)], event)
        return plainly(S, goal, [*using, *taken], effort)
    if event.op == "forall":
        j = S.unused(INT, False, goal, *(t for f in using for t in (f.statement, *f.hypotheses)))
        return generalised(condition, event, _for_one(S, condition, event, j, using, effort), j)
    if event.op == "and":
        facts = [entails(S, condition, part, using, effort) for part in event.args]
    elif event.op == "implies":
        facts = [entails(S, condition & event.args[0], event.args[1], using, effort)]
    elif event.op == "not" and event.args[0].op == "exists":
        [some] = event.args
        facts = [entails(S, condition, opposite(some), using, effort), duality(some)]
    else:
        facts = [_by_contradiction(S, condition, event, using, effort)]
    return by_logic(goal, [goal], *facts)


def _by_contradiction(S: Scope, condition: Term, event: Term, using: Facts, effort: int) -> Theorem:
    """A witness in the condition becomes a "for all" to prove; else quantifiers are taken apart."""
    parts = list(conjuncts([condition]))
    for some in (part for part in parts if part.op == "exists" and is_quantified(part)):
        rest = all_of([*(part for part in parts if part is not some), ~event])
        fact = entails(S, rest, ~some, using, effort)
        return by_logic(implies(condition, event), [condition, event], fact)
    stated = [condition, event, *(fact.statement for fact in using)]
    return plainly(
        S, implies(condition, event), [*using, *_instances(S, stated, condition)], effort
    )


def _for_one(S: Scope, condition: Term, every: Term, j: Term, using: Facts, effort: int) -> Theorem:
    body, inner = tidy_indices(open_binder(every, j)), S.branch()
    limits, claim = body.args if body.op == "implies" and not body.args[0].random else (None, body)
    if limits is not None:
        inner.suppose(limits)
    fact = entails(inner, condition, claim, [*using, *facts_at(inner, S, using, j)], effort)
    return fact if limits is None else rules.discharge(fact, limits)


def arbitrary(S: Scope, first: Term, stop: Term, using: Facts, *terms: Term) -> termwise.Member:
    """An arbitrary index in a range, which is in none of some facts and terms."""
    stated = (term for fact in using for term in (fact.statement, *fact.hypotheses))
    return termwise.Member(S, first, stop, (), *terms, *stated)


def facts_at(inner: Scope, S: Scope, facts: Facts, j: Term) -> list[Theorem]:
    """The facts of S that have one free integer to vary, such as the time, taken at j."""
    found: list[Theorem] = []
    for fact in facts:
        places = (t.args[1] for t in subterms(fact.statement) if t.op == "call")
        integers = {v for t in places for v in t.variables if v.sort == INT and not v.random}
        varied = [S.index] if S.index in fact.statement.variables else sorted(integers, key=str)
        found += filter(None, (termwise.taken_at(inner, S, fact, var, j) for var in varied))
    return found


def plainly(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem:
    """The engine's own proof of a goal, which this theory then leaves alone."""
    with holding(LEFT_ALONE, LEFT_ALONE.get() | {goal}):
        return S.show(goal, using, effort)


def _instances(S: Scope, formulas: Sequence[Term], near: Term) -> list[Theorem]:
    """Each quantifier in some formulas, at those integers `near` that are in its range."""
    found: list[Theorem] = []
    ends = (t.args[1:] for t in subterms(near) if t.op in ("call", "sum"))
    integers = [t for ts in ends for t in ts if t.sort == INT and not (t.loose or t.random)]
    places = dict.fromkeys(canonical(t - lag) for lag in (0, 1) for t in integers)
    for event in dict.fromkeys(filter(is_quantified, leaves(*formulas))):
        if event.op == "exists":
            found.append(duality(event))
        every = opposite(event) if event.op == "exists" else event
        laws = (_in_range(S, every, place) for place in places)
        taken = list(islice(filter(None, laws), MAX_PLACES))
        if any(t.op == "sum" for t in subterms(near)):
            with trying("add up {}", every):
                found += _added_up(S, every)
        found += [*taken, *_instances(S, [law.statement.args[1] for law in taken], near)]
    return found


def _added_up(S: Scope, every: Term) -> list[Theorem]:
    """Comparisons that hold throughout a range can be added, once they have its indicator."""
    first, stop, claim = span(every)
    member = termwise.Member(S, first, stop, (), every)
    law, one = _in_range(member.scope, every, member.index), indicator(every)
    parts = (p for p in conjuncts([claim(member.index)]) if p.op in ("le", "lt", "eq"))
    goals = (make("eq" if p.op == "eq" else "le", [one * x for x in p.args]) for p in parts)
    return [member.summed(by_certificate(goal, [law])) for goal in goals] if law else []


def _in_range(S: Scope, every: Term, place: Term) -> Theorem | None:
    body = tidy_indices(open_binder(every, place))
    if body.op != "implies" or body.args[0].random:
        return instance(every, place)
    if (inside := S.attempt(body.args[0], effort=2)) is None:
        return None
    return by_logic(implies(every, body.args[1]), [body], instance(every, place), inside)
