"""Prove that a term has a finite moment, where Hoelder's inequality alone does not show it.

A term has a moment if its parts have, if something with that moment bounds it, or if its mean given
a later past has a bound with a mean. A state has one by induction along the updates.
"""

from collections.abc import Iterator
from contextvars import ContextVar
from functools import partial
from math import ceil

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import ADDITIVE, BILINEAR, NORMS, Knowledge
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import INT, OPERATOR, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, coarser, eq, finite, known, norm
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import iterates, stages
from sgaproof.proof.engine.expectations import knowing, knows, premises
from sgaproof.proof.engine.integers import by_cases
from sgaproof.proof.engine.integrability import sizes
from sgaproof.proof.engine.integrability.compactness import Bounded
from sgaproof.proof.engine.integrability.domination import by_conditioning, dominated
from sgaproof.proof.engine.integrability.norm_laws import (
    PRODUCTS,
    X,
    factored,
    sides,
    within,
)
from sgaproof.proof.engine.integrability.witnesses import released
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import conjuncts, follows, occurrences, reverse, rewrite
from sgaproof.proof.engine.means import means_in
from sgaproof.proof.engine.members import Loop
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import holding, trying

MAX_ORDER, MAX_DEPTH, MAX_TRIED = 16, 48, 500
SOUGHT: ContextVar[tuple[tuple[Term, Term], ...]] = ContextVar("sought", default=())
MISSING: ContextVar[list[tuple[Term, int]] | None] = ContextVar("missing", default=None)


def has_mean(S: Scope, term: Term, field: Term, using: Facts = ()) -> Theorem | None:
    """That a term has a finite mean given a sigma-field."""
    if (term, field) in SOUGHT.get():
        return None
    with holding(SOUGHT, (*SOUGHT.get(), (term, field))):
        size = Moments(S, field, using).of(term, 1)
    return size and expectation.integrable(term, field, size)


def lacking(S: Scope, term: Term, field: Term, using: Facts = ()) -> list[tuple[Term, int]]:
    """The moments that were sought in vain for the mean of a term, the innermost first."""
    missing: list[tuple[Term, int]] = []
    with holding(MISSING, missing), holding(iterates.AFRESH, True):
        return [] if Moments(S, field, using).of(term, 1) else missing


