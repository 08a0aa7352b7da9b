"""Which laws to take at which terms: groups of facts for one goal, from plain to fine."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations

from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COMPARISONS, INT, SCALARS
from sgaproof.kernel.syntax import exp
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.elementary import lemmas, taylor, whole_powers
from sgaproof.search.elementary.deduction import Deduction
from sgaproof.search.elementary.enclosures import enclose
from sgaproof.search.elementary.graph import ORIGIN, Graph, Point, has
from sgaproof.search.logic import atomic_parts
from sgaproof.semantics.operations import NUMERIC, TRANSCENDENTAL

MAX_TERMS = 12  # that are taken one at a time
MAX_PAIRED = 7  # points that are taken in pairs


def laws(goal: Term, facts: Sequence[Theorem]) -> Iterator[list[Theorem]]:
    """Groups of consequences of the `facts`, on the exps, logs and powers in them and in a `goal`.

    Each group adds to those before it. The first is empty only if there is no such term.
    """
    guards = []
    while goal.op == "implies":
        guard, goal = goal.args
        guards.append(guard)
    parts = subterms(goal, *guards, *(fact.statement for fact in facts))
    if terms := [t for t in parts if t.op in TRANSCENDENTAL and not t.loose]:
        play = _Play(Deduction(facts, guards), goal, terms[:MAX_TERMS])
        for stage in play.stages():
            stage()
            if news := play.found.news():
                yield news


def _is_exponential(point: Point) -> bool:
    """Whether its log tells something new about its value."""
    return has(point.value, "exp", "power")


def _is_logarithmic(point: Point) -> bool:
    return has(point.log, "log")


def _is_number(point: Point) -> bool:
    return all(t.op in NUMERIC for t in subterms(*point))


class _Play:
    def __init__(self, found: Deduction, goal: Term, terms: Sequence[Term]) -> None:
        self.found, self.goal, self.terms = found, goal, terms
        self.graph = Graph(found)
        self.points: list[Point] = []  # those of the terms and their arguments
        self.powers: list[tuple[Point, Term, Point]] = []  # a base, an exponent and the power
        self.whole = whole_powers.WholePowers(found, [])
        self.compared: set[tuple[Point, Point]] = set()

    def stages(self) -> list[Callable[[], None]]:
        return [self.singly, self.in_pairs, self.by_logs, self.by_tangents, self.finely]

    def enter(self, point: Point | None) -> None:
        """Take a point into play, with its place beside the origin."""
        if point is None or point is ORIGIN or point in self.points:
            return
        self.points.append(point)
        if _is_number(point):
            enclose(self.found, point, 2)
            return
        self.found.use(lemmas.tangent(*ORIGIN, *point))
        if point.value.op not in ("exp", "power"):
            self.found.use(lemmas.log_tangent(*point, *ORIGIN))
        self.compare(ORIGIN, point)

    def compare(self, a: Point, b: Point) -> None:
        """Carry the order of two logs over to their values, or the other way."""
        if (a, b) in self.compared or same(a.value, b.value):
            return
        by_logs = _is_exponential(a) or _is_exponential(b)
        by_values = any(_is_logarithmic(p) and p.value.op != "power" for p in (a, b))
        for side in [0] * by_logs + [1] * by_values:
            for p, q in ((a, b), (b, a)):
                if self.found.holds(p[side] <= q[side]):
                    less = Term.__lt__ if self.found.holds(p[side] < q[side]) else Term.__le__
                    order = self.found.apply(lemmas.ordered(*p, *q))
                    claim = less(p[1 - side], q[1 - side])
                    if self.found.conclude(claim, less(p[side], q[side]), *order):
                        self.found.learn(claim)
                    self.compared.add((a, b))
                    if less is Term.__lt__:
                        break
            if (a, b) in self.compared:
                return

    def singly(self) -> None:
        """The signs, the identities, and the tangents at the origin."""
        graph, whole = self.graph, []
        for term in self.terms:
            if term.op == "power":
                self.enter(base := graph.at(term.args[0]))
                if base and (point := graph.at(term)):
                    self.powers.append((base, term.args[1], point))
                elif term.args[1].sort == INT:
                    whole.append(term)
            self.enter(graph.of_log(term) if term.op == "log" else graph.at(term))
        for root in (t for t in subterms(self.goal) if t.op == "root" and not t.loose):
            self.enter(graph.at(root))
        for point in graph.primes:
            self.enter(point)
        graph.relate()
        if whole:
            alike = (t for t in self.terms if t.op == "power" and t.args[1].sort == INT)
            self.whole = whole_powers.WholePowers(self.found, alike)
            self.whole.bound()

    def paired(self) -> list[Point]:
        return self.points[:MAX_PAIRED]

    def in_pairs(self) -> None:
        """Monotonicity, and Bernoulli's inequality."""
        self.whole.compare()
        for term in (t for t in self.terms if t.op == "power" and t.args[1].sort == INT):
            r, n = term.args
            self.found.use(whole_powers.bernoulli(r, n))
            if not self.graph.at(r) and self.found.use(whole_powers.below_exp(r, n)):
                self.enter(bound := self.graph.at(exp(n * (r - 1))))
                self.found.use(lemmas.tangent(*bound, *ORIGIN))  # type: ignore[misc]
        for a, b in combinations(self.paired(), 2):
            self.compare(a, b)
        for a, b in permutations((p for p in self.paired() if p.value.op == "exp"), 2):
            if not _is_number(a) and self.found.holds(a.log**2 <= b.log):
                self.found.use(taylor.below_exp_of_square(*a, *b))
        for base, p, point in self.powers:
            self.power_tangent(ORIGIN, ORIGIN, base, point, p)

    def power_tangent(
        self, at: Point, its_power: Point, base: Point, power: Point, p: Term
    ) -> None:
        arguments = *at, *base, p, its_power.value, power.value
        if not self.found.use(lemmas.concave_power(*arguments)):
            self.found.use(lemmas.convex_power(*arguments))

    def by_logs(self) -> None:
        """Take the log of both sides, and compare each point with the inverses of the others."""
        self.found.effort = 1
        for part in atomic_parts(self.goal):
            if (
                part.op in COMPARISONS
                and part.args[0].sort in SCALARS
                and has(part, "exp", "power")
            ):
                before = len(self.graph.primes)
                left, right = map(self.graph.at, part.args)
                if left and right:
                    for point in self.graph.primes[before:]:
                        self.enter(point)
                    self.compare(left, right)
        self.found.effort = 0
        for a, b in combinations(self.paired(), 2):
            if not (_is_number(a) and _is_number(b)):
                self.compare(ORIGIN, self.graph.times(a, b))

    def by_tangents(self) -> None:
        """Convexity: each point lies above the tangent at another."""
        for (u, p, s), (v, q, t) in permutations(self.powers, 2):
            if same(p, q):
                self.power_tangent(u, s, v, t, p)
        for a, b in permutations([ORIGIN, *self.paired()], 2):
            kinds = [p.value.op in ("exp", "power") for p in (a, b) if p is not ORIGIN]
            self.found.use((lemmas.tangent if any(kinds) else lemmas.log_tangent)(*a, *b))

    def finely(self) -> None:
        """The bounds of the second order, and more digits of the constants."""
        for point in self.points:
            if _is_number(point):
                enclose(self.found, point, 7)
            elif point.value.op in ("exp", "power"):
                self.found.use(lemmas.strict_tangent(*ORIGIN, *point))
                for law in (taylor.quadratic, taylor.below_parabola, taylor.cubic, taylor.pade):
                    self.found.use(law(*point))
            else:
                for law in (taylor.pade, taylor.sinh):
                    self.found.use(law(*point))
