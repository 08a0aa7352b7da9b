"""Look for an instance of some hypotheses, and perhaps one on which a claim fails.

Functions and laws are chosen among simple candidates, and the parameters are then solved for. A
hypothesis that fails blames the symbols in it. Whatever is found is checked as a user's example is.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from heapq import heappop, heappush
from time import thread_time
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from sgaproof.calculus.instances import STEPS, scalars
from sgaproof.calculus.instances.candidates import COINS, candidates
from sgaproof.calculus.instances.deciding import decide, without_quantifiers
from sgaproof.calculus.instances.findings import Finding
from sgaproof.calculus.instances.frames import Frame
from sgaproof.calculus.instances.instance import Instance, model_of
from sgaproof.calculus.instances.meanings import at_index, from_the_start
from sgaproof.calculus.instances.scalars import Truth, symbolic
from sgaproof.calculus.instances.tree import ANY, Tree
from sgaproof.calculus.processes import GROWS
from sgaproof.errors import InputError
from sgaproof.kernel.signature import BLOCK, INT, SCALARS
from sgaproof.kernel.syntax import FALSE
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.search import counterexample
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.search.exact import satisfies
from sgaproof.search.points.scalars import conjuncts

if TYPE_CHECKING:
    from sgaproof.calculus.result import Result
    from sgaproof.calculus.setting import Book, Setting

SECONDS = 4.0  # of processor time, for one search
SOLVING = 0.5  # seconds for the parameters of one candidate
ROUNDS = 3  # of adding the points at which a choice of parameters failed
SAMPLES = ((0,), (1, 0), (0, 1), (30, -20, 7))  # values, in turn, of the variables of "for all"

_found: WeakKeyDictionary[Book, list[Instance]] = WeakKeyDictionary()


class Refutation(NamedTuple):
    """An instance that meets every hypothesis always, and on which a claim fails."""

    instance: Instance
    finding: Finding


class Blame(Exception):
    """No parameters suit these formulas, with the present choice for their symbols."""

    def __init__(self, *formulas: Term) -> None:
        self.formulas = formulas


def instance_of(result: Result, seconds: float = SECONDS) -> Instance | None:
    """An example of the user's that meets a result's hypotheses, or else one that is found."""
    S, statement = result.setting, result.statement
    needed = [h for h in result.hypotheses if h in result.context]
    conditions = [statement.args[0]] if statement.op == "implies" else []
    conditions = [part for part in conjuncts(conditions) if not part.random]
    earlier = _found.setdefault(S.book, [])
    for known in (*S.book.examples, *earlier):
        if not known.model.missing(statement) and known.realises([*needed, *conditions]):
            return known
    for assumed in dict.fromkeys([(*result.context, *conditions), (*needed, *conditions)]):
        if found := Search(S, assumed, FALSE, statement).run(seconds):
            earlier.append(found.instance)
            return found.instance
    return None


def refutation(
    S: Setting, assumed: Sequence[Term], claim: Term, seconds: float = SECONDS / 2
) -> Refutation | None:
    for known in S.book.examples:
        if found := _refutes(known, assumed, claim):
            return found
    return Search(S, assumed, claim).run(seconds)


def _refutes(instance: Instance, assumed: Sequence[Term], claim: Term) -> Refutation | None:
    if instance.realises(assumed):
        finding = instance.judge(claim, assumed, range(instance.steps + 1))
        if finding.status == "violated":
            return Refutation(instance, finding)
    return None


class Search:
    def __init__(self, S: Setting, assumed: Sequence[Term], claim: Term, *also: Term) -> None:
        """The symbols of the terms in `also` get values too."""
        self.S, self.assumed, self.claim, self.k = S.branch(), tuple(assumed), claim, S.index
        self.progress = 0  # how many hypotheses the last choice met
        self.dimension = 2 if any(t.sort == BLOCK for t in subterms(claim, *assumed, *also)) else 1
        self.bare = model_of(S, {}, self.assumed, self.dimension)
        missing = self.bare.missing(*self.assumed, claim, *also)
        self.parameters = [x for x in missing if x.sort in SCALARS and not x.random]
        if claim is not FALSE:  # a sum up to a symbol has no value to compare
            self.parameters = [x for x in self.parameters if x.sort != INT]
        self.symbols = [x for x in missing if x not in self.parameters]
        coins = [flip.args[0] for flip in S.coins]
        self.options = [
            COINS if x in coins else candidates(x, self.bare, missing) for x in self.symbols
        ]
        self.S.names |= {x.name: x for x in missing}
        self.conditions = [h for h in self.assumed if self.k in h.variables]
        self.general = [h for h in self.assumed if h not in (GROWS, *self.conditions)]

    def run(self, seconds: float) -> Refutation | None:
        """Try the candidates in order of simplicity, changing only symbols that were blamed."""
        self.deadline = thread_time() + seconds
        first = (0,) * len(self.symbols)
        waiting, seen, failures = [(0, first)], {first}, list[dict[int, int]]()
        while waiting and thread_time() < self.deadline:
            _, choice = heappop(waiting)
            alike = (f for f in failures if all(choice[i] == c for i, c in f.items()))
            if (failure := next(alike, None)) is None:
                try:
                    return self._attempt(choice)
                except Blame as blame:
                    failure = {i: choice[i] for i in self._behind(*blame.formulas)}
                    failures.append(failure)
            for i in failure:
                other = (*choice[:i], choice[i] + 1, *choice[i + 1 :])
                if other[i] < len(self.options[i]) and other not in seen:
                    seen.add(other)
                    # With no claim to break, go on from the choice that got furthest.
                    heappush(
                        waiting, (sum(other) * (self.claim is not FALSE) - self.progress, other)
                    )
        return None

    def _behind(self, *formulas: Term) -> list[int]:
        """The symbols that a formula depends on; a hypothesis is tested in every state."""
        model = self.bare if self.claim in formulas else self.bare.in_one_step()
        variables = {x for term in model.terms_behind(*formulas) for x in term.variables}
        return [i for i, symbol in enumerate(self.symbols) if symbol in variables]

    def _attempt(self, choice: tuple[int, ...]) -> Refutation:
        picks = zip(self.symbols, self.options, choice, strict=True)
        values = {x.name: options[i] for x, options, i in picks}
        starts = {} if self.claim is FALSE else self._open_starts()
        try:
            model = model_of(self.S, values | starts, self.assumed, self.dimension)
        except InputError:
            raise Blame(*self.assumed, self.claim) from None
        tree = Tree(model, [at_index(h, self.k) for h in self.assumed])
        unknowns = {*self.parameters, *(x for start in starts.values() for x in start.values())}
        demands = dict(self._demands(tree, unknowns))
        facts = {
            fact: h
            for h, demand in demands.items()
            for sample in SAMPLES
            for fact in _at_sample(tree, demand, unknowns, _cycled(demand, unknowns, sample), h)
        }
        failing = self._failing(tree)
        for _ in range(ROUNDS):
            point = self._solve(facts, failing)
            numbers = {x: point.get(x, scalars.ONE) for x in unknowns}
            more = {
                fact: h
                for h, demand in demands.items()
                if (place := _where_it_fails(tree, demand, numbers)) is not None
                for fact in _at_sample(tree, demand, unknowns, place, h)
            }
            if not more:
                break
            facts |= more
        for name, start in starts.items():
            solved = {index: symbolic(numbers[x]) for index, x in start.items()}
            values[name] = solved if len(solved) > 1 else next(iter(solved.values()))
        return self._checked({x.name: symbolic(numbers[x]) for x in self.parameters} | values)

    def _open_starts(self) -> dict[str, dict[int, Term]]:
        """To break a claim, the starting points are solved for like parameters."""
        starts: dict[str, dict[int, Term]] = {}
        if self.dimension == 1:
            for x, back in Tree(self.bare, [at_index(h, self.k) for h in self.assumed]).slots:
                index = self.bare.recursions[x].shift - 1 - back
                starts.setdefault(x.name, {})[index] = variable(f"_start{back}_{x.name}")
        return starts

    def _demands(self, tree: Tree, unknowns: set[Term]) -> Iterator[tuple[Term, Term]]:
        """What each hypothesis asks of the parameters, for all values of its other variables."""
        for count, h in enumerate(self.general):
            self.progress = count
            if h not in tree.model.defining:
                truth = _truth(tree, at_index(from_the_start(h), self.k), ANY)
                with suppress(*scalars.OPEN):
                    if isinstance(truth, Term) and truth.variables & unknowns:
                        yield h, without_quantifiers(truth)
                    elif truth is not None and not decide(truth):
                        raise Blame(h)

    def _failing(self, tree: Tree) -> Term:
        """That at some early index the conditions on it hold, and the claim fails."""
        cases: list[Truth] = []
        timed = self.k in self.claim.variables
        for index in map(Fraction, range(STEPS + 1 if self.conditions[1:] else 1 + timed)):
            parts = [_truth(tree, h, index) for h in self.conditions]
            met = scalars.every(True if part is None else part for part in parts)
            if met is not False and (truth := _truth(tree, self.claim, index)) is not None:
                with suppress(*scalars.OPEN):
                    opened = truth if isinstance(truth, bool) else without_quantifiers(truth)
                    met = scalars.every([met, scalars.negation(opened)])
            cases.append(met)
        return symbolic(scalars.some(cases))

    def _solve(self, facts: Mapping[Term, Term], failing: Term) -> dict[Term, Any]:
        ones = {x: scalars.ONE for fact in (*facts, failing) for x in fact.variables}
        if satisfies(ones, [*facts, failing]):
            return ones
        if clash := find_certificate(list(facts), FALSE, SOLVING, 0):
            raise Blame(*(facts[fact] for fact in used_facts(list(facts), FALSE, clash)))
        seconds = max(min(SOLVING, self.deadline - thread_time()), 0.05)
        hopeless = failing is FALSE or find_certificate(list(facts), ~failing, seconds, 0)
        signs = [0 <= x for x in self.parameters]  # not needed, but what a reader expects
        for wishes in [] if hopeless else [signs, []]:
            if (point := counterexample([*facts, *wishes], ~failing, seconds / 2)) is not None:
                return point
        raise Blame(self.claim, *self.conditions, *facts.values())

    def _checked(self, values: dict[str, Any]) -> Refutation:
        try:
            instance = Instance(self.S, values, STEPS, self.assumed, self.dimension)
        except InputError:
            raise Blame(*self.assumed, self.claim) from None
        for h in self.general:
            if not instance.realises([h]):
                raise Blame(h)
        if found := _refutes(instance, self.assumed, self.claim):
            return found
        raise Blame(self.claim, *self.assumed)


def _truth(tree: Tree, formula: Term, index: scalars.Scalar) -> Truth | None:
    with suppress(*scalars.OPEN):
        frame = Frame(tree, None, {tree.model.index: index})
        return scalars.every(tree.values(frame.observable(formula)))
    return None


def _cycled(demand: Term, unknowns: set[Term], sample: tuple[int, ...]) -> dict[Term, Any]:
    others = [x for x in subterms(demand) if x.op == "var" and x not in unknowns]
    numbers = ((x, sample[i % len(sample)]) for i, x in enumerate(others))
    return {x: Fraction(abs(n) if x.sort == INT else n) for x, n in numbers}


def _at_sample(
    tree: Tree, demand: Term, unknowns: set[Term], place: Mapping[Term, Any], source: Term
) -> Iterator[Term]:
    with suppress(*scalars.OPEN):
        others = dict.fromkeys(demand.variables - unknowns, scalars.ZERO)
        truth = Frame(tree, None, {**others, **place})(demand)
        if truth is False:
            raise Blame(source)
        yield from conjuncts([symbolic(truth)])


def _where_it_fails(
    tree: Tree, demand: Term, numbers: Mapping[Term, Any]
) -> dict[Term, Any] | None:
    with suppress(*scalars.OPEN):
        truth = Frame(tree, None, numbers)(demand)
        if isinstance(truth, Term) and not decide(truth):
            return counterexample([], truth, SOLVING)
    return None
