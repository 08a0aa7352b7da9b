"""Take a general fact at the indices, members and points that a line speaks of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, LINEAR, REAL, VECTOR
from sgaproof.kernel.terms import Term, fresh, open_binder, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import SET, membership_in
from sgaproof.papers.tactics.forms import Forms
from sgaproof.papers.tactics.fractions import vanishes
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.engine.logic import at, conjuncts, tidy_indices
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget

COMPARISONS = ("le", "lt", "eq")
MAX_POINTS, MAX_INSTANCES = 7, 150
Slot = tuple[Term, int]  # a function or a sequence, and which of its arguments is meant


class Candidate(NamedTuple):
    """A comparison that may serve a line. It is proved only if it is chosen."""

    formula: Term
    prove: Callable[[], Theorem]
    cost: float

    @staticmethod
    def of(theorem: Theorem, cost: float) -> Iterator[Candidate]:
        for part in conjuncts(theorem):
            if part.statement.op in COMPARISONS:
                yield Candidate(part.statement, partial(rules.restate, part.statement, part), cost)


@lru_cache(maxsize=1 << 14)
def _arguments(call: Term) -> list[tuple[Slot, Term]]:
    """The arguments of x(k, i) or of grad f(y), each with its slot."""
    function, found = call, list[Term]()
    while function.op in ("call", "grad", "hessian"):
        function, found = function.args[0], [*function.args[1:], *found]
    return [((function, position), argument) for position, argument in enumerate(found)]


@lru_cache(maxsize=1 << 14)
def values_in(term: Term) -> frozenset[Term]:
    """The values of sequences and functions in a term, other than parameters."""
    found = (t for t in calls(term) if t.sort in LINEAR and t.args[0].sort != SET)
    return frozenset(canonical(t) for t in found if not on_numbers(t))


class InPlay:
    """The calls in some terms, as they are written and in normal form."""

    def __init__(self, forms: Forms, terms: Sequence[Term]) -> None:
        self.forms, simple = forms, forms.atoms(*terms)
        self.terms = [*terms, *simple]
        self.values = frozenset().union(*map(values_in, simple))
        self.indices = frozenset[Term]().union(*(term.variables for term in terms))
        self.written = {*map(canonical, calls(*self.terms))}
        self.picks = {t for t in calls(*simple) if t.sort == INT}
        self.slots: dict[Slot, dict[Term, None]] = {}
        points: dict[Term, None] = {}
        for call in calls(*self.terms):
            for slot, argument in _arguments(call):
                self.slots.setdefault(slot, {})[tidy_indices(argument)] = None
            if call.args[1].sort == VECTOR:
                points[call.args[1]] = None
        solutions = [a.solution for a in forms.S._assumptions if a.solution is not None]
        vectors = (t for t in subterms(*terms) if t.op in ("var", "call") and t.sort == VECTOR)
        plain = (t for t in vectors if not t.loose and (t.op == "var" or t.args[0].op != "grad"))
        self.points, self.solutions = self.distinct([*points, *solutions]), {*solutions}
        slopes = (t for t in calls(*terms) if t.args[0].op == "grad")
        self.vectors = self.distinct([*self.points, *plain])
        self.directions = self.distinct([*self.vectors, *slopes])

    def distinct(self, terms: Iterable[Term]) -> list[Term]:
        found: dict[Term, Term] = {}
        for term in terms:
            found.setdefault(canonical(self.forms.simple(term)), term)
        return list(found.values())[:MAX_POINTS]

    def are_far_apart(self, points: Sequence[Term]) -> bool:
        """Whether two points are of times such as 0 and k, and no product here joins them."""
        if len(points) != 2 or sums_in(*points):
            return False
        states = ([t for t in calls(x) if t.args[0].op == "var"] for x in points)
        first, second = ({t for t in some if t.args[0].sort == (INT, VECTOR)} for some in states)
        pairs = [(a, b) for a in first for b in second if a.args[0] is b.args[0]]
        if not pairs or any(normal(a.args[1] - b.args[1]).constant() is not None for a, b in pairs):
            return False
        products = ({*calls(t)} for t in subterms(*self.terms) if t.op in ("norm", "dot"))
        return not any(first & some and second & some for some in products)

    def missing(self, wanted: Iterable[Term], families: Iterable[Term]) -> int:
        """How many values of functions some calls would bring in, and some x(k) of a family."""
        unwritten = (call for call in wanted if canonical(call) not in self.written)
        simple = (canonical(self.forms.simple(call)) for call in unwritten)
        new = frozenset().union(*map(values_in, simple)) - self.values
        moving = (
            t
            for t in new
            if t.random or any(x.sort == VECTOR for x in t.variables - self.solutions)
        )
        return sum(map(self._weight, moving)) + 2 * len({*map(canonical, families)} - self.written)

    def _weight(self, call: Term) -> int:
        """At an average a gradient cancels, and nothing is known of a draw at a later point."""
        ((function, _), time), *_, (_, point) = _arguments(call) * 2
        if function.random and time.sort == INT and point.sort == VECTOR:
            after = canonical(at(self.forms.S.past, self.forms.S.index, time))
            if not self.forms.scope.later and not self.forms.knows(point, after):
                return MAX_POINTS
        return not sums_in(call)


class Law:
    """A fact with its free indices and its quantifiers opened."""

    def __init__(self, scope: Scope, theorem: Theorem, cost: float, using: Facts = ()) -> None:
        self.theorem, self.cost, self.using = theorem, cost, using
        body = theorem.statement
        indices = (scope.index, *scope.running)
        special = [
            h for h in theorem.hypotheses if [*calls(h)] or not on_numbers(h)
        ]  # as in an induction
        self.free = [
            k for k in indices if k in body.variables and not any(k in h.variables for h in special)
        ]
        self.bound: list[Term] = []
        self.conditions: list[Term] = []
        while body.op in ("forall", "implies", "always"):
            if body.op == "forall":
                self.bound.append(fresh(*body.data))
            self.conditions += body.args[:1] if body.op == "implies" else []
            body = open_binder(body, self.bound[-1]) if body.op == "forall" else body.args[-1]
        parts = body.args if body.op == "and" else [body]
        self.parts = [part for part in parts if part.op in COMPARISONS]
        self.variables = [*self.free, *self.bound]
        self.conditions += [h for h in theorem.hypotheses if not h.variables.isdisjoint(self.free)]
        self.calls = [call for call in calls(*self.parts) if call.sort in LINEAR]
        self.families = [x for x in calls(*sums_in(*self.parts)) if x.sort == (INT, VECTOR)]
        self.places = [*dict.fromkeys(x for call in calls(*self.parts) for x in _arguments(call))]
        named = (part.args[0] for part in self.parts if part.op == "eq")
        self.defined = [x for x in named if x.op == "call" and on_numbers(x)]  # as a potential is
        self.symbols = theorem.statement.variables
        self.on_numbers = all(map(on_numbers, self.parts))

    def _choices(self, var: Term, play: InPlay) -> list[Term]:
        places = [(slot, x) for slot, x in self.places if var in x.variables]
        found: dict[Term, None] = {}
        for slot, argument in places:
            if argument is var:
                found |= play.slots.get(slot, {})
            elif var.sort == INT == argument.sort and normal(argument - var).constant() is not None:
                found |= {canonical(x - argument + var): None for x in play.slots.get(slot, ())}
            elif var.sort == REAL and argument.sort == VECTOR:  # the t of f(x + t*d)
                found |= {t: None for x in play.slots.get(slot, ()) for t in _coefficients(x)}
        if var.sort == VECTOR:
            called = any(argument is var for _, argument in places)
            found = dict.fromkeys(
                play.distinct([*found, *(play.points if called else play.directions)])
            )
        elif var.sort == INT:
            return list(dict.fromkeys(map(canonical, [*found, *{var} & play.indices])))
        return [x for x in found if var.random or not x.random]

    def instances(self, play: InPlay, allowed: int, plainly: bool = False) -> Iterator[Candidate]:
        """The instances that bring in no more than `allowed` new values.

        One that is taken `plainly`, at an index that is a mere variable or to give the value of
        a number in play, may bring in any number.
        """
        scope, choices = play.forms.scope, [self._choices(x, play) for x in self.variables]
        if any(x.sort == REAL and all(x is not y for _, y in self.places) for x in self.bound):
            allowed = 0  # a number such as the t of f(x + t*d) is a guess, which must be exact
        for chosen in islice(product(*choices), MAX_INSTANCES):
            values = dict(zip(self.variables, chosen, strict=True))
            points = [x for x in chosen if x.sort == VECTOR]
            if len({*points}) < len(points) or (allowed < 2 and play.are_far_apart(points)):
                continue
            budget.charge(40 + 25 * len(self.calls))
            there = partial(_at, values)
            if any(x.random and x not in play.picks for x in chosen if x.sort == INT):
                continue  # beneath a mean, the sum over the members serves
            if any(_fails(scope, there(condition)) for condition in self.conditions):
                continue
            plain = plainly and all(x.op == "var" and x.sort == INT for x in chosen)
            plain |= plainly and any(canonical(there(x)) in play.written for x in self.defined)
            if plain or play.missing(map(there, self.calls), map(there, self.families)) <= allowed:
                for part in map(there, self.parts):
                    yield Candidate(part, partial(self._prove, scope, values, part), self.cost)

    def _prove(self, scope: Scope, values: Mapping[Term, Term], part: Term) -> Theorem:
        fixed = {k: values[k] for k in self.free if values[k] is not k and not values[k].random}
        picked = {k: fresh(INT) for k in self.free if values[k].random}
        theorem = self.theorem
        for i in picked:
            theorem = scope.at_member(theorem, i, values[i])
        if fixed:
            others = theorem.hypotheses - scope.declared.keys()
            admitted = [h for h in others if h.variables.isdisjoint(fixed)]
            theorem = scope.reuse(theorem, fixed, admitted=admitted or None, effort=1)
        theorem = scope.instantiate(theorem, [values[x] for x in self.bound], self.using, 1)
        while theorem.statement.op == "implies":
            theorem = scope.detach(theorem, self.using, 1)
        for fact in conjuncts(theorem):
            if fact.statement.op == part.op and same(fact.statement, part):
                return rules.restate(part, fact)
        raise ProofError(part)


def _coefficients(point: Term) -> list[Term]:
    parts = normal(point).split(lambda atom: atom.sort == VECTOR).values()
    return sorted({to_term(c) for c in parts if c.constant() != 1}, key=by_order)


def _at(values: Mapping[Term, Term], term: Term) -> Term:
    return tidy_indices(substitute(term, values, pathwise=True))


@lru_cache(maxsize=1 << 12)
def _is_affine(point: Term) -> bool:
    """Whether it is a point or an average of points, as x - gamma*g and a gradient are not."""
    parts = normal(point).split(lambda atom: atom.sort == VECTOR)
    if any(x.op == "call" and x.args[0].op == "grad" for (x,) in parts):
        return False
    with budget.uncharged():
        rest = Polynomial.sum([*parts.values(), -Polynomial.of()])
        return bool(sums_in(point)) or not parts or vanishes(rest)


def _fails(scope: Scope, condition: Term) -> bool:
    """Whether a condition is not plainly met. That a point is in a set is left for later."""
    if condition.op == "and":
        return any(_fails(scope, part) for part in condition.args)
    if membership_in(condition):
        return not all(_is_affine(t.args[1]) for t in calls(condition) if t.args[0].sort == SET)
    if condition.op == "finite":
        return False
    on_indices = all(side.sort == INT for side in condition.args)
    return scope.attempt(condition, effort=int(on_numbers(condition) and not on_indices)) is None
