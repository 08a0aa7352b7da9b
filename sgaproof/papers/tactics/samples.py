"""Values of the parameters that meet the hypotheses on them. They only steer the search."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from zlib import crc32

import numpy as np

from sgaproof.errors import InputError
from sgaproof.kernel.normal import by_order, gap
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import FORMULA, INT, SCALARS, Sort
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.search import budget
from sgaproof.semantics import floating
from sgaproof.semantics.floating import Array

COUNT, ROUNDS, LONGEST = 96, 40, 40  # samples, repairs of each, and terms of a sum
NOISE = 1e-11  # what is left of terms that cancel, against their size
_INDEX = variable("_place", INT)


@lru_cache(maxsize=1 << 14)
def on_numbers(term: Term) -> bool:
    """Whether a term speaks of no vector, function of one, or mean."""
    return _is_numeric(term.sort) and all(map(on_numbers, term.args))


def _is_numeric(sort: Sort) -> bool:
    return all(map(_is_numeric, sort)) if isinstance(sort, tuple) else sort in (*SCALARS, FORMULA)


def _is_unknown(term: Term) -> bool:
    """Whether a term takes a value of its own. A sum does so unless it has a formula."""
    if term.op == "sum":
        return term.args[0].op != "lambda" or any(t.op == "call" for t in subterms(term))
    return term.op in ("var", "call")


@lru_cache(maxsize=1 << 14)
def unknowns(term: Term) -> frozenset[Term]:
    return frozenset([term]) if _is_unknown(term) else frozenset().union(*map(unknowns, term.args))


class Samples:
    """Points that meet some constraints: the most moderate first, and some near each boundary."""

    def __init__(self, constraints: Sequence[Term]) -> None:
        self.random = np.random.default_rng(0)
        self.point: dict[Term, Array] = {}
        self.kept: Array = np.arange(COUNT)
        self._values: dict[Term, Array] = {}
        bounds = [c for c in constraints if c.op != "eq" and unknowns(c) and self._has_value(c)]
        self.solved: dict[Term, Term] = {}  # each unknown that an equation fixes
        for equation in (c for c in constraints if c.op == "eq" and self._has_value(c)):
            if self._at(equation, self.point).all():
                continue
            free = (x for x in unknowns(equation) if x.sort != INT and x not in self.solved)
            if (x := max(free, key=by_order, default=None)) is not None:
                self.solved[x] = gap(equation)
        met = self._repair(bounds)
        self._spread(bounds, met)
        sizes = sum((np.log(abs(x) + (x == 0)) ** 2 for x in self.point.values()), np.zeros(COUNT))
        order = np.argsort(sizes + 20 * (np.arange(COUNT) % 2), kind="stable")
        self.kept = order[met[order]]
        self.point = {x: values[self.kept] for x, values in self.point.items()}

    def __len__(self) -> int:
        return len(self.kept)

    def _has_value(self, formula: Term) -> bool:
        with suppress(InputError):
            return self._at(formula, self.point) is not None
        return False

    def _drawn(self, x: Term, random: np.random.Generator, reach: float = 1.5) -> Array:
        if x.sort == INT:
            return np.floor(np.exp(random.uniform(1, 1.5 + reach / 2, COUNT)))
        return np.exp(random.uniform(-reach, reach * 0.7, COUNT))

    def _at(self, term: Term, point: dict[Term, Array]) -> Array:
        for x in unknowns(term) - point.keys():  # its values do not depend on when it is asked for
            seed = crc32(repr(x.order).encode())
            point[x] = self._drawn(x, np.random.default_rng(seed))[self.kept]
        given = {x: point[x] for x in unknowns(term)}
        for summed in _formulas_summed(term):
            start, stop = (self._at(end, point) for end in summed.args[1:])
            given[summed] = self._added(summed.args[0], start, stop, given)
        budget.charge(20 + 15 * term.depth)
        return np.broadcast_to(floating.value(term, given), len(self.kept))

    def _added(self, terms: Term, start: Array, stop: Array, given: dict[Term, Array]) -> Array:
        j = _INDEX
        places = start + np.arange(LONGEST)[:, None]
        values = floating.value(terms(j), {**given, j: places})
        total = np.where(places < stop, values, 0).sum(axis=0)
        return np.where(stop - start > LONGEST, np.nan, total)

    def _settle(self) -> Array:
        """Solve each equation for its unknown, by bisection. Gives the points where all hold."""
        met = np.ones(COUNT, dtype=bool)
        for x, difference in self.solved.items():

            def at(values: Array, x: Term = x, difference: Term = difference) -> Array:
                return np.sign(self._at(difference, {**self.point, x: values}))

            low, high = np.full(COUNT, 1e-5), np.full(COUNT, 1e5)
            met &= at(low) * (last := at(high)) < 0
            for _ in range(60):
                beyond = at(middle := np.sqrt(low * high)) == last
                low, high = np.where(beyond, low, middle), np.where(beyond, middle, high)
            self.point[x] = high
        return met

    def _repair(self, bounds: Sequence[Term]) -> Array:
        """Where a bound fails, draw one of its unknowns again, from an ever wider range."""
        free = [c for c in bounds if self.solved.keys().isdisjoint(unknowns(c))]
        for n in range(ROUNDS):
            met = np.ones(COUNT, dtype=bool)
            for bound in free:
                met &= (holds := self._at(bound, self.point))
                if not holds.all():
                    xs = sorted(unknowns(bound), key=by_order)
                    chosen = self.random.integers(len(xs), size=COUNT)
                    for position, x in enumerate(xs):
                        new = self._drawn(x, self.random, 1.5 + n / 5)
                        new = self._lesser(x, new) if n > 3 else new
                        self.point[x] = np.where(~holds & (chosen == position), new, self.point[x])
            if met.mean() > 0.6:
                break
        return self._meets(bounds, self._settle())

    def _lesser(self, x: Term, values: Array) -> Array:
        """Now and then a value that only a hypothesis would ask for."""
        rare = self.random.random(COUNT) < 0.15
        return np.where(
            rare, self.random.integers(3, size=COUNT) if x.sort == INT else -values, values
        )

    def _meets(self, bounds: Iterable[Term], met: Array) -> Array:
        for bound in bounds:
            met = met & self._at(bound, self.point)
        return met

    def _spread(self, bounds: Sequence[Term], met: Array) -> None:
        """Move every other point far out, or up to a boundary, where a bound is hardest to keep."""
        fixed = frozenset().union(*map(unknowns, self.solved.values()))
        for reach in (3.0, 1.0, 0.3):
            for x in sorted(self.point.keys() - fixed, key=by_order):
                old = self.point[x]
                new = old * np.exp(reach * self.random.uniform(-1, 1, COUNT))
                self.point[x] = np.minimum(np.floor(new), LONGEST - 9) if x.sort == INT else new
                better = self._meets((c for c in bounds if x in unknowns(c)), met)
                self.point[x] = np.where(better & (np.arange(COUNT) % 2 == 1), self.point[x], old)

    def of(self, atom: Term) -> Array:
        if atom not in self._values:
            try:
                with budget.uncharged():  # the samples outlive the search
                    self._values[atom] = self._at(atom, self.point)
            except InputError:
                self._values[atom] = np.full(len(self), np.nan)
        return self._values[atom]

    def value(self, polynomial: Polynomial) -> Array:
        """A polynomial at each point, and exactly 0 where its terms cancel."""
        return self.measured(polynomial)[0]

    @np.errstate(all="ignore")
    def measured(self, polynomial: Polynomial) -> tuple[Array, Array]:
        """Its value, and how far rounding may have moved that."""
        total, size = np.zeros(len(self)), np.zeros(len(self))
        budget.charge(5 + 8 * len(polynomial.coefficients))
        for monomial, c in polynomial.coefficients.items():
            product = np.full(len(self), float(c))
            for atom in monomial:
                product = product * self.of(atom)
            total, size = total + product, size + abs(product)
        return np.where(abs(total) <= NOISE * size, 0, total), NOISE * size


sampled = budget.remembered(Samples)


def _formulas_summed(term: Term) -> Iterator[Term]:
    if not _is_unknown(term) and _has_sum(term):
        if term.op == "sum":
            yield term
        else:
            yield from (summed for part in term.args for summed in _formulas_summed(part))


@lru_cache(maxsize=1 << 14)
def _has_sum(term: Term) -> bool:
    return term.op == "sum" or any(map(_has_sum, term.args))
