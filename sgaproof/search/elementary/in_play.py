"""Which laws to take at which terms: groups of facts for one goal, from plain to fine."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from math import gcd, lcm

from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COMPARISONS, INT, SCALARS
from sgaproof.kernel.syntax import exp
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.elementary import lemmas, taylor, whole_powers
from sgaproof.search.elementary.deduction import Deduction
from sgaproof.search.elementary.enclosures import enclose
from sgaproof.search.elementary.graph import MAX_DEGREE, ORIGIN, Graph, Point, has
from sgaproof.search.logic import atomic_parts
from sgaproof.semantics.algebraic import fraction
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.operations import NUMERIC, TRANSCENDENTAL

MAX_TERMS = 12  # that are taken one at a time
MAX_PAIRED = 7  # points that are taken in pairs
FEW_DIGITS, MANY_DIGITS = 2, 7


def laws(goal: Term, facts: Sequence[Theorem], in_means: bool = False) -> Iterator[list[Theorem]]:
    """Groups of consequences of the `facts`, on the exps, logs and powers in them and in a `goal`.

    Each is to be tried by itself. A term beneath a mean counts only with `in_means`.
    """
    guards: list[Term] = []
    stated = [goal, *(fact.statement for fact in facts)]
    while goal.op == "implies":
        guard, goal = goal.args
        # The kernel takes a guard off only once it is established, which a disjunction never is.
        guards += (part for part in conjuncts([guard]) if len(atomic_parts(part)) == 1)
    if goal.op == "or":  # its plain cases may be denied
        plain = (part for part in goal.args if part.op in COMPARISONS)
        guards += (~part for part in plain if not has(part, *TRANSCENDENTAL))
    parts = dict.fromkeys(part for formula in stated for part in _parts(formula, in_means))
    if terms := [t for t in parts if t.op in TRANSCENDENTAL]:
        roots = [t for t in _parts(goal, in_means) if t.op == "root"]
        play = _Play(Deduction(facts, guards), goal, [*terms, *roots][:MAX_TERMS])
        size = 0
        for stage in (play.singly, play.in_pairs, play.by_logs):
            stage()
            if len(group := play.found.learnt()) > size:
                size = len(group)
                yield group
        # These are not linear, and would be in each other's way.
        exact = [law for law in group if _is_exact(law.statement)]
        for stage in (play.by_tangents, play.by_power_tangents, play.by_ratios, play.finely):
            with play.found.for_now():
                stage()
                news = play.found.learnt()
            if news:
                yield [*(group if stage == play.finely else exact), *news]


def _is_exact(law: Term) -> bool:
    """Whether a law is an equation, a sign, or a bound on a number."""
    law = law.args[1] if law.op == "implies" else law
    return law.op == "eq" or not law.variables or as_term(0) in law.args


def _parts(term: Term, in_means: bool) -> list[Term]:
    """The closed subterms, innermost first."""
    seen: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in seen:
            for arg in part.args if in_means or part.op != "expect" else ():
                visit(arg)
            seen[part] = None

    visit(term)
    return [part for part in seen if not part.loose]


def _is_exponential(point: Point) -> bool:
    return point.value.op in ("exp", "power")


def _is_number(point: Point) -> bool:
    return all(t.op in NUMERIC for t in subterms(*point))


class _Play:
    def __init__(self, found: Deduction, goal: Term, terms: Sequence[Term]) -> None:
        self.found, self.goal, self.terms = found, goal, terms
        self.graph = Graph(found)
        self.points: list[Point] = []  # those of the terms and their arguments
        self.entered: set[Point] = set()  # these, and their factors
        self.powers: list[tuple[Point, Term, Point]] = []  # a base, an exponent and the power
        self.roots: list[Point | None] = []  # of what stands in a log or a base
        self.integral = [t for t in terms if t.op == "power" and t.args[1].sort == INT]
        self.whole = whole_powers.WholePowers(found, [])
        self.order: dict[tuple[Point, Point], int] = {}  # 1 if the second is at least the first

    def pairs(self) -> Iterator[tuple[Point, Point]]:
        """Those with a log inside an exponent come last, since the others may tell its size."""
        pairs = list(combinations(self.points[:MAX_PAIRED], 2))
        pairs.sort(key=lambda pair: any(_is_exponential(p) and has(p.log, "log") for p in pair))
        return ((a, b) for a, b in pairs if not (_is_number(a) and _is_number(b)))

    def side(self, point: Point) -> int:
        """The sign of its log, or 0 if that is not known."""
        return self.order.get((ORIGIN, point), 0)

    def enter(self, point: Point | None, paired: bool = True, first: bool = False) -> None:
        """Take a point into play, with its place beside the origin."""
        if point is None or point is ORIGIN or point in self.points:
            return
        if paired:
            self.points.insert(0 if first else len(self.points), point)
        if point in self.entered:
            return
        self.entered.add(point)
        if _is_number(point):
            enclose(self.found, point, FEW_DIGITS)
            return
        self.found.use(lemmas.tangent(*ORIGIN, *point))
        if not _is_exponential(point):
            self.found.use(lemmas.log_tangent(*point, *ORIGIN))
        self.compare(ORIGIN, point)

    def compare(self, a: Point, b: Point) -> None:
        """Carry the order of two logs over to their values, or the other way."""
        if (a, b) in self.order or same(a.value, b.value):
            return
        by_logs = any(has(p.value, "exp", "power") for p in (a, b))
        by_values = any(has(p.log, "log") and not _is_exponential(p) for p in (a, b))
        for side in [0] * by_logs + [1] * (by_values or self._is_bounded(a, b)):
            for sign, (p, q) in ((1, (a, b)), (-1, (b, a))):
                if self.found.holds(p[side] <= q[side]):
                    strict = self.found.holds(p[side] < q[side])
                    less = Term.__lt__ if strict else Term.__le__
                    claim, order = less(p[1 - side], q[1 - side]), lemmas.ordered(*p, *q)
                    if self.found.conclude(claim, less(p[side], q[side]), *self.found.apply(order)):
                        self.found.learn(claim)
                    self.order[a, b] = sign
                    if strict:
                        break
            if (a, b) in self.order:
                return

    def _is_bounded(self, *points: Point) -> bool:
        """Whether a given fact, and not only the goal, speaks of the value of an exp or a power."""
        return any(point.value in self.found.given for point in points if _is_exponential(point))

    def singly(self) -> None:
        """The signs, the identities, and the tangents at the origin."""
        graph = self.graph
        for term in self.terms:
            if term.op == "root":
                self.roots += [graph.at(term)] if graph.is_related(term) else []
                continue
            if term.op == "power":
                self.enter(base := graph.at(term.args[0]))
                if base and (point := graph.at(term)):
                    self.powers.append((base, term.args[1], point))
            self.enter(point := graph.of_log(term) if term.op == "log" else graph.at(term))
            if point is None and term.op == "log":  # a case of the goal may make it defined
                self.found.learn(self.found.take(lemmas.log_if_positive(term.args[0])))
        for point in graph.primes:
            if _is_number(point):
                self.enter(point)
        graph.relate()
        if not all(map(graph.at, self.integral)):
            self.whole = whole_powers.WholePowers(self.found, self.integral)
            self.whole.bound()

    def in_pairs(self) -> None:
        """Monotonicity, and Bernoulli's inequality."""
        self.whole.compare()
        for point in self.graph.primes:
            self.enter(point, paired=False)
        for r, n in (term.args for term in self.integral):
            negative = not self.found.use(whole_powers.bernoulli(r, n)) and self.graph.at(r)
            if negative and self.found.use(whole_powers.bernoulli(r, -n)):
                self.graph.at(r**-n)
                self.graph.relate()
            if not self.graph.at(r) and self.found.use(whole_powers.below_exp(r, n)):
                self.enter(self.graph.at(bound := exp(n * (r - 1))))
                self.found.use(lemmas.tangent(bound.args[0], bound, *ORIGIN))
        for part in self.comparisons():
            self.as_products(part)
        for a, b in self.pairs():
            if self.side(a) * self.side(b) >= 0:
                self.compare(a, b)
            for p, q in ((a, b), (b, a)) if a.value.op == b.value.op == "exp" else ():
                if not _is_number(q) and self.found.holds(p.log**2 <= q.log):
                    self.found.use(taylor.below_exp_of_square(*p, *q))
                if canonical(exp(-p.log)) in self.graph.points and not same(p.log, -q.log):
                    self.found.use(taylor.cosh(p.log, q.log))

    def comparisons(self) -> list[Term]:
        parts = atomic_parts(self.goal)
        return [part for part in parts if part.op in COMPARISONS and part.args[0].sort in SCALARS]

    def as_products(self, comparison: Term) -> None:
        """Gather each side of a sum of logs, whose weights are proportional, into one log."""
        groups: dict[Term, list[tuple[Point, Fraction]]] = {}
        for monomial, weight in normal(gap(comparison)).split(lambda x: x.op == "log").items():
            if len(monomial) == 1 and (point := self.graph.at(monomial[0].args[0])):
                first = min(weight.coefficients, key=lambda m: sorted(x.order for x in m))
                scaled = weight * Polynomial.of(times=1 / (c := weight.coefficients[first]))
                groups.setdefault(to_term(scaled), []).append((point, fraction(c)))
        for group in (group for group in groups.values() if len(group) > 1):
            group.sort(key=lambda item: item[0].value.order)
            sizes = [abs(c) for _, c in group]
            unit = Fraction(
                gcd(*(c.numerator for c in sizes)), lcm(*(c.denominator for c in sizes))
            )
            if sum(sizes) <= MAX_DEGREE * unit:
                for sign in (1, -1):
                    self.enter(
                        self.graph.product([(p, int(sign * c / unit)) for p, c in group]),
                        first=True,
                    )

    def power_tangent(self, at: Point, there: Point, base: Point, power: Point, p: Term) -> None:
        arguments = *at, *base, p, there.value, power.value
        if not self.found.use(lemmas.concave_power(*arguments)):
            self.found.use(lemmas.convex_power(*arguments))

    def by_logs(self) -> None:
        """Take the log of both sides, and compare each point with the inverses of the others."""
        for root in self.roots:
            self.enter(root)
        self.found.effort = 1
        for part in self.comparisons():
            if has(part, "exp", "power") and not has(part, "expect"):
                before = len(self.graph.primes)
                left, right = map(self.graph.at, part.args)
                if left and right:
                    self.by_amounts(left, right, self.graph.primes[before:])
        self.found.effort = 0
        for a, b in self.pairs():
            if self.side(a) * self.side(b) <= 0:
                self.compare(ORIGIN, self.graph.times(a, b))
        for point in list(self.points):
            self.anchor(point)

    def by_amounts(self, left: Point, right: Point, new: Sequence[Point]) -> None:
        for point in new:
            self.enter(point)
            for other in self.points[:MAX_PAIRED]:
                if other is not point and not _is_exponential(
                    other
                ):  # the new log lies beside those in play
                    self.found.use(lemmas.log_tangent(*point, *other))
        self.compare(left, right)

    def anchor(self, point: Point) -> None:
        """Compare a point with the number that it is at the end of its range."""
        inner = point.log if point.value.op == "exp" else point.value
        for at_end in self.found.at_bounds(inner) if inner.variables else ():
            if end := self.graph.at(exp(at_end) if point.value.op == "exp" else at_end):
                self.enter(end)
                self.compare(end, point)

    def _with_one_exponent(self) -> Iterator[tuple[Point, Point, Term, Point, Point]]:
        pairs = permutations(self.powers, 2)
        return ((u, v, p, s, t) for (u, p, s), (v, q, t) in pairs if same(p, q))

    def by_power_tangents(self) -> None:
        """A power is convex or concave."""
        for base, p, point in self.powers:
            self.power_tangent(ORIGIN, ORIGIN, base, point, p)
        for u, v, p, s, t in self._with_one_exponent():
            self.power_tangent(u, s, v, t, p)

    def by_ratios(self) -> None:
        """A power grows more slowly than its base, or faster."""
        for u, v, p, s, t in self._with_one_exponent():
            for law in (lemmas.sublinear_power, lemmas.superlinear_power):
                self.found.use(law(*u, *v, p, s.value, t.value))

    def by_tangents(self) -> None:
        """Convexity: each point lies above the tangent at another."""
        if len(self.powers) > 1:  # their own tangents are nearer
            return
        for a, b in [*((ORIGIN, point) for point in self.points[:MAX_PAIRED]), *self.pairs()]:
            law = lemmas.tangent if _is_exponential(a) or _is_exponential(b) else lemmas.log_tangent
            for p, q in ((a, b), (b, a)):
                self.found.use(law(*p, *q))
            if a is not ORIGIN and _is_number(a) != _is_number(b):
                fixed, free = (a, b) if _is_number(a) else (b, a)
                self.found.use(law(*self.graph.inverse(fixed), *free))
                self.found.use(law(*free, *self.graph.inverse(fixed)))

    def finely(self) -> None:
        """The bounds of the second order, and more digits of the constants."""
        for point in self.points:
            if _is_number(point):
                enclose(self.found, point, MANY_DIGITS)
                continue
            of_exp = lemmas.strict_tangent, taylor.quadratic, taylor.below_parabola, taylor.cubic
            for law in (*of_exp, taylor.pade) if _is_exponential(point) else ():
                self.found.use(law(*point))
            for law in () if _is_exponential(point) else (taylor.pade, taylor.sinh):
                self.found.use(law(*point))
