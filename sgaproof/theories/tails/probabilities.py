"""The laws of probability that a step uses unasked. Pr[A | G] is the mean of A's indicator.

With the goal denied, each fact bounds some event's probability from below. If those events cannot
all happen, their probabilities add up to at most one less than their number. That is monotonicity,
the complement and the union bound at once. The other laws bound the tail of a quantity.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, gap, normal, same, to_term
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import (
    E,
    add_up,
    all_of,
    exp,
    finite,
    implies,
)
from sgaproof.kernel.terms import Term, as_term, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.language.notation import event_of, probability
from sgaproof.proof.context import Context
from sgaproof.proof.engine import expectations, sum_laws, termwise
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.definedness import meeting
from sgaproof.proof.engine.logic import alike, conjuncts, occurrences, replace
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.errors import ProofError, holding, note, trying
from sgaproof.proof.forms import on_parameters
from sgaproof.search.domains import needs
from sgaproof.search.elementary.lemmas import above_one_plus, positive
from sgaproof.theories.tails import outcomes
from sgaproof.theories.tails.generating import Generating, cumulant, exp_at_most, exponent, weakened
from sgaproof.theories.tails.outcomes import (
    LEFT_ALONE,
    averaged,
    bounded,
    by_logic,
    entails,
    indicator,
    is_quantified,
    leaves,
    plainly,
)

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
        return entails(S._scope, *goal.args, using, effort)
    for need in (need for need in needs(goal) if on_parameters(need.condition)):
        with meeting(S._scope, need):  # once, and for all the smaller goals below
            S._scope.attempt(need.condition, effort=effort) or S._scope.show(
                need.condition, using, effort
            )
    if goal.op != "finite" and chances(goal):
        return _Chances(S, goal, using, effort).prove()
    return _on_an_exponential(S, goal, using) if goal.op in ("le", "finite") else None


@lru_cache(maxsize=1 << 12)
def chances(term: Term) -> tuple[Term, ...]:
    """The probabilities in a term that lie in no other mean, and beneath no sum."""
    if term.op == "expect":
        return (term,) if event_of(term) is not None and not term.loose else ()
    return tuple(dict.fromkeys(p for part in term.args for p in chances(part)))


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
    if (
        goal.op == "le"
        and (advice := found.advice())
        and not S._scope.attempt(finite(*mean.args), using)
    ):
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
            sides = (
                self.scope.show(a <= b, self.using, self.effort)
                for a, b in (goal.args, goal.args[::-1])
            )
            return by_certificate(goal, list(sides))
        facts = [*self.given, *self.assumed, *self.on_means]
        for chance in dict.fromkeys(
            p for f in (goal, *(g.statement for g in facts)) for p in chances(f)
        ):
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
        theorem = rules.substitute(theorem, *chain(*((x, p) for p, x in numbers.items())))
        back = {x: p for p, x in numbers.items()}
        given = (
            rules.restate(substitute(h, back), fact)
            for h, fact in zip(supposed, facts, strict=True)
        )
        return rules.restate(
            self.goal, rules.cut(theorem, *(f for f in given if f.statement in theorem.hypotheses))
        )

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

    # Events that cannot all happen

    def _clashes(self) -> Iterator[Facts]:
        own = _likely(self.goal, self.G, holds=False)
        given, assumed = (
            [f.statement for f in facts if f.statement.op in (*ORDERS, "eq")]
            for facts in (self.given, self.assumed)
        )
        sides = [
            [_likely(f, self.G, holds) for holds in (True, False)[: 1 + (f.op == "eq")]]
            for f in (*given, *assumed)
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
        return [self._mean(count, ones)]

    def _mean(self, bound: Theorem, ones: Sequence[Term], wholes: Facts = ()) -> Theorem:
        """The mean of a bound that is linear in some indicators, and in some `wholes`."""
        exist = [*(bounded(one.args[0], self.G)[0] for one in ones), *wholes]
        means = {fact.statement.args[0]: E(*fact.statement.args) for fact in exist}
        return by_certificate(
            replace(bound.statement, means), averaged(self.scope, bound, self.G, exist)
        )

    def _pointwise(self) -> Iterator[Facts]:
        """The goal may hold with each mean taken off, as that of inclusion and exclusion does."""
        means = [t for t in _means(self.goal) if t.args[1] is self.G]
        if len(means) > 1 and not self.given:
            with trying("prove {} at each outcome", self.goal):
                low, high = replace(self.goal, {mean: mean.args[0] for mean in means}).args
                bound = self.scope.show(low <= high, self.others, min(self.effort, 1))
                wholes = [self.scope.show(finite(*mean.args), self.others) for mean in means]
                yield [self._mean(bound, [], wholes)]

    # The union bound over a range

    def _unions(self) -> Iterator[Facts]:
        for likely in _likely(self.goal, self.G, holds=False):
            event = likely.chance.args[0].args[0]
            bare = event.args[0] if event.op == "not" else event
            if is_quantified(bare) and (likely.event is bare) == (bare.op == "exists"):
                with trying("use the union bound on {}", bare):
                    yield from self._union(event, bare)

    def _union(self, event: Term, bare: Term) -> Iterator[Facts]:
        every, scope, G = (
            bare if bare.op == "forall" else outcomes.opposite(bare),
            self.scope,
            self.G,
        )
        counted, (first, stop, claim) = outcomes.none_counted(scope, every), outcomes.span(every)
        count = counted.statement.args[0].args[0]
        facts = [
            counted,
            scope.show(0 <= count),
            *([] if every is bare else [outcomes.duality(bare)]),
        ]
        one = indicator(event)
        failure = one if (event is bare) == (every is not bare) else 1 - one
        exists, linear = conjuncts(scope.detach(sum_laws.mean_of(count, G)))
        union = [self._mean(by_certificate(failure <= count, facts), [one], [exists]), linear]

        stated = [t for f in self.using for t in (f.statement, *f.hypotheses)]
        member = termwise.Member(scope, first, stop, (), self.goal, *stated)
        j, inner = member.index, member.scope
        failed = probability(~claim(j), G)
        here = outcomes.facts_at(inner, scope, self.using, j)
        assumed = (f for f in inner.about([claim(j)], (*ORDERS, "eq")) if chances(f.statement))
        bounds = [_on_failure(f.statement) for f in (*here, *assumed) if j in f.statement.variables]
        for term in (t for t in subterms(self.goal) if t.op == "sum" and not t.loose):
            if (
                term not in subterms(event)
                and same(term.args[1], first)
                and same(term.args[2], stop)
            ):
                bounds += [member.term(term), 1 - member.term(term)]
        rest = _on_failure(self.goal)  # or else each index has an equal share of the goal's bound
        for bound in dict.fromkeys([*bounds, None if rest is None else rest / (stop - first)]):
            if bound is not None and (
                each := inner.attempt(failed <= bound, [*self.others, *here], self.effort)
            ):
                yield [*union, member.summed(each)]

    # The tail of a quantity

    def _tails(self) -> Iterator[Facts]:
        for likely in _likely(self.goal, self.G, holds=False):
            one, own = likely.chance.args[0], indicator(likely.event)
            links = [] if own is one else [by_logic(1 - one <= own, [likely.event])]
            if (threshold := self._threshold(likely.event)) is not None:
                for law in Tail(self.S, likely.event, *threshold, self.G, self.others).bounds(
                    self.goal
                ):
                    yield [law, *(self._mean(link, [one, own]) for link in links)]

    def _threshold(self, event: Term) -> tuple[Term, Term] | None:
        """The X and the known a of an event that says X >= a, or X > a."""
        comparison = event.args[0] if event.op == "not" else event
        if comparison.op not in ORDERS:
            return None
        low, high = comparison.args[:: 1 if comparison is event else -1]
        if self._is_known(low):
            return high, low
        return (-low, -high) if self._is_known(high) else (high - low, as_term(0))


def _means(term: Term) -> list[Term]:
    return (
        [term]
        if term.op == "expect" and not term.loose
        else [m for t in term.args for m in _means(t)]
    )


def _speaks_of_chance(formula: Term) -> bool:
    return any(event_of(part) is not None for part in subterms(formula))


def _on_failure(formula: Term) -> Term | None:
    """The delta of Pr[A] <= delta, or of Pr[A] >= 1 - delta."""
    if formula.op in (*ORDERS, "eq"):
        low, high = formula.args
        if (event_of(low) is None) != (event_of(high) is None):
            return canonical(1 - low) if event_of(low) is None else high
    return None


class Tail:
    """Bounds on the probability of an event on which X is at least a known a."""

    def __init__(self, S: Context, event: Term, X: Term, a: Term, G: Term, using: Facts) -> None:
        self.S, self.scope, self.event, self.X, self.a, self.G, self.using = (
            S,
            S._scope,
            event,
            X,
            a,
            G,
            using,
        )

    def bounds(self, goal: Term) -> Iterator[Theorem]:
        X, a, exponential = self.X, self.a, any(t.op in ("exp", "log") for t in subterms(goal))
        stated = [goal, *(f.statement for f in (*self.using, *self.scope.about([X], ORDERS)))]
        stated = [f for f in stated if any(v.random and v in X.variables for v in f.variables)]
        inside = (m.args[0] for f in stated for m in _means(f) if event_of(m) is None)
        pairs = [(Y, c) for Y in inside if (c := self._at_the_threshold(Y)) is not None]
        constant, _ = Generating(self.S, X, self.G, ()).split(X)
        shifted = [(canonical(X - constant), a - constant)] if normal(constant).coefficients else []
        if exponential:
            for Y, c in dict.fromkeys(pair for pair in pairs if pair[0].op == "exp"):
                yield from self._at(Y.args[0] - c.args[0])
            yield from self._exponential(goal)
        for Y, c in dict.fromkeys(
            [
                *(p for p in pairs if p[0].op != "exp" or occurrences(p[0], goal)),
                (X, a),
                (X**2, a**2),
                *shifted,
            ]
        ):
            with trying("use Markov's inequality on {}", Y):
                yield self.markov(Y, c)

    def _at_the_threshold(self, Y: Term) -> Term | None:
        """What a function Y of X is at X = a."""
        X, a = self.X, self.a
        tried = [
            replace(Y, dict.fromkeys(occurrences(x, Y), a)) for x in (X, *X.args[: X.op == "abs"])
        ]
        for value in (*tried, *[canonical(Y - X + a)] * (Y.op != "exp")):
            if value is not Y and expectations.knowledge(self.scope, value, self.G).knows(value):
                return value
        return None

    def markov(self, Y: Term, c: Term, *facts: Theorem) -> Theorem:
        """c Pr[event] <= E[Y], for a Y that is not negative, and at least c on the event."""
        scope, G, event, using = self.scope, self.G, self.event, [*facts, *self.using]
        sign = scope.show(0 <= Y, using)
        exists = scope.show(finite(Y, G), using)
        above = scope.show(implies(event, c <= Y), using)
        one = indicator(event)
        below = by_certificate(c * one <= Y, [sign, above])
        laws = averaged(scope, below, G, [exists, bounded(event, G)[0]])
        return by_certificate(c * E(one, G) <= E(Y, G), laws)

    def _exponential(self, goal: Term) -> Iterator[Theorem]:
        """Chernoff's bound, on both sides for an absolute value."""
        X, a, G = self.X, self.a, self.G
        if X.op != "abs":
            yield from self.chernoff(X - a)
            return
        sides = [a <= sign * X.args[0] for sign in (1, -1)]
        tails = [Tail(self.S, side, *side.args[::-1], G, self.using) for side in sides]
        for bounds in zip(*(tail.chernoff(gap(tail.event)) for tail in tails), strict=False):
            events = [self.event, *sides]
            whole, *parts = map(indicator, events)
            split = by_certificate(whole <= add_up(parts), [])
            laws = averaged(self.scope, split, G, [bounded(event, G)[0] for event in events])
            yield by_certificate(
                E(whole, G) <= add_up(b.statement.args[1] for b in bounds), [*laws, *bounds]
            )

    def chernoff(self, excess: Term) -> Iterator[Theorem]:
        """Pr[excess >= 0] <= E[exp(t*excess)], at the best t for a quadratic psi, and at t = 1."""
        t, inner = fresh(REAL), self.scope.branch()
        inner.declare(0 <= t)
        for bound in Generating(self.S._within(inner), t * excess, self.G, self.using):
            parts = normal(cumulant(bound)).split(lambda atom: t in atom.variables)
            if parts.keys() == {(t,), (t, t)}:
                slope, curvature = to_term(parts[t,]), to_term(parts[t, t])
                best, least = -slope / (2 * curvature), -(slope**2) / (4 * curvature)
                with trying("use Chernoff's bound at {}", best):
                    if best.random:
                        yield from islice(self._at(best * excess), 1)
                    else:
                        law = weakened(self.S, self.scope.reuse(bound, {t: best}), least)
                        yield self._by(law)
        yield from self._at(excess)

    def _at(self, Y: Term) -> Iterator[Theorem]:
        for bound in Generating(self.S, Y, self.G, self.using):
            with trying("use Chernoff's bound with {}", bound.statement):
                yield self._by(weakened(self.S, bound, cancel(cumulant(bound))))

    def _by(self, bound: Theorem) -> Theorem:
        exists, mean = conjuncts(bound)
        [Y], one = exists.statement.args[0].args, indicator(self.event)
        signed = self.scope.show(implies(self.event, 0 <= Y))
        below = by_certificate(one <= exp(Y), [signed, above_one_plus(Y), positive(Y)])
        laws = averaged(self.scope, below, self.G, [exists, bounded(self.event, self.G)[0]])
        return by_certificate(E(one, self.G) <= mean.statement.args[1], [*laws, mean])
