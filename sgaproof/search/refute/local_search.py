"""Local search for exact values of scalars, by cell jumps along one variable at a time.

Along one variable a rational condition changes its truth only at roots, so one point between each
two of them is enough to try. Values stay near the wanted ones, and as simple as the facts allow.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import count, islice, pairwise
from math import floor
from random import Random
from typing import TypeVar

from flint import fmpq, fmpq_poly

from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COMPARISONS, INT
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.search import budget
from sgaproof.semantics.algebraic import Real, Undecided, real_roots
from sgaproof.semantics.coordinates import height, variables_of
from sgaproof.semantics.exact import Evaluation, Point, Undefined
from sgaproof.semantics.operations import PIECEWISE, cases_of
from sgaproof.semantics.scalars import BRIEF

MAX_PRODUCTS = 5_000  # pairs of monomials in one multiplication, in `as_ratio`
MAX_DEGREE = 40  # of a polynomial whose roots are sought
P = TypeVar("P", fmpq_poly, Polynomial)

SIMPLE = [Fraction(text) for text in ("1", "2", "1/2", "3", "1/4", "4", "3/2", "3/4", "10", "1/10")]
DECADES = [Fraction(10) ** (sign * n) for n in (2, 3, 4, 6, 9, 12, 20) for sign in (-1, 1)]
SHORT = 40  # operations in a formula
MOVES = 6  # of one variable, that are compared in one jump


class LocalSearch:
    """`point` is at the wanted values, or a `start`. `strain` counts the jumps for each fact."""

    def __init__(
        self, facts: Sequence[Term], wanted: Mapping[Term, Real], start: Mapping[Term, Real] = {}
    ) -> None:
        self.facts, self.wanted = list(dict.fromkeys(facts)), wanted
        self.point: dict[Term, Real] = {x: Fraction(1) for x in variables_of(facts)}
        self.point |= {**wanted, **start}
        self.strain = Counter[Term]()
        self._variables = {fact: variables_of([fact]) for fact in self.facts}
        self._truths: dict[tuple[Term | Real, ...], bool] = {}
        self._here = Evaluation(self.point)
        self._steady: dict[Term, Point] = {}  # for each variable, the values that it does not move
        self._random = Random(0)

    def run(self, jumps: int) -> bool:
        """Whether all the facts hold at the point, after at most so many jumps."""
        for _ in range(jumps):
            if not (failing := self.failing()):
                break
            fact = min(failing, key=self.strain.__getitem__)
            self.strain[fact] += 1
            if not self._variables[fact]:
                return False
            self._mend(fact)
        if self.failing():
            return False
        if self.strain:
            self._simplify()
        return True

    def failing(self) -> list[Term]:
        return [fact for fact in self.facts if not self._holds(fact)]

    def _holds(self, fact: Term, x: Term | None = None, value: Real = Fraction(0)) -> bool:
        """At the point, or where one variable has another value."""
        values = (value if y is x else self.point[y] for y in self._variables[fact])
        if (key := (fact, *values)) not in self._truths:
            budget.charge(100 + 5 * BRIEF.get() * _excess(fact))
            there = self._here
            if x is not None:
                if x not in self._steady:
                    known = there.values.items()
                    self._steady[x] = {t: v for t, v in known if x not in t.variables}
                there = Evaluation({})
                there.values = {**self._steady[x], x: value}
            self._truths[key] = False
            with suppress(Undecided, Undefined):
                self._truths[key] = there.holds(fact)
        return self._truths[key]

    def _mend(self, fact: Term) -> None:
        """Make the jump that meets a fact and breaks least. The oft-mended facts weigh more."""
        moves = []
        for x in reversed(self._variables[fact]):
            before = self._cost(x, self.point[x])
            meeting = (v for v in self._values(x) if self._holds(fact, x, v))
            for value in islice(meeting, MOVES):
                moves.append((self._cost(x, value) - before, self._oddness(x, value), x, value))
        if moves and self.strain[fact] % 4:
            *_, x, value = min(moves, key=lambda move: move[:2])
        elif moves:  # the best jumps go round in a circle
            *_, x, value = self._random.choice(moves)
        else:  # it takes two variables
            x = self._random.choice(self._variables[fact])
            value = self._random.choice([v for v in SIMPLE if suits(x, v)])
        self._move(x, value)

    def _move(self, x: Term, value: Real) -> None:
        self.point[x] = value
        self._here = Evaluation(self.point)
        self._steady.clear()

    def _cost(self, x: Term, value: Real) -> float:
        broken = (f for f in self.facts if x in f.variables and not self._holds(f, x, value))
        return sum(1 + self.strain[fact] for fact in broken) + 1.5 * self._degenerate(x, value)

    def _degenerate(self, x: Term, value: Real) -> bool:
        """Whether a value that is wanted positive is not."""
        return _near(value) <= 0 < _near(self.wanted.get(x, Fraction(0)))

    def _oddness(self, x: Term, value: Real) -> float:
        if value == self.wanted.get(x):
            return 0
        plain = height(value) if isinstance(value, Fraction) else 30
        return 0.1 + plain + 50 * self._degenerate(x, value)

    def _values(self, x: Term) -> list[Real]:
        """A value of x from each stretch on which the truth of the facts may differ."""
        here, roots = self._here, dict[Real, None]()
        values: list[Real] = [self.wanted.get(x, Fraction(1))]
        for part in subterms(*(f for f in self.facts if x in f.variables)):
            test = cases_of(part)[0] if part.op in PIECEWISE else part
            if test.op in COMPARISONS and x in test.variables:
                budget.charge(300 + 30 * BRIEF.get() * _excess(test))
                gap = test.args[1] - test.args[0]
                try:
                    found = roots_of(piece(gap, here), x, here)
                except (Undecided, Undefined):
                    values += [*SIMPLE, *DECADES]
                    continue
                roots |= dict.fromkeys(found)
                exact = part.op == "eq" and part in self._variables  # else a root is too costly
                values += [r for r in found if isinstance(r, Fraction) or (exact and r.surd())]
        cuts = sorted({Fraction(0), *map(_near, roots)})
        cuts = [2 * cuts[0] - 2, *cuts, 2 * cuts[-1] + 3]
        values += [Fraction(0), *SIMPLE[:3], *(between(*ends) for ends in pairwise(cuts))]
        if x.sort == INT:
            values += [Fraction(floor(cut) + up) for cut in cuts for up in (-1, 0, 1)]
        suitable = dict.fromkeys(value for value in values if suits(x, value))
        return sorted(suitable, key=lambda value: self._oddness(x, value))

    def _simplify(self) -> None:
        for x, value in self.point.items():
            if self._oddness(x, value):
                mine = [fact for fact in self.facts if x in fact.variables]
                for other in self._values(x):
                    if self._oddness(x, other) >= self._oddness(x, value):
                        break
                    if all(self._holds(fact, x, other) for fact in mine):
                        self._move(x, other)
                        break


@lru_cache(maxsize=1 << 12)
def _excess(formula: Term) -> int:
    """The operations of a long formula, past those that the usual charge covers."""
    return max(sum(1 for _ in subterms(formula)) - SHORT, 0)


def suits(x: Term, value: Real) -> bool:
    return x.sort != INT or (isinstance(value, Fraction) and value.denominator == 1)


def _near(x: Real) -> Fraction:
    return x if isinstance(x, Fraction) else x.low


def between(low: Fraction, high: Fraction) -> Fraction:
    """A short number strictly between two others, which do not differ in sign."""
    if high <= 0:
        return -between(-high, -low)
    middle = (low + high) / 2
    coarsest = len(str(floor(high)))
    units = (Fraction(10) ** (coarsest - n) for n in count())
    rounded = (unit * (middle // unit + up) for unit in units for up in (0, 1))
    return next(x for part in (SIMPLE, rounded) for x in part if low < x < high)


def piece(term: Term, here: Evaluation) -> Term:
    """The formula that a term in pieces has at a point."""

    @cache
    def walk(part: Term) -> Term:
        if part.op in PIECEWISE:
            condition, a, b = cases_of(part)
            return walk(a if here.holds(condition) else b)
        return part.with_args(map(walk, part.args))

    kinked = any(part.op in PIECEWISE for part in subterms(term))
    return walk(term) if kinked else term


def as_ratio(term: Term, x: Term, polynomial: Callable[[Term], P]) -> tuple[P, P]:
    """A numerator and a denominator in x. `polynomial` converts x, and what does not vary."""
    one = polynomial(as_term(1))

    def times(p: P, q: P) -> P:
        if isinstance(p, Polynomial) and len(p.coefficients) * len(q.coefficients) > MAX_PRODUCTS:
            raise Undecided
        if isinstance(p, fmpq_poly) and p.degree() + q.degree() > 3 * MAX_DEGREE:
            raise Undecided
        return q if p is one else p if q is one else p * q

    def plus(p: tuple[P, P], q: tuple[P, P]) -> tuple[P, P]:
        (a, b), (c, d) = p, q
        return (a + c, b) if b == d else (times(a, d) + times(c, b), times(b, d))

    def compute(part: Term) -> tuple[P, P]:
        if part is x or x not in part.variables:
            return polynomial(part), one
        if part.op not in ("add", "neg", "mul", "div", "pow"):
            raise Undecided
        parts: list[tuple[P, P]] = list(map(ratio, part.args))
        (a, b), (c, d) = parts[0], parts[-1]
        match part.op:
            case "add":
                return reduce(plus, parts)
            case "neg":
                return -a, b
            case "pow":
                return reduce(times, [a] * part.data, one), reduce(times, [b] * part.data, one)
            case "mul":
                return times(a, c), times(b, d)
        return times(a, d), times(b, c)

    ratio: Callable[[Term], tuple[P, P]] = cache(compute)
    return ratio(term)


def roots_of(term: Term, x: Term, here: Evaluation) -> list[Real]:
    """Where a rational function of x vanishes or has a pole."""

    def polynomial(part: Term) -> fmpq_poly:
        value = None if part is x else _near(here.scalar(part))
        return fmpq_poly([0, 1] if value is None else [fmpq(*value.as_integer_ratio())])

    sides = [side.numer() for side in as_ratio(term, x, polynomial)]
    if max(side.degree() for side in sides) > MAX_DEGREE:
        raise Undecided
    return [root for side in sides for root in real_roots(list(map(int, side.coeffs())))]
