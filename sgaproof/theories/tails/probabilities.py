"""The laws of probability that a step uses unasked. Pr[A | G] is the mean of A's indicator.

With the goal denied, each fact bounds some event's probability from below. If those events cannot
all happen, their probabilities add up to at most one less than their number. That is monotonicity,
the complement and the union bound at once. The other laws bound the tail of a quantity.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from typing import NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, gap, normal, same
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import E, add_up, all_of, finite, implies
from sgaproof.kernel.terms import Term, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.notation import event_of
from sgaproof.proof.context import Context
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.definedness import meeting
from sgaproof.proof.engine.logic import alike, conjuncts, replace
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.errors import ProofError, holding, note, trying
from sgaproof.proof.forms import on_parameters
from sgaproof.search.domains import needs
from sgaproof.theories.tails.deviations import tail_of
from sgaproof.theories.tails.exponents import cumulant, exp_at_most, exponent
from sgaproof.theories.tails.generating import Generating
from sgaproof.theories.tails.indicators import averaged, bounded, chances, outer_means
from sgaproof.theories.tails.outcomes import (
    LEFT_ALONE,
    by_logic,
    entails,
    indicator,
    is_quantified,
    leaves,
    plainly,
)
from sgaproof.theories.tails.unions import union_bounds

ORDERS = ("le", "lt")
NO_LAW = "give in `using` the probability of an event that implies this one, or a bound on a mean"
MAX_CLASHES = 4  # an equation bounds both an event and its complement


def prove(S: Context, goal: Term, using: Facts, effort: int) -> Theorem | None:
    """A goal on probabilities, on the mean of an exponential or on a quantified event; or None."""
    if goal.op == "finite" and (event := event_of(E(*goal.args))) is not None:
        return bounded(event, goal.args[1])[0]
    if goal.op == "implies" and goal.args[0].random:
        is_ours = any(map(is_quantified, leaves(goal, *(f.statement for f in using))))
        is_ours |= bool(LEFT_ALONE.get()) and not goal.args[1].random  # that an event is defined
    elif goal.op == "finite":
        is_ours = goal.args[0].op == "exp"
    else:
        is_ours = goal.op in (*ORDERS, "eq") and bool(chances(goal) or exponent(goal) is not None)
    stated = (fact.statement for fact in chain(using, S._scope.facts))
    if not is_ours or goal in LEFT_ALONE.get() or any(alike(fact, goal) for fact in stated):
        return None
    if goal.op == "implies":
        return entails(S._scope, goal.args[0], goal.args[1], using, effort)
    for need in (need for need in needs(goal) if on_parameters(need.condition)):
        with meeting(S._scope, need):  # once, and for all the smaller goals below
            if not S._scope.attempt(need.condition, effort=effort):
                S._scope.show(need.condition, using, effort)
    if goal.op != "finite" and chances(goal):
        return _Chances(S, goal, using, effort).prove()
    return _on_an_exponential(S, goal, using) if goal.op in ("le", "finite") else None


def _on_an_exponential(S: Context, goal: Term, using: Facts) -> Theorem | None:
    mean = E(*goal.args) if goal.op == "finite" else goal.args[0]
    with holding(LEFT_ALONE, LEFT_ALONE.get() | {goal, finite(*mean.args)}):
        found = Generating(S, mean.args[0].args[0], mean.args[1], using)
        for bound in found if found.parts else ():
            exists, below = conjuncts(bound)
            note("a bound on the moment generating function: {}", below.statement)
            if goal.op == "finite":
                return exists
            with trying("compare {} with the goal", below.statement):
                above = exp_at_most(S, cumulant(bound), goal.args[1], using)
                return rules.restate(goal, by_certificate(goal, [below, above]), exists)
    advice = found.advice() if goal.op == "le" else ""
    if advice and not S._scope.attempt(finite(*mean.args), using):
        raise ProofError(goal, hint=advice)
    return None


def _denied(event: Term) -> Term:
    return event.args[0] if event.op == "not" else ~event


class _Likely(NamedTuple):
    """An event whose probability is bounded from below: that of `chance`, or its complement."""

    event: Term
    chance: Term


def _likely(formula: Term, field: Term, holds: bool = True) -> list[_Likely]:
    """The events that a comparison makes likely, if it holds; or if it fails."""
    found = []
    for chance in (p for p in chances(formula) if same(p.args[1], field)):
        [atom], event = normal(chance).atoms(), chance.args[0].args[0]
        weights = [c for m, c in normal(gap(formula)).coefficients.items() if atom in m]
        if weights:
            found.append(_Likely(event if (weights[0] > 0) == holds else _denied(event), chance))
    return found


class _Chances:
    """Proves one comparison of probabilities, by one group of laws after another."""

    def __init__(self, S: Context, goal: Term, using: Facts, effort: int) -> None:
        self.S, self.scope, self.goal, self.using, self.effort = S, S._scope, goal, using, effort
        self.G = chances(goal)[0].args[1]
        self.others = [fact for fact in using if not _speaks_of_chance(fact.statement)]
        self.on_means = [f for f in self.others if self._is_known(f.statement)]
        self.given = [self._here(fact) for fact in using if _speaks_of_chance(fact.statement)]
        stated = (f for f in self.scope.about([goal], (*ORDERS, "eq")) if chances(f.statement))
        self.assumed = [self._here(fact) for fact in stated]
        self.missing: ProofError | None = None

    def prove(self) -> Theorem:
        goal = self.goal
        if goal.op == "eq":
            sides = (a <= b for a, b in (goal.args, goal.args[::-1]))
            return by_certificate(
                goal, [self.scope.show(s, self.using, self.effort) for s in sides]
            )
        facts = [*self.given, *self.assumed, *self.on_means]
        for chance in chances(all_of([goal, *(fact.statement for fact in facts)])):
            facts += bounded(chance.args[0].args[0], chance.args[1])[1:]
        for laws in chain([()], *self._sources()):
            for law in laws:
                note("a law of probability: {}", law.statement)
            with trying("finish with these laws"):
                return self._finish([*facts, *laws], min(self.effort, 1 + bool(laws)))
        if self.scope.coins or self.scope.picks:  # the engine knows their laws
            with trying("work out the probabilities"):
                return plainly(self.scope, goal, self.using, min(self.effort, 1))
        advice = Generating(self.S, chances(goal)[0].args[0], self.G, self.using).advice()
        raise self.missing or ProofError(goal, hint=advice or NO_LAW)

    def _sources(self) -> list[Iterator[Facts]]:
        """The kinds of laws, the likeliest first. A mere side condition gets few of them."""
        if self.effort < 2:
            return [self._clashes()] if self.given else []
        events = [p.args[0].args[0] for fact in self.given for p in chances(fact.statement)]
        if len(chances(self.goal)) > 1 or any(map(is_quantified, leaves(*events))):
            return [self._pointwise(), self._clashes(), self._unions(), self._tails()]
        if self.given:
            return [self._unions(), self._clashes(), self._tails()]
        return [self._unions(), self._tails(), self._pointwise(), self._clashes()]

    def _finish(self, facts: Facts, effort: int) -> Theorem:
        """The goal, with a mere number for each probability: the events have had their say."""
        stated = [self.goal, *(fact.statement for fact in facts)]
        numbers = {canonical(p): fresh(REAL, p.random) for f in stated for p in chances(f)}
        stand_ins = {p: numbers[canonical(p)] for f in stated for p in chances(f)}
        goal, *supposed = (replace(formula, stand_ins) for formula in stated)
        inner = self.scope.branch()
        theorem = inner.show(goal, [inner.declare(h, automatic=False) for h in supposed], effort)
        back = {x: p for p, x in numbers.items()}
        theorem = rules.substitute(theorem, *chain(*back.items()))
        given = {substitute(h, back): fact for h, fact in zip(supposed, facts, strict=True)}
        used = (rules.restate(h, fact) for h, fact in given.items() if h in theorem.hypotheses)
        return rules.restate(self.goal, rules.cut(theorem, *used))

    def _is_known(self, formula: Term) -> bool:
        return expectations.knowledge(self.scope, formula, self.G).knows(formula)

    def _here(self, fact: Theorem) -> Theorem:
        """A bound on probabilities given more than G, averaged."""
        finer = [p for p in chances(fact.statement) if not same(p.args[1], self.G)]
        if finer and fact.statement.op in (*ORDERS, "eq"):
            with trying("average {}", fact.statement):
                laws = []
                for chance in finer:
                    one, H = chance.args
                    exists = bounded(one.args[0], self.G)[0]
                    laws += expectations.tower(self.scope, one, self.G, H, [exists])[1:]
                here = replace(fact.statement, {p: E(p.args[0], self.G) for p in finer})
                here = here if here.op == "eq" else here.args[0] <= here.args[1]
                return plainly(self.scope, here, [fact, *laws], 1)
        return fact

    def _clashes(self) -> Iterator[Facts]:
        own = _likely(self.goal, self.G, holds=False)
        stated = (fact.statement for fact in (*self.given, *self.assumed))
        sides = [
            [_likely(formula, self.G, holds) for holds in (True, False)[: 1 + (formula.op == "eq")]]
            for formula in stated
            if formula.op in (*ORDERS, "eq")
        ]
        for chosen in islice(product(*sides), MAX_CLASHES):
            others = list(dict.fromkeys(e for each in chosen for e in each))
            found = self._clash(own, others)
            yield from filter(None, [found])
            # An event that is not needed only adds to the risk.
            for spare in list(others) if found else ():
                if fewer := self._clash(own, rest := [e for e in others if e is not spare]):
                    others = rest
                    yield fewer

    def _clash(self, own: Sequence[_Likely], others: Sequence[_Likely]) -> Facts:
        if not own:
            return []
        # The event that the goal wants to be likely is the one to derive from the rest.
        last = next((e for e in own if e.event is not e.chance.args[0].args[0]), own[0])
        events = [e for e in (*others, *own) if e is not last]
        condition, conclusion = all_of(e.event for e in events), _denied(last.event)
        # The bounds of this theory are full of logarithms, whose signs a step finds only late.
        logs = {t for t in subterms(conclusion, condition) if t.op == "log" and on_parameters(t)}
        signs = (self.scope.attempt(0 <= t, effort=self.effort) for t in sorted(logs, key=by_order))
        using = [*self.others, *filter(None, signs)]
        try:
            if events or any(map(is_quantified, leaves(conclusion))):
                fact = entails(self.scope, condition, conclusion, using, self.effort)
            else:
                fact = self.scope.show(conclusion, using, min(self.effort, 1))
        except ProofError as error:
            self.missing = self.missing or (error if others else None)
            note("could not show that {}", implies(condition, conclusion))
            return []
        events.append(last)
        ones = [e.chance.args[0] for e in events]
        counted = (
            one if e.event is one.args[0] else 1 - one for e, one in zip(events, ones, strict=True)
        )
        count = by_logic(add_up(counted) <= len(events) - 1, [one.args[0] for one in ones], fact)
        return [averaged(self.scope, count, self.G)]

    def _pointwise(self) -> Iterator[Facts]:
        """The goal may hold with each mean taken off, as that of inclusion and exclusion does."""
        means = [t for t in outer_means(self.goal) if t.args[1] is self.G]
        if len(means) > 1 and not self.given:
            with trying("prove {} at each outcome", self.goal):
                low, high = replace(self.goal, {mean: mean.args[0] for mean in means}).args
                bound = self.scope.show(low <= high, self.others, min(self.effort, 1))
                wholes = [self.scope.show(finite(*mean.args), self.others) for mean in means]
                yield [averaged(self.scope, bound, self.G, *wholes)]

    def _unions(self) -> Iterator[Facts]:
        for likely in _likely(self.goal, self.G, holds=False):
            event = likely.chance.args[0].args[0]
            bare = event.args[0] if event.op == "not" else event
            if is_quantified(bare) and (likely.event is bare) == (bare.op == "exists"):
                with trying("use the union bound on {}", bare):
                    yield from union_bounds(self.scope, self.goal, likely.chance, self.using)

    def _tails(self) -> Iterator[Facts]:
        for event, chance in _likely(self.goal, self.G, holds=False):
            if tail := tail_of(self.S, event, self.G, self.others):
                one, own = chance.args[0], indicator(event)
                links = [] if own is one else [by_logic(1 - one <= own, [event])]
                complement = [averaged(self.scope, link, self.G) for link in links]
                yield from ([law, *complement] for law in tail.bounds(self.goal))


def _speaks_of_chance(formula: Term) -> bool:
    return any(event_of(part) is not None for part in subterms(formula))
