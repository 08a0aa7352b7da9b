"""One line with the facts at hand, and the search for a combination of them that gives it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import gap, normal
from sgaproof.kernel.signature import FIELD, INT, SCALARS
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.candidates import ASSUMED, Stock, candidates
from sgaproof.papers.tactics.combination import Table, combined
from sgaproof.papers.tactics.equations import remembered
from sgaproof.papers.tactics.forms import Forms
from sgaproof.papers.tactics.laws import COMPARISONS, Candidate, Law
from sgaproof.papers.tactics.samples import Samples, on_numbers
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import ARITHMETIC
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.logic import conclusion, conjuncts
from sgaproof.proof.engine.relevance import objects, symbols
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.errors import ProofError, note
from sgaproof.search import budget
from sgaproof.theories.declaring import U, V
from sgaproof.theories.functions import convex, costs, smooth

T = TypeVar("T")
CITED, EARLIER = 1.5, 3.0  # what it costs to use one
NEAR, FAR = 5, 60  # how many earlier lines are looked at, at first and at most


@dataclass(eq=False)
class Line:
    """A goal, with the facts that its author cites and those before it, the nearest first."""

    S: Context
    goal: Term
    cited: Facts
    earlier: Facts
    reason: str = ""
    _tables: dict[int | None, Table] = field(default_factory=dict, init=False)

    def asking(self, goal: Term, *cited: Theorem, S: Context | None = None) -> Line:
        """Another goal with the same facts, and with some more."""
        return replace(self, S=S or self.S, goal=goal, cited=[*cited, *self.cited])

    @cached_property
    def signs(self) -> list[Theorem]:
        """The author's facts on parameters alone."""
        facts = {f.statement: f for f in (*self.cited, *self.earlier[:FAR])}
        plain = [
            f for f in facts.values() if on_numbers(f.statement) and f.statement.op in ARITHMETIC
        ]
        return [f for f in plain if self.linear.isdisjoint(f.statement.variables)][: 2 * NEAR]

    @cached_property
    def related(self) -> list[Theorem]:
        """The earlier facts that share some vector, function or sequence with the goal."""
        own = objects(self.goal).union(*(objects(f.statement) for f in self.cited))
        own |= symbols(self.goal) & self.linear
        cited = {fact.statement for fact in self.cited}
        facts = {f.statement: f for f in self.earlier if f.statement not in cited}
        near = [f for formula, f in facts.items() if symbols(formula) & own][:FAR]
        wanted = _shapes(self.goal).union(*(_shapes(f.statement) for f in self.cited))

        def distance(position: int) -> float:
            shapes = _shapes(near[position].statement)
            return (position + 1) ** 0.5 / 8 - len(shapes & wanted) / len(shapes | wanted | {()})

        return [near[position] for position in sorted(range(len(near)), key=distance)]

    @cached_property
    def linear(self) -> frozenset[Term]:
        """The numbers and sequences of numbers that are bounded here, and are no coefficients."""
        formulas = [self.goal, *(f.statement for f in (*self.cited, *self.earlier[:NEAR]))]
        sides = [
            t for t in subterms(*formulas) if t.op in COMPARISONS or t.op in ("lambda", "expect")
        ]
        terms = [gap(t) if t.op in COMPARISONS else t.args[0] for t in sides]
        monomials = [
            m for t in terms if not isinstance(t.sort, tuple) for m in normal(t).coefficients
        ]
        hypotheses = [conclusion(f.statement) for f in self.S._scope.facts]
        bounded = [h for h in hypotheses if on_numbers(h) and h.op in ARITHMETIC]
        barred = {
            x for h in bounded for x in h.variables if x.sort in SCALARS or h.op in ("lt", "eq")
        }
        found: set[Term] = set()
        atoms = {a for m in monomials for a in m if on_numbers(a)}
        barred |= {x for a in atoms if a.op not in ("var", "call", "sum") for x in a.variables}
        heads = {head(a) for a in atoms if a.op in ("var", "call") and a.sort != INT}
        for x in sorted(heads - barred, key=lambda x: (x.sort in SCALARS, x.order)):

            def others(m: tuple[Term, ...]) -> int:
                return sum(not on_numbers(a) or head(a) in found or head(a) is x for a in m)

            if all(others(m) == 1 for m in monomials if any(head(a) is x for a in m)):
                found.add(x)
        return frozenset(found)

    @cached_property
    def hypotheses(self) -> list[Law]:
        scope = self.S._scope
        assumed = (r.proof for a in self.S._assumptions for r in a.assumed)
        facts = {p.statement: p for f in (*scope.facts, *assumed) for p in conjuncts(f)}
        seldom = {a.assumed[1].statement for a in self.S._assumptions if type(a) is smooth.Smooth}
        useful = (
            f for formula, f in facts.items() if conclusion(formula).op in (*COMPARISONS, "and")
        )
        return [self.law(f, ASSUMED * (1 + 2 * (f.statement in seldom))) for f in useful]

    @cached_property
    def has_quantities(self) -> bool:
        return not on_numbers(self.goal) or not self.linear.isdisjoint(self.goal.variables)

    def law(self, fact: Theorem, cost: float) -> Law:
        return Law(self.S._scope, fact, cost, self.memberships)

    @cached_property
    def memberships(self) -> list[Theorem]:
        from sgaproof.language.sets import membership_in

        facts = (*self.cited, *self.earlier[:FAR])
        return [f for f in facts if f.statement.op == "le" and membership_in(f.statement)]

    @cached_property
    def derived(self) -> list[Law]:
        """The textbook inequalities of each smooth cost, which a paper uses without a word."""
        S, found = self.S, []
        near = objects(self.goal).union(*(objects(f.statement) for f in self.cited))
        for f in (a.f for a in S._assumptions if isinstance(a, smooth.Smooth)):
            steps: list[Callable[[], Result]] = [partial(smooth.lipschitz, S, f, U, V)]
            if convex.Convex.find(S, f):
                steps.append(partial(convex.cocoercivity, S, f, U, V))
            if costs.Minimiser.find(S, f) or costs.BoundedBelow.find(S, f):
                steps.append(partial(costs.gradient_bound, S, f, U))
            for n, step in enumerate(steps):
                with suppress(ProofError, InputError):
                    found.append(remembered(S, (step.func, f), lambda: _closed(step().proof)))
        return [self.law(fact, ASSUMED) for fact in found]

    def table(self, back: int | None) -> Table | None:
        if back not in self._tables:
            about = [self.goal, *(f.statement for f in (*self.cited, *self.earlier))]
            forms = Forms(self.S, back, self.signs, about)
            self._tables[back] = Table(forms, self._samples(forms), self.linear)
        return self._tables[back] if len(self._tables[back].samples) else None

    def _samples(self, forms: Forms) -> Samples:
        stated = [self.goal, *(f.statement for f in (*self.cited, *self.related[:NEAR]))]
        sequences = [t for t in calls(*stated, *forms.atoms(gap(self.goal))) if on_numbers(t)]
        found = [f.statement for f in self.S._scope.about(sequences, ARITHMETIC)]
        found = [f for f in found if on_numbers(f)]
        found = [f for f in found if self.linear.isdisjoint(f.variables)]
        for formulas in dict.fromkeys([(*found, *(f.statement for f in self.signs)), (*found,)]):
            constraints = tuple(dict.fromkeys(map(forms.simple, formulas)))
            if len(samples := sampled(constraints)) > 3:
                break
        return samples

    def by_combination(self, back: int | None, level: int) -> Theorem | None:
        """The goal from ever more facts: none; the cited; the nearest; all, and the theories'."""
        if self.goal.op not in ("le", "eq") or not (table := self.table(back)):
            return None
        return combined(table, self.goal, self.candidates(back, level) if level else [])

    def candidates(self, back: int | None, level: int) -> list[Candidate]:
        def laws(some: Iterable[Law]) -> list[Law]:
            return [
                x for x in some if not x.on_numbers or self.linear & x.theorem.statement.variables
            ]

        earlier = self.earlier_laws if level > 1 else []
        near = NEAR if level < 3 else 3 * NEAR
        results = laws([*(self.law(f, CITED) for f in self.cited), *earlier[:near]])
        given = laws([*self.hypotheses, *(self.derived if level > 1 else ())])
        bounds = (f.statement for f in self.cited if f.statement.op in COMPARISONS)
        beside = [gap(f) for f in bounds if f.args[0].sort in SCALARS and not on_numbers(f)]
        stock = Stock(results, laws, (0, 0, 1, 2)[level], level > 2)
        found = candidates(self._tables[back].forms, [gap(self.goal)], beside, stock)
        note(f"tried {len(found)} candidates at level {level}, back {back}")
        return found


@lru_cache(maxsize=1 << 12)
def _shapes(term: Term) -> frozenset[object]:
    """The kinds of quantity in a formula, whatever their indices, means and sums."""
    if on_numbers(term):
        return frozenset(objects(term))
    if term.op in ("norm", "dot", "call"):
        return frozenset([(term.op, objects(term))])
    return frozenset().union(*(_shapes(part) for part in term.args if part.sort != FIELD))


@budget.remembered
def sampled(constraints: tuple[Term, ...]) -> Samples:
    return Samples(constraints)


def _closed(theorem: Theorem) -> Theorem:
    for point in (V, U):
        if point in theorem.statement.variables:
            theorem = rules.generalize(theorem, point)
    return theorem
