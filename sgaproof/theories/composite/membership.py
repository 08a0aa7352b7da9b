"""Prove that a point lies in a set.

A member is one that a fact names, an iterate that the updates keep in the set, or a convex
combination or weighted average of members.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import all_of, exists, known
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import inside, membership_in
from sgaproof.proof.context import Context
from sgaproof.proof.engine import gathering, logic
from sgaproof.proof.engine.certificates import certified
from sgaproof.proof.engine.logic import alike, at, conclusion, conjuncts, rewrite_goal
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.errors import ProofError, trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.chords import Chords
from sgaproof.theories.composite.laws import shown_at, weights_in
from sgaproof.theories.composite.sets import ConvexSet
from sgaproof.theories.declaring import ORIGIN

MAX_DEPTH = 4  # of equations that are put in, one within another
MAX_MEMBERS = 5  # at which one step takes an inequality
MAX_MIXED = 6  # points in one convex combination


def prove_membership(S: Context, goal: Term, using: Facts) -> Theorem | None:
    """A goal `x in X`, or None."""
    X, point = goal.args[0].args
    if found := Members(S, X, using).of(point):
        return rules.restate(goal, found)
    unfolded, fold, _ = gathering.unfold(S._scope, goal, using)
    if unfolded is goal or (member := membership_in(unfolded)) is None:
        return None
    found = Members(S, member[1], using).of(member[0])
    return found and fold(rules.restate(unfolded, found))


def members(
    S: Context, X: Term | None, points: Iterable[Term], using: Facts
) -> dict[Term, list[Theorem]]:
    """Those of some points that are shown to lie in a set, each with what shows it."""
    distinct = {canonical(point): point for point in points}.values()
    if X is None:
        return {point: [] for point in islice(distinct, MAX_MEMBERS)}
    search = Members(S, X, [part for fact in using for part in conjuncts(fact)])
    shown = ((point, [found]) for point in distinct if (found := search.of(point)))
    return dict(islice(shown, MAX_MEMBERS))


@dataclass
class Members:
    """The search for the members of one set."""

    S: Context
    X: Term | None
    using: Facts
    depth: int = 0
    by_induction: bool = True

    def of(self, point: Term) -> Theorem | None:
        """That a point lies in the set."""
        assert self.X is not None
        goal = inside(point, self.X)
        found = self._stated(goal) or self._by_cases(point, goal) or self._staying(point)
        if not found and (convex := ConvexSet.find(self.S, self.X)):
            found = self.mixture(convex.chords, point)
        return found or self._by_equation(point, goal)

    def _stated(self, goal: Term) -> Theorem | None:
        scope = self.S._scope
        laws = [p for p in scope.patterns if _says_member(p.theorem.statement, goal)]
        matched = ((p, values) for p in laws for call in calls(goal) for values in p.matches(call))
        instances = (fact for match in matched for fact in scope._at(*match))
        for facts in (self.using, scope.facts, instances):
            if found := next((fact for fact in facts if alike(fact.statement, goal)), None):
                return found
        return None

    def _by_cases(self, point: Term, goal: Term) -> Theorem | None:
        if point.op != "if" or not all(sides := [self.of(side) for side in point.args[1:]]):
            return None
        equal = (axioms.congruence(goal.args[0].args[0], point, side) for side in point.args[1:])
        return certified(goal, [*filter(None, sides), *equal], 2)

    def _by_equation(self, point: Term, goal: Term) -> Theorem | None:
        if point.op not in ("var", "call") or self.depth >= MAX_DEPTH:
            return None
        for equation in self.equations(point):
            if found := replace(self, depth=self.depth + 1).of(equation.statement.args[1]):
                unfolded, fold = rewrite_goal(goal, [equation])
                return fold(rules.restate(unfolded, found))
        return None

    def equations(self, point: Term) -> Iterator[Theorem]:
        """What gives a point its value: a result, a hypothesis, or an update at some index."""
        S, scope = self.S, self.S._scope
        for fact in [*self.using, *scope.about([point], ["eq"])]:
            if gathering.is_definition(fact.statement) and alike(fact.statement.args[0], point):
                yield fact
        for update, state in self._updates().items():
            if point.op == "call" and point.args[0] is state:
                index = canonical(point.args[1] - 1 - S.now + S.index)
                if begun := scope.attempt(index >= 0, self.using, effort=0):
                    yield shown_at(S, rules.assume(update), [index], [begun])

    def _updates(self) -> dict[Term, Term]:
        updates = ((h, state) for h, (state, _) in self.S._book.updates.items())
        declared = self.S._scope.declared
        return {h: state for h, state in updates if h in declared and state.sort == (INT, VECTOR)}

    def _staying(self, point: Term) -> Theorem | None:
        """An iterate, by induction on all the states that start in the set and stay there."""
        S, k, states = self.S, self.S.index, list(self._updates().values())
        if not (self.by_induction and point.op == "call" and point.args[0] in states):
            return None
        assert self.X is not None
        outer = S._scope.without_index()
        timeless = [fact for fact in self.using if fact.hypotheses <= outer.declared.keys()]
        at_first = Members(S._within(outer), self.X, timeless, by_induction=False)
        starts = {x: found for x in states if (found := at_first.of(at(x(S.now), k, 0)))}
        while point.args[0] in starts:
            claim, inner = all_of(inside(x(S.now), self.X) for x in starts), outer.branch()
            inner.declare(k >= 0)
            general = [fact for fact in self.using if fact.hypotheses <= inner.declared.keys()]
            inner.declare(claim)
            at_next = Members(S._within(inner), self.X, general, by_induction=False)
            steps = {x: found for x in starts if (found := at_next.of(at(x(S.now), k, k + 1)))}
            if steps.keys() == starts.keys():
                base = rules.restate(at(claim, k, 0), *starts.values())
                step = rules.restate(at(claim, k, k + 1), *steps.values())
                stays = rules.induct(claim, k, as_term(0), base, step)
                S._scope.keep(_one_of(stays, inside(point.args[0](S.now), self.X), k))
                return self._stated(inside(point, self.X))
            starts = {x: starts[x] for x in steps}
        return None

    def mixture(self, chords: Chords, point: Term) -> Theorem | None:
        """What convexity says of a point that is a combination or an average of members."""
        weights = self._weights(point)
        if len(weights) == 1 and (only := next(iter(weights))).op == "sum":
            with trying("take {} as an average of members", point):
                return self._average(chords, point, only)
        if not 2 <= len(weights) <= MAX_MIXED:
            return None
        points = list(weights) if self.X is not None else []
        if all(known := [self.of(p) for p in points]):
            values = [*weights.values(), *weights, point]
            facts = [*filter(None, known), *self.using]
            with trying("take {} as a convex combination", point):
                return shown_at(self.S, chords.combination(len(weights)), values, facts)
        return None

    def _weights(self, point: Term) -> dict[Term, Term]:
        """The vectors that a point combines. A sum that a result puts in the set stays whole."""
        stated = (membership_in(fact.statement) for fact in [*self.using, *self.S._scope.facts])
        given = (p for p, X in filter(None, stated) if X is self.X)
        whole = (p for p in given if p.args and p.op != "call" and not same(p, point))
        stand_ins = {p: fresh(VECTOR, True) for p in whole}
        return {
            substitute(p, {var: q for q, var in stand_ins.items()}): c
            for p, c in weights_in(logic.replace(point, stand_ins)).items()
        }

    def _average(self, chords: Chords, point: Term, summed: Term) -> Theorem:
        (terms, start, stop), j = summed.args, fresh(INT)
        parts = weights_in(terms(j))
        [(member, weight)] = parts.items() if len(parts) == 1 else [(terms(j), as_term(1))]
        values = [bind("lambda", j, weight), bind("lambda", j, member), start, stop, point]
        return shown_at(self.S, chords.average, values, self.using, effort=2)


def in_play(points: Points) -> list[Term]:
    """The points that may be members: the arguments of functions, and the vectors in the goal."""
    vectors = (t for t in subterms(*points._stated) if t.sort == VECTOR and not t.loose)
    return [*points.every, *(t for t in vectors if t.op in ("var", "call"))]


def is_averaged(points: Points) -> bool:
    """Whether the goal has a mean, beneath which a bound should not speak of the next point."""
    return any(part.op == "expect" for part in subterms(points._stated[0]))


def a_known_member(S: Context, X: Term | None, field: Term) -> tuple[Term, list[Theorem]]:
    """Some member of a set that a sigma-field knows, with what shows that it is one."""
    if X is None:
        return ORIGIN, []
    for fact in S._scope.facts:
        member = membership_in(fact.statement)
        if member and member[1] is X and S._scope.attempt(known(member[0], field)):
            return member[0], [fact]
    raise ProofError(exists(VECTOR, lambda p: inside(p, X)), hint=f"name a fixed point of {X}")


def _says_member(law: Term, goal: Term) -> bool:
    """Whether a law may conclude that something lies in the set of a goal."""
    claim, symbols = conclusion(law), goal.args[0].args[0].variables
    parts = filter(None, map(membership_in, claim.args if claim.op == "and" else [claim]))
    return any(X.variables <= symbols for _, X in parts)


def _one_of(law: Theorem, part: Term, k: Term) -> Theorem:
    """A part of a claim that holds at every index."""
    now = rules.modus_ponens(rules.specialize(law, k), rules.assume(k >= 0))
    return rules.generalize(rules.discharge(rules.restate(part, now), k >= 0), k)
