"""Induction along the updates: what holds of the first states, and passes on, holds of all.

States that depend on each other are taken together, and the induction is the strong one, so an
update may look back by any delay.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import INT, LINEAR, REAL, SCALARS
from sgaproof.kernel.syntax import TRIVIAL, all_of, always, eq, exists, finite, implies, known, norm
from sgaproof.kernel.terms import Term, as_term, bind, fresh, open_binder, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integers import gap_at
from sgaproof.proof.engine.logic import at, conjuncts, follows, rewrite, tidy_indices
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.errors import ProofError, holding, trying

Prove = Callable[[Scope, Term, Facts], Theorem | None]  # what is claimed of one value of a state
AT_WORK: ContextVar[tuple[tuple[Term, int], ...]] = ContextVar("at_work", default=())
AFRESH: ContextVar[bool] = ContextVar("afresh", default=False)  # to see again why one fails
ZERO = as_term(0)
FIXED, BOUNDED = 0, -1  # in place of the order of a moment: not random, and below some constant
MAX_UNFOLDED = 3


@dataclass(frozen=True, eq=False)
class Recursion:
    """A hypothesis `x(k + lead) == value` for all k >= 0, and for all members of a family.

    A definition holds at every integer, and has no `first` index.
    """

    hypothesis: Term
    state: Term
    lead: int
    defines: bool
    members: tuple[tuple[Term, Term | None], ...]  # each with its range
    value: Term

    @property
    def first(self) -> int:
        return self.lead - 1

    def at(self, S: Scope, call: Term) -> Theorem:
        """The equation that gives the value of a call."""
        index, *members = indices(call)
        law = S.shown.get(self.hypothesis) or rules.assume(self.hypothesis)
        found = S.instantiate(law, [canonical(index - self.lead), *members], effort=1)
        return rules.restate(eq(call, tidy_indices(found.statement.args[1])), found)

    def unfolded(self, S: Scope, call: Term, begun: Sequence[Term] = ()) -> Theorem:
        """The same, with the values of the other states of that index put in."""
        equation, laws, begun = self.at(S, call), recursions(S), [*begun, self.state]
        for other in list(calls(equation.statement.args[1])):
            law = laws.get(head(other))
            if not law or not law.gives(other) or law.defines or law.state in begun:
                continue
            if same(indices(other)[0] - law.lead, indices(call)[0] - self.lead):
                equation = rewrite(equation, [law.unfolded(S, other, begun)])
        return equation

    def is_near(self, S: Scope, call: Term) -> bool:
        """Whether a few updates lead to a call, from the present state or from the start."""
        leads = (normal(indices(call)[0] - self.first - k).constant() for k in (S.index, ZERO))
        return any(n is not None and 1 <= n <= MAX_UNFOLDED for n in leads)

    def gives(self, call: Term) -> bool:
        return head(call) is self.state and len(indices(call)) == 1 + len(self.members)

    def of_each(self, index: Term, order: int) -> Term:
        """That the state has a moment of some order, or is `FIXED` or `BOUNDED`."""
        value = self.state(canonical(index), *(member for member, _ in self.members))
        special = {FIXED: known(value, TRIVIAL), BOUNDED: is_bounded(value)}
        claim = special[order] if order in special else finite(norm(value) ** order)
        for member, condition in reversed(self.members):
            claim = bind(
                "forall", member, claim if condition is None else implies(condition, claim)
            )
        return claim


def is_bounded(value: Term) -> Term:
    return exists(REAL, lambda c: always(norm(value) <= c))


def indices(call: Term) -> list[Term]:
    """The arguments of x(k, i), time first."""
    return [*indices(call.args[0]), call.args[1]] if call.op == "call" else []


def head(call: Term) -> Term:
    return head(call.args[0]) if call.op == "call" else call


@lru_cache(maxsize=1 << 12)
def recursion(hypothesis: Term) -> Recursion | None:
    """A hypothesis as the rule for the values of a sequence, if it is one."""
    body, places = hypothesis, []
    while body.op == "forall" and body.data == (INT, False):
        body = open_binder(body, var := fresh(INT))
        places.append((var, body.args[0] if body.op == "implies" else None))
        body = body.args[1] if body.op == "implies" else body
    if not places or body.op != "eq" or body.args[0].sort not in (*SCALARS, *LINEAR):
        return None
    (k, condition), *members = places
    x, found = head(body.args[0]), indices(body.args[0])
    if x.op != "var" or found[1:] != [var for var, _ in members] or not found:
        return None
    if any(c is not None and (c.random or k in c.variables) for _, c in members):
        return None
    lead = normal(found[0] - k).constant() if found[0].sort == INT else None
    if lead is None or (condition is not None and condition is not (k >= 0)):
        return None
    return Recursion(hypothesis, x, int(lead), condition is None, tuple(members), body.args[1])


def recursions(S: Scope) -> dict[Term, Recursion]:
    """The updates and the definitions of random sequences that are in force."""
    found = (recursion(h) for h in S.declared if h.op == "forall" and h.random)
    laws: dict[Term, Recursion] = {}
    for law in (law for law in found if law and law.state.random):
        laws.setdefault(law.state, law)  # a later equation is a claim on the same state
    return laws


def behind(laws: dict[Term, Recursion], x: Term) -> set[Term]:
    """The random symbols on which the next value of a state depends, directly or not."""
    seen, waiting = set[Term](), [x]
    while waiting:
        if law := laws.get(waiting.pop()):
            new = {y for y in law.value.variables if y.random} - seen
            seen |= new
            waiting += new
    return seen


def is_at_work(x: Term, order: int) -> bool:
    return any(y is x and (n >= order > 0 or n == order) for y, n in AT_WORK.get())


@lru_cache(maxsize=1 << 8)
def _remembered(update: Theorem, order: int) -> tuple[list[Theorem], set[object]]:
    """The laws that were proved of a state in any branch, and the circumstances of each failure."""
    return [], set()


def at_every_index(S: Scope, x: Term, order: int, using: Facts, prove: Prove) -> Theorem | None:
    """That a state has a moment of some order at every index, or is `FIXED` or `BOUNDED`."""
    laws, k = recursions(S), S.index
    if is_at_work(x, order) or sum(y is x for y, _ in AT_WORK.get()) > 1:
        return None
    proved, failures = _remembered(S.shown[laws[x].hypothesis], order)
    for law in proved:
        if law.hypotheses <= S.declared.keys():
            return law
    general = [fact for fact in using if _at_any_index(k, fact)]
    kept = sum(_at_any_index(k, fact) for fact in S.facts if fact.statement.op != "finite")
    hypotheses = frozenset(h for h in S.declared if k not in h.variables)
    attempt = hypotheses, kept, tuple(fact.statement for fact in general), AT_WORK.get()
    if attempt in failures and not AFRESH.get():
        return None
    coupled = (y for y in laws if y is not x and y in behind(laws, x) and x in behind(laws, y))
    group = [laws[y] for y in (x, *coupled) if not laws[y].defines]
    while True:
        with holding(AT_WORK, (*AT_WORK.get(), *((law.state, order) for law in group))):
            found, failed = _together(S, group, order, general, prove)
        if failed is None:
            break
        if failed is group[0]:
            failures.add(attempt)
            return None
        group.remove(failed)  # the others may do without it
    for member, law in zip(group, found, strict=True):
        _remembered(S.shown[member.hypothesis], order)[0].append(law)
    return found[0]


def _at_any_index(k: Term, fact: Theorem) -> bool:
    return all(k not in h.variables or h is (k >= 0) for h in fact.hypotheses)


def _together(
    S: Scope, group: Sequence[Recursion], order: int, using: Facts, prove: Prove
) -> tuple[list[Theorem], Recursion | None]:
    """The law of each of some states, by one induction; or the state for which it fails."""
    k, j, outer = S.index, fresh(INT), S.without_index()
    inner = outer.branch()
    inner.declare(k >= 0)
    for fact in S.facts:
        if (k >= 0) in fact.hypotheses and _at_any_index(k, fact):
            inner.keep(fact)
    inner.unfoldings = [update for update in S.unfoldings if _at_any_index(k, update)]
    inner.coins = {c: fact for c, fact in S.coins.items() if _at_any_index(k, fact)}
    claims = [law.of_each(j + law.first, order) for law in group]
    so_far = [bind("forall", j, implies((0 <= j) & (j <= k), claim)) for claim in claims]
    supposed = list(conjuncts(inner.declare(all_of(so_far))))
    at_start = list(_at_the_start(S, outer, using))
    bases, steps = [], []
    for law, claim, earlier in zip(group, claims, supposed, strict=True):
        base = _for_each(outer, at(claim, j, 0), at_start, prove)
        step = base and _for_each(inner, at(claim, j, k + 1), using, prove)
        if base is None or step is None:
            return [], law
        bases.append(_up_to(claim, j, ZERO, base, None))
        steps.append(_up_to(claim, j, k + 1, step, earlier))
    whole, both = (
        all_of(so_far),
        (rules.restate(all_of(t.statement for t in ts), *ts) for ts in (bases, steps)),
    )
    every = rules.modus_ponens(
        rules.specialize(rules.induct(whole, k, ZERO, *both), k), start := rules.assume(k >= 0)
    )
    last = (
        rules.modus_ponens(rules.specialize(part, k), start, follows(k <= k))
        for part in conjuncts(every)
    )
    return [rules.generalize(rules.discharge(part, k >= 0), k) for part in last], None


def _at_the_start(S: Scope, outer: Scope, using: Facts) -> Iterator[Theorem]:
    for fact in using:
        with trying("take {} at the start", fact.statement):
            yield outer.reuse(fact, {S.index: ZERO}, admitted=fact.hypotheses - S.declared.keys())


def _for_each(S: Scope, claim: Term, using: Facts, prove: Prove) -> Theorem | None:
    """A claim on one value of a state, for all the members of its family."""
    if claim.op == "forall":
        found = _for_each(S, open_binder(claim, member := fresh(INT)), using, prove)
        return found and rules.generalize(found, member)
    if claim.op == "implies":
        inner = S.branch()
        inner.suppose(claim.args[0])
        found = _for_each(inner, claim.args[1], using, prove)
        return found and rules.discharge(found, claim.args[0])
    try:
        found = prove(S, claim, using)
    except ProofError:
        return None
    return found and rules.restate(claim, found)


def _up_to(claim: Term, j: Term, last: Term, at_last: Theorem, before: Theorem | None) -> Theorem:
    """A claim for all j from 0 to the last, from the claim there and that for all before it."""
    in_range, equal = (0 <= j) & (j <= last), rules.assume(eq(last, j))
    there = rules.restate(substitute(claim, {j: last}), at_last)
    moved = rules.modus_ponens(axioms.leibniz(j, claim, last, j), equal, there)
    laws, bounds = [rules.discharge(moved, equal.statement)], [*conjuncts(rules.assume(in_range))]
    cases = equal.statement
    if before:
        laws += [rules.specialize(before, j), bounds[0]]
        cases, bounds = cases | (j <= last - 1), [*bounds, gap_at(last - j)]
    found = follows(claim, by_certificate(cases, bounds), *laws)
    return rules.generalize(rules.discharge(found, in_range), j)
