"""One line with the facts at hand, and the search for a combination of them that gives it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import product
from math import sqrt

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical, gap, normal
from sgaproof.kernel.signature import FIELD, INT, SCALARS, VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import membership_in
from sgaproof.papers.tactics.candidates import ASSUMED, Stock, candidates
from sgaproof.papers.tactics.combination import Table, combined
from sgaproof.papers.tactics.forms import Forms
from sgaproof.papers.tactics.laws import COMPARISONS, Candidate, Law
from sgaproof.papers.tactics.parameters import sign_of_sum
from sgaproof.papers.tactics.rewriting import FOLDED, UNFOLDED, Rule, is_ahead
from sgaproof.papers.tactics.samples import Samples, on_numbers, sampled
from sgaproof.papers.tactics.textbook import consequences, monotonicity
from sgaproof.papers.tactics.written import cancelled
from sgaproof.proof.context import Context
from sgaproof.proof.engine.certificates import ARITHMETIC
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.logic import conclusion, conjuncts
from sgaproof.proof.engine.relevance import objects, symbols
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget
from sgaproof.theories.functions.convex import Convex
from sgaproof.theories.functions.smooth import Smooth

CITED, EARLIER = 1.5, 3.0  # what it costs to use one
MATCHES, NEAR, FAR = 3, 5, 60  # how many earlier lines are looked at, from first to last
# The facts that a combination may have, from none to all.
IDENTITY, AS_CITED, MATCHING, NEAREST, EVERYTHING = range(5)


@dataclass(eq=False)
class Line:
    """A goal, with the facts that its author cites and those before it, the nearest first."""

    S: Context
    goal: Term
    cited: Facts
    earlier: Facts
    _tables: dict[int | None, Table | None] = field(default_factory=dict, init=False)

    def asking(self, goal: Term, *cited: Theorem, S: Context | None = None) -> Line:
        """Another goal with the same facts, and with some more."""
        return replace(self, S=S or self.S, goal=goal, cited=[*cited, *self.cited])

    @cached_property
    def has_quantities(self) -> bool:
        """Whether more than coefficients are left, once the sides are rid of what they share."""
        left = _left(self.goal)
        return any(not on_numbers(x) or not self.linear.isdisjoint(x.variables) for x in left)

    @cached_property
    def signs(self) -> list[Theorem]:
        """The author's facts on parameters alone."""
        facts = {f.statement: f for f in (*self.cited, *self.earlier[:FAR])}
        nearest = [f for formula, f in facts.items() if self._limits(formula)][: 2 * NEAR]
        return nearest + [there for fact in nearest[:NEAR] for there in self._shifted(fact)]

    def _shifted(self, fact: Theorem) -> Iterator[Theorem]:
        """A fact on sequences of numbers, at the other indices at which the goal has them."""
        scope, k = self.S._scope, self.S.index
        own = [t for t in calls(fact.statement) if k in t.args[1].variables]
        pairs = ((a, b) for a, b in product(own, calls(self.goal)) if a.args[0] is b.args[0])
        places = (canonical(b.args[1] - a.args[1] + k) for a, b in pairs)
        others = (x for x in places if x is not k and x.sort == INT and not x.random)
        for place in dict.fromkeys(others):
            with suppress(ProofError):
                yield scope.reuse(fact, {k: place}, effort=0)

    def _limits(self, formula: Term) -> bool:
        plain = on_numbers(formula) and formula.op in ARITHMETIC
        return plain and self.linear.isdisjoint(formula.variables)

    @cached_property
    def related(self) -> list[Theorem]:
        """The earlier facts that share a symbol with the goal, the likeliest first."""
        stated = [self.goal, *(fact.statement for fact in self.cited)]
        own = frozenset().union(*map(objects, stated)) | symbols(self.goal) & self.linear
        near = [
            f for f in self.earlier if symbols(f.statement) & own and f.statement not in stated[1:]
        ]
        wanted = frozenset().union(*map(_crux, stated))

        cruxes = [_crux(fact.statement) for fact in near[:FAR]]

        def distance(n: int) -> float:
            """Of lines on the same quantities, as along a chain, the last ones serve best."""
            likeness = len(cruxes[n] & wanted) / (len(cruxes[n] | wanted) + 1)
            return sqrt(n + 1) / 8 + cruxes[:n].count(cruxes[n]) / 8 - likeness

        return [near[n] for n in sorted(range(len(cruxes)), key=distance)]

    @cached_property
    def matching(self) -> list[Law]:
        """The likeliest earlier facts, if they compare only such quantities as the goal does."""
        nearest = self._earlier[:NEAR]
        cruxes = ((law, _crux(law.theorem.statement)) for law in nearest if not law.on_numbers)
        return [law for law, crux in cruxes if crux <= _crux(self.goal)][:MATCHES]

    @cached_property
    def linear(self) -> frozenset[Term]:
        """The numbers and sequences of numbers that are bounded here, and are no coefficients."""
        formulas = [self.goal, *(f.statement for f in (*self.cited, *self.earlier[: 2 * NEAR]))]
        parts = [t for t in subterms(*formulas) if t.op in (*COMPARISONS, "lambda", "expect")]
        terms = [gap(t) if t.op in COMPARISONS else t.args[0] for t in parts]
        products = [m for t in terms if t.sort in SCALARS or t.args for m in _monomials(t)]
        atoms = {atom for m in products for atom in m if on_numbers(atom)}
        limits = [h for f in self.S._scope.facts if on_numbers(h := conclusion(f.statement))]
        barred = {x for h in limits for x in h.variables if x.sort in SCALARS or h.op != "le"}
        barred |= {x for a in atoms if a.op not in ("var", "call", "sum") for x in a.variables}
        named = (a.args[0] if a.op == "sum" else a for a in atoms if a.sort != INT)
        heads = {head(a) for a in named if a.op in ("var", "call")}
        found: set[Term] = set()
        for x in sorted(heads - barred, key=lambda x: (x.sort in SCALARS, x.order)):
            own = (m for m in products if any(x in atom.variables for atom in m))
            if all(
                sum(not on_numbers(a) or bool(a.variables & {x, *found}) for a in m) == 1
                for m in own
            ):
                found.add(x)
        return frozenset(found)

    def law(self, fact: Theorem, cost: float) -> Law:
        return Law(self.S._scope, fact, cost, self._memberships)

    @cached_property
    def _memberships(self) -> list[Theorem]:
        return [f for f in (*self.cited, *self.earlier[:FAR]) if membership_in(f.statement)]

    @cached_property
    def hypotheses(self) -> list[Law]:
        assumptions = self.S._assumptions
        given = (*self.S._scope.facts, *(r.proof for a in assumptions for r in a.assumed))
        facts = {part.statement: part for fact in given for part in conjuncts(fact)}
        smooth = [a for a in assumptions if type(a) is Smooth]
        seldom = {a.assumed[1].statement for a in smooth}  # the parabola beneath a cost
        for idle in (a.assumed[1].statement for a in smooth if Convex.find(self.S, a.f)):
            facts.pop(idle, None)
        useful = (f for f in facts if conclusion(f).op in (*COMPARISONS, "and"))
        return [self.law(facts[f], ASSUMED * (3 if f in seldom else 1)) for f in useful]

    @cached_property
    def _consequences(self) -> list[Law]:
        facts = *consequences(self.S), *monotonicity(self.S, self.goal)
        return [self.law(fact, ASSUMED) for fact in facts]

    @cached_property
    def _updates(self) -> list[Law]:
        """Where they are not written out, the updates may yet be added up."""
        has_sums = any(summed.sort == VECTOR for summed in sums_in(self.goal))
        return [self.law(update, ASSUMED) for update in self.S._scope.unfoldings if has_sums]

    @cached_property
    def _earlier(self) -> list[Law]:
        return [self.law(fact, EARLIER + n / 10) for n, fact in enumerate(self.related)]

    def table(self, back: int | None) -> Table | None:
        """The normal forms with the updates written out so far `back`; None without samples."""
        if back not in self._tables:
            about = [self.goal, *(f.statement for f in (*self.cited, *self.earlier))]
            forms, samples = Forms(self.S, back, self.signs, about), None
            with suppress(InputError, ProofError):
                forms.lemmas = self._steps(about) if back is not FOLDED else {}
                samples = self._samples(forms)
            self._tables[back] = Table(forms, samples, self.linear) if samples else None
        return self._tables[back]

    def _steps(self, about: list[Term]) -> dict[Term, Rule]:
        """The author's recursion that the updates do not give, as of an average, is a rule too."""
        forms = Forms(self.S, UNFOLDED, self.signs, about)
        equations = (f for f in (*self.cited, *self.related) if f.statement.op == "eq")
        on_vectors = [f for f in equations if f.statement.args[0].sort == VECTOR]
        ahead = [f for f in on_vectors if is_ahead(f.statement.args[0])][:MATCHES]
        return dict(rule for equation in reversed(ahead) for rule in forms.solved(equation))

    def _samples(self, forms: Forms) -> Samples:
        stated = [self.goal, *(f.statement for f in (*self.cited, *self.related[:NEAR]))]
        stated += [f.statement for f in self.signs]
        sequences = [t for t in calls(*stated, *forms.atoms(gap(self.goal))) if on_numbers(t)]
        given = [f.statement for f in self.S._scope.about(sequences, ARITHMETIC)]
        given = list(filter(self._limits, given))
        claimed = [f.statement for f in self.signs if not sums_in(f.statement)]
        weights = (
            s
            for s in sums_in(self.goal)
            if s.sort in SCALARS and self._limits(0 <= s) and len(forms.atoms(s)) > 1
        )
        summed = [sign for s in weights for sign in sign_of_sum(forms, s)]
        forms.signs, given = [*self.signs, *summed], [*given, *(f.statement for f in summed)]
        plainest = (formula for formula in given if len(formula.variables) == 1)
        for formulas in dict.fromkeys([(*given, *claimed), (*given,), (*plainest,)]):
            if len(samples := sampled(tuple(dict.fromkeys(map(forms.simple, formulas))))) > 3:
                break
        return samples

    def by_combination(self, back: int | None, level: int) -> Theorem | None:
        """The goal as a combination of the facts of some `level`."""
        if self.goal.op not in COMPARISONS or not (table := self.table(back)):
            return None
        return combined(table, self.goal, self.candidates(table, level) if level else [])

    def candidates(self, table: Table, level: int) -> list[Candidate]:
        def bounds(laws: Iterable[Law]) -> list[Law]:
            return [law for law in laws if not law.on_numbers or self.linear & law.symbols]

        wide = level >= NEAREST
        earlier = self._earlier if wide else self.matching if level == MATCHING else []
        near = NEAR if level < EVERYTHING else 3 * NEAR
        results = bounds([*(self.law(fact, CITED) for fact in self.cited), *earlier[:near]])
        given = bounds([*self.hypotheses, *(self._consequences if wide else ())])
        results += self._updates if table.forms.back is FOLDED and wide else []
        stock = Stock(
            results, bounds(earlier[near:]), given, max(level - MATCHING, 0), level == EVERYTHING
        )
        cited = (f.statement for f in self.cited if f.statement.op in COMPARISONS)
        scalar = (f for f in cited if f.args[0].sort in SCALARS and not self._limits(f))
        # In a goal at a horizon, a line on one step can serve only beneath a sum.
        times = {x for x in self.goal.variables if x.sort == INT}
        absent = {self.S.index} - times if times else set()
        beside = [gap(f) for f in scalar if absent.isdisjoint(f.variables)]
        return candidates(table.forms, [gap(self.goal)], beside, stock)


def _monomials(term: Term) -> list[tuple[Term, ...]]:
    return [] if isinstance(term.sort, tuple) else list(normal(term).coefficients)


@lru_cache(maxsize=1 << 12)
def _left(formula: Term) -> list[Term]:
    """The summands of a comparison of numbers that do not cancel; or else the formula itself."""
    if formula.op not in COMPARISONS or formula.args[0].sort not in SCALARS:
        return [formula]
    with budget.uncharged():
        return [c * quantity for c, quantity in cancelled(gap(formula))]


def _crux(formula: Term) -> frozenset[object]:
    """The kinds of quantity that a formula compares."""
    return frozenset().union(*map(_shapes, _left(formula)))


@lru_cache(maxsize=1 << 12)
def _shapes(term: Term) -> frozenset[object]:
    """The kinds of quantity in a formula, whatever their indices, means and sums."""
    if on_numbers(term):
        return frozenset(objects(term))
    if term.op in ("norm", "dot", "call"):
        return frozenset([(term.op, objects(term), any(t.op == "sum" for t in subterms(term)))])
    return frozenset().union(*(_shapes(part) for part in term.args if part.sort != FIELD))