class Moments:
    """The moments of terms given one sigma-field. Each is a theorem `finite(|t|**p, field)`."""

    def __init__(self, S: Scope, field: Term, using: Facts, depth: int = 0) -> None:
        self.S, self.field, self.using, self.depth = knowing(S, using).branch(), field, using, depth
        self.sizes = sizes.Sizes(self.S, field, using)
        self.bounded = Bounded(self.S, field, using)
        self.laws = iterates.recursions(S)
        self._found: dict[tuple[Term, int], Theorem] = {}
        self._failed: set[tuple[Term, int]] = set()
        self._begun: list[tuple[Term, int]] = []  # a bound may lead back to one of these
        self._tried = 0

    def of(self, term: Term, order: int) -> Theorem | None:
        if (goal := (term, order)) in self._found:
            return self._found[goal]
        too_much = order > MAX_ORDER or self.depth > MAX_DEPTH or self._tried > MAX_TRIED
        if too_much or goal in self._failed or goal in self._begun:
            return None
        self._begun.append(goal)
        self.depth, self._tried = self.depth + 1, self._tried + 1
        found = next(filter(None, self._ways(term, order)), None)
        self.depth -= 1
        self._begun.pop()
        if found:
            self._found[goal] = found
        else:
            self._failed.add(goal)
            if (missing := MISSING.get()) is not None:
                missing.append(goal)
        return found

    def of_next(self, state: Term, order: int) -> Theorem | None:
        """The moment of a state, for which its update is the likeliest way."""
        law = self.laws[iterates.head(state)]
        if law.is_near(self.S, state):
            with trying("unfold {}", state):
                if found := self._equal(law.unfolded(self.S, state), order):
                    return found
        return self.of(state, order)

    def _keep(self, fact: Theorem) -> None:
        """Keep a new fact, and forget what has failed without it."""
        if all(fact.statement is not old.statement for old in self.S.facts):
            self.S.keep(fact)
            self._failed.clear()

    def _ways(self, term: Term, order: int) -> Iterator[Theorem | None]:
        yield self._by_hoelder(term, order)
        if term.op in ("call", "var", "sum", "expect"):
            yield from self._of_atom(term, order)
        else:
            yield from self._by_form(term, order)
            yield from (self._below(bound, order) for bound in self.sizes.stated(term))
        equations = [fact for fact in self.using if fact.statement.op == "eq"]
        yield from self._by_equations(term, order, [*equations, *map(reverse, equations)])
        if self._not_random(term):
            yield self._by_hoelder(term, order)
        if term.op in ("exp", "power") or (term.op == "call" and term.args[1].sort == VECTOR):
            bound = self.bounded.constant(term)
            found = bound and self._below(bound, order)
            yield found and released(found)

    def _by_hoelder(self, term: Term, order: int, *parts: Theorem | None) -> Theorem | None:
        """From the moments of some parts, and what the scope says."""
        if not all(parts):
            return None
        size = norm(term) ** order
        facts = [*filter(None, parts), *premises(self.S, size, self.field, moments=not parts)]
        if Knowledge(self.field, [fact.statement for fact in facts]).weight(size) > 1:
            return None
        return expectation.integrable(size, self.field, *facts)

    def _from_all(self, term: Term, order: int, parts: list[Term], each: int) -> Theorem | None:
        found = []
        for part in parts:
            if (moment := self.of(part, each)) is None:
                return None
            found.append(moment)
        return self._by_hoelder(term, order, *found)

    def _below(self, bound: Theorem, order: int) -> Theorem | None:
        """From `0 <= size <= M`, that a power of the size has a mean."""
        size, high = sides(bound)
        if same(size, high) or (above := self.of(high, order)) is None:
            return None
        return dominated(bound, above, order)

    def _equal(self, equation: Theorem, order: int) -> Theorem | None:
        term, value = equation.statement.args
        if (found := self.of(value, order)) is None:
            return None
        hole = fresh(REAL if term.sort in SCALARS else term.sort, True)
        law = axioms.leibniz(hole, finite(norm(hole) ** order, self.field), value, term)
        return rules.modus_ponens(law, reverse(equation), found)

    def _by_equations(self, term: Term, order: int, facts: Facts) -> Iterator[Theorem | None]:
        for equation in (fact for fact in facts if fact.statement.op == "eq"):
            left, right = equation.statement.args
            if left.sort == term.sort and same(left, term) and not occurrences(term, right):
                yield self._equal(rules.restate(eq(term, right), equation), order)

    def _by_form(self, term: Term, order: int) -> Iterator[Theorem | None]:
        op, parts = term.op, list(term.args)
        unknown = [part for part in parts if not self.sizes.knows(part)]
        if op == "if" and not parts[0].random:
            yield self._in_each_case(term, order)
            return
        if op in ADDITIVE | NORMS | {"min", "max", "if"}:
            yield self._from_all(term, order, parts[op == "if" :], order)
        elif op == "pow":
            yield self._from_all(term, order, parts, order * term.data)
        elif (op in BILINEAR and len(unknown) == 1) or (op == "div" and parts[1] not in unknown):
            yield self._from_all(term, order, unknown, order)
            return
        elif op == "root" and (sign := self.sizes.sign(parts[0])):
            law = lemma(0 <= X, within(abs(term.with_args([X])) ** term.data, abs(X)))
            each = ceil(order / term.data)
            if found := self._below(applied(law, {X: parts[0]}, sign), each):
                claim = finite(norm(term) ** (each * term.data), self.field)
                yield self._by_hoelder(term, order, rules.restate(claim, found))
        if op not in ("add", "neg", *NORMS) and term.sort != OPERATOR:
            bound = self.sizes.bound(term)
            if op not in PRODUCTS or self._simpler(term, sides(bound)[1]):
                yield self._below(bound, order)
            if op in PRODUCTS:
                yield from self._of_product(term, order)
        if op == "matmul":
            yield self._from_all(term, order, unknown, 2 * order)
        if op in ("matmul", "outer") and (spelt := canonical(term)).op not in ("matmul", "outer"):
            yield self._equal(follows(eq(term, spelt)), order)

    def _unknown_factors(self, term: Term) -> list[Term]:
        return [t for t in factored(term, self.sizes.knows)[1] if not self.sizes.knows(t)]

    def _simpler(self, term: Term, bound: Term) -> bool:
        return len(self._unknown_factors(bound)) < len(self._unknown_factors(term))

    def _in_each_case(self, term: Term, order: int) -> Theorem | None:
        condition, a, b = term.args

        def prove(T: Scope, case: Term) -> Theorem | None:
            equation = follows(eq(term, a if case is condition else b), T.shown[case])
            return Moments(T, self.field, self.using, self.depth)._equal(equation, order)

        goal = finite(norm(term) ** order, self.field)
        return by_cases(self.S, goal, [condition, ~condition], prove)

    def _of_product(self, term: Term, order: int) -> Iterator[Theorem | None]:
        """By Hoelder's inequality, or else by the mean of its last draw."""
        whole, factors = factored(term, self.sizes.knows)
        unknown = [t for t in factors if not self.sizes.knows(t)]
        if factors == [term]:
            return
        if holder := self._from_all(high := sides(whole)[1], order, unknown, order * len(unknown)):
            self._found[high, order] = holder
            yield self._below(whole, order)
        for drawn in dict.fromkeys(t for t in unknown if t.op in ("call", "var")):
            yield self._by_conditioning(term, drawn, order)
        for part in (t for t in unknown if t.op == "add" and len(unknown) > 1):
            if (spelt := canonical(term)).op == "add" and part not in subterms(spelt):
                yield self._equal(follows(eq(term, spelt)), order)

    def _by_conditioning(self, term: Term, drawn: Term, order: int) -> Theorem | None:
        return by_conditioning(self.S, term, drawn, order, self.field, self.using, self.of)

    def _of_atom(self, term: Term, order: int) -> Iterator[Theorem | None]:
        S, law = self.S, self.laws.get(iterates.head(term))
        if law and law.gives(term):
            yield from self._of_state(law, term, order)
        if loop := stages.loop_of(S, term):
            yield from self._in_a_loop(loop, term, order)
        if term.op == "expect" and order == 1:
            inside, later = term.args
            if (finer := S.attempt(coarser(self.field, later))) and (size := self.of(inside, 1)):
                exists = expectation.integrable(inside, self.field, size)
                tower = rules.modus_ponens(axioms.tower(inside, self.field, later), finer, exists)
                yield self._by_hoelder(term, 1, list(conjuncts(tower))[1])
            elif self.field is not TRIVIAL and (plain := S.attempt(finite(term), self.using)):
                self._keep(plain)
                yield self._by_hoelder(term, 1)
        if term.op == "expect" and order == 2 and (square := self.of(term.args[0], 2)):
            self._keep(square)
            above = E(norm(term.args[0]) ** 2, term.args[1])
            if jensen := S.attempt(within(norm(term) ** 2, above)):
                yield self._by_hoelder(term, 2, self._below(jensen, 1))
        yield self._by_conditioning(term, term, order)
        at_a_point = term.op == "call" and term.args[1].sort == VECTOR
        if at_a_point and order <= 2 and (square := self.of(term.args[1], 2)):
            self._keep(square)  # a class of functions may have a law that waits for this
            yield self._by_hoelder(term, order)
        yield from (self._below(bound, order) for bound in self.sizes.stated(term))
        equations = list(S.about([term], ["eq"]))
        yield from self._by_equations(term, order, equations)
        if at_a_point:
            for facts in S.owner._growth(S, term):
                yield from (self._below(b, order) for b in self.sizes.stated(term, facts))
            # The gradient of a cost may be known only as the mean of a sampled one.
            yield from self._by_equations(term, order, [*map(reverse, means_in(equations))])

    def _of_state(
        self, law: iterates.Recursion, term: Term, order: int
    ) -> Iterator[Theorem | None]:
        S, index = self.S, iterates.indices(term)[0]
        is_member = len(iterates.indices(term)) > 1 and not law.defines and order <= 2
        if is_member and (every := iterates.at_every_index(S, law.state, 2, (), _of_one_value)):
            self._keep(every)  # one induction serves every step, and unfolding a family is slow
            yield self._by_hoelder(term, order)
        if law.defines or law.is_near(S, term):
            with trying("unfold {}", term):
                yield self._equal(law.unfolded(S, term), order)
        if law.defines:
            return
        # Only second moments pass through a gradient, so they may be easier than first ones.
        for n in [2, 1] if order == 1 and term.sort == VECTOR else [order]:
            if every := iterates.at_every_index(S, law.state, n, self.using, _of_one_value):
                self._keep(every)
                yield self._by_hoelder(term, order)
                break
        if not index.random and not S.attempt(law.first <= index, effort=0):
            yield self._with_history(law, term, order)

    def _in_a_loop(self, loop: Loop, term: Term, order: int) -> Iterator[Theorem | None]:
        if equation := stages.given_by(self.S, loop, term):
            yield self._equal(equation, order)
        for n in [2, 1] if order == 1 and term.sort == VECTOR else [order]:
            moment = partial(_in_another_scope, self, n)
            if every := stages.at_every_stage(self.S, loop, term, n, self.field, moment):
                self._keep(every)
                yield self._by_hoelder(term, order)

    def _with_history(self, law: iterates.Recursion, term: Term, order: int) -> Theorem | None:
        """A state at an index that may lie before the start, where its values are fixed."""
        index, *members = iterates.indices(term)
        fixed = (f.statement.args[0] for f in self.S.facts if f.statement.op == "known")
        starts = (t.args[1] for t in fixed if t.op == "call" and t.args[0] is law.state)
        numbers = [i for i in starts if i.op == "number" and i.data < law.first]
        before = [eq(index, i) for i in dict.fromkeys(numbers)] or [index <= law.first - 1]

        def prove(T: Scope, case: Term) -> Theorem | None:
            if case.op != "eq":
                return Moments(T, self.field, self.using)._by_hoelder(term, order)
            found = Moments(T, self.field, self.using).of(law.state(case.args[1], *members), order)
            i = fresh(INT)
            claim = finite(norm(law.state(i, *members)) ** order, self.field)
            move = axioms.leibniz(i, claim, case.args[1], index)
            return found and rules.modus_ponens(move, reverse(T.shown[case]), found)

        goal = finite(norm(term) ** order, self.field)
        return by_cases(self.S, goal, [law.first <= index, *before], prove)

    def _not_random(self, term: Term) -> bool:
        """Keep that each state in a term is not random, if no draw lies behind any of them."""
        states = [x for x in self.laws if x in term.variables and not self.laws[x].defines]
        symbols = {x for x in term.variables if x.random}
        if not states or term.op != "call" or iterates.head(term) in states:
            return False
        if not symbols.union(*(iterates.behind(self.laws, x) for x in states)) <= self.laws.keys():
            return False
        found = [
            iterates.at_every_index(self.S, x, iterates.FIXED, self.using, _of_one_value)
            for x in states
        ]
        for law in filter(None, found):
            self._keep(law)
        return all(found)


def _in_another_scope(moments: Moments, order: int, S: Scope, term: Term) -> Theorem | None:
    return Moments(S, moments.field, moments.using).of(term, order)


def _of_one_value(S: Scope, claim: Term, using: Facts) -> Theorem | None:
    """The base or the step of an induction along the updates."""
    size = claim.args[0]
    if claim.op == "finite":
        base, order = (size.args[0], size.data) if size.op == "pow" else (size, 1)
        return Moments(S, TRIVIAL, using).of_next(base.args[0], order)
    laws = iterates.recursions(S)
    if not knows(S, size, TRIVIAL):
        equation = laws[iterates.head(size)].at(S, size)
        for x in (x for x in laws if x in equation.statement.args[1].variables):
            if not laws[x].defines and (
                law := iterates.at_every_index(S, x, iterates.FIXED, using, _of_one_value)
            ):
                S.keep(law)
        return rewrite(S.show(known(equation.statement.args[1], TRIVIAL)), [reverse(equation)])
    return S.show(claim)
