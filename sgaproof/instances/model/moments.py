"""The moments of the state under an affine update, at each index and in the limit.

The mean of a polynomial in the state needs no enumeration: one step takes each moment to a
combination of moments of no higher degree.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, reduce
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod
from typing import Any, TypeGuard

from flint import fmpq_poly

from sgaproof.instances.deciding import proves
from sgaproof.instances.model import growth
from sgaproof.instances.model.growth import Growth, Unbounded
from sgaproof.instances.model.invariants import invariant, values_of, within
from sgaproof.instances.model.outcomes import Leaves, Outcomes, average
from sgaproof.instances.model.tables import is_table
from sgaproof.instances.model.valuation import State
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import eq, implies
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.engine.logic import replace
from sgaproof.search import budget
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Irrational, Real, Undecided, fraction
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.operations import PIECEWISE, cases_of
from sgaproof.semantics.scalars import MINUS_ONE, ONE, ZERO, Scalar
from sgaproof.semantics.spaces import FAR, Observable, is_far

MAX_MOMENTS = 200  # that a limit may depend on
MAX_TIME = 1_000
EXACT = 3  # steps; after them, an irrational moment is only enclosed
MAX_CASES = 16  # values of the integers in the state, all together
STRIDE = 20  # steps of one recursive call

Powers = tuple[int, ...]  # positions in the state, with repeats
Weights = dict[Powers, Scalar]


def _weights(value: Scalar, symbols: list[Any]) -> Weights:
    """A value as a polynomial in the entries of a state."""
    parts = scalars.coefficients(value, symbols).items()
    return {tuple(sorted(map(symbols.index, monomial))): c for monomial, c in parts}


def _collected(products: Iterable[tuple[Powers, Scalar, Scalar]]) -> Weights:
    parts = defaultdict[Powers, list[Scalar]](list)
    for powers, a, b in products:
        budget.charge(5)
        parts[powers].append(scalars.times(a, b))
    return {powers: c for powers, each in parts.items() if (c := scalars.add(each)) != 0}


class _Rough(Evaluation):
    """It keeps only the enclosure of an irrational number, which costs the same at every step."""

    def _compute(self, term: Term) -> Any:
        return _rough(super()._compute(term))


def _is_closed(x: Scalar) -> TypeGuard[Term]:
    return isinstance(x, Term) and not x.variables


def _rough(x: Scalar) -> Scalar:
    if isinstance(x, Term):
        return _Rough({}).scalar(x)
    return Irrational(x.low, x.high) if isinstance(x, Irrational) else x


def _paired(weights: Weights, moments: list[Scalar], time: int) -> Scalar:
    """The mean of a polynomial at a time, from the moments of its monomials."""
    sides = [*weights.values()], moments
    if time > EXACT and all(_is_closed(x) for xs in sides for x in xs if isinstance(x, Term)):
        return arrays.dot(*([*map(_rough, xs)] for xs in sides))
    return arrays.dot(*sides)


def _product(state: State, powers: Powers) -> Scalar:
    entries = list(arrays.entries(state))
    return reduce(scalars.times, [ONE, *(entries[i] for i in powers)])


class Moments:
    """Those of the state less a `centre`, which by default is 0.

    If `thorough`, an update need be affine only within the bounds that always hold, and at each
    value of the integers in the state.
    """

    def __init__(self, tree: Outcomes, centre: State | None = None, thorough: bool = False) -> None:
        if any(is_table(x) and x not in tree.rows for x, _ in tree.slots):
            raise Undecided("the moments of a table are not followed")
        self.tree, self.centre, self.state = tree, centre, tree.symbols()
        self.thorough = thorough and not tree.is_sketch
        self.symbols: list[Any] = list(arrays.entries(self.state))
        self.step, self.moment = cache(self._step), cache(self._moment)
        self.successors, self.expanded = cache(self._successors), cache(self._expanded)

    def _shifted(self, state: State, sign: Fraction = ONE) -> State:
        return arrays.add([state, arrays.scaled(sign, self.centre)]) if self.centre else state

    def _successors(self, time: int) -> Leaves:
        leaves = self.tree.successors(time, self._shifted(self.state))
        return [(chance, self._shifted(state, MINUS_ONE), end) for chance, state, end in leaves]

    def _expanded(self, time: int, leaf: int, powers: Powers) -> Weights:
        """A monomial after one outcome of the step at a time, in the state before it."""
        if len(powers) < 2:
            return _weights(_product(self.successors(time)[leaf][1], powers), self.symbols)
        most, last = (
            self.expanded(time, leaf, part).items() for part in (powers[:-1], powers[-1:])
        )
        return _collected((tuple(sorted(p + q)), a, b) for p, a in most for q, b in last)

    def _step(self, time: int, powers: Powers) -> Weights:
        """A monomial's mean after the step at a time, as a polynomial in the state before it."""
        leaves, weights = self.successors(time), None
        plain = not self.tree.gaussian and not self._integers
        with suppress(Undecided):
            if plain and all(type(chance) is Fraction for chance, *_ in leaves):
                each = ((c, self.expanded(time, n, powers)) for n, (c, *_) in enumerate(leaves))
                weights = _collected((p, c, w) for c, own in each for p, w in own.items())
                simple = ((p, scalars.simplified(w)) for p, w in weights.items())
                weights = {p: w for p, w in simple if w != 0}
        if weights is None:  # what is no polynomial may yet cancel in the mean
            products = [(chance, _product(state, powers), end) for chance, state, end in leaves]
            weights = self.weights(average(products), self.symbols)
        if any(self._degree(lower) > self._degree(powers) for lower in weights):
            raise Undecided("the update is not affine")
        return weights

    def _degree(self, powers: Powers) -> int:
        return sum(position not in self._integers for position in powers)

    def weights(self, value: Scalar, symbols: list[Any]) -> Weights:
        """A quantity as a polynomial in a state, which it equals in each that can be reached."""
        if not self.thorough:
            return _weights(value, symbols)
        with suppress(Undecided):
            weights = _weights(value, symbols)
            if not any(i in self._integers for powers in weights for i in powers):
                return weights
        bounds, parts = self._reached(symbols), []
        for values in product(*self._integers.values()):
            case = {symbols[i]: a for i, a in zip(self._integers, values, strict=True)}
            there = Evaluation({x: case.get(x, x) for x in scalars.symbolic(value).variables})
            others = ((symbols[i], b) for i, span in self._integers.items() for b in span)
            factors = [(x - b) / (case[x] - b) for x, b in others if b != case[x]]  # Lagrange's
            piece = _in_one_piece(there(scalars.symbolic(value)), bounds)
            parts.append(reduce(scalars.times, factors, piece))
        return _weights(scalars.add(parts), symbols)

    def _reached(self, symbols: list[Any]) -> list[Term]:
        """What is known of a state of symbols."""
        entries = iter(symbols)
        state = arrays.entrywise(lambda _: next(entries), self.state) if symbols else ()
        return within(self.tree, invariant(self.tree), state)

    @cached_property
    def _integers(self) -> dict[int, list[Fraction]]:
        """The integers in the state that have few values, such as the state of a chain."""
        found: dict[int, list[Fraction]] = {}
        places = [i for i, x in enumerate(self.symbols) if x.sort == INT]
        for i in places if self.thorough else ():
            values = values_of(self.tree, i)
            if values and prod(map(len, [values, *found.values()])) <= MAX_CASES:
                found[i] = values
        return found

    def _moment(self, time: int, powers: Powers, steady: bool = False) -> Scalar:
        if not time or not powers:
            return _product(self._shifted(self.tree.start, MINUS_ONE), powers)
        step = self.step(FAR if steady else time - 1, powers)
        return _paired(step, [self.moment(time - 1, lower, steady) for lower in step], time)

    def given_the_state(self, observe: Observable) -> tuple[int, list[Term], Value]:
        """A time, and a quantity's mean given the state then, as a formula in new symbols."""
        symbols, tree = self.tree.symbols(), self.tree
        state = self._shifted(symbols)
        leaves = tree.from_states(observe, lambda time: [(ONE, state if time else tree.start)])
        return leaves[0][2].time or 0, list(arrays.entries(symbols)), average(leaves)  # type: ignore[arg-type]

    def mean(self, observe: Observable) -> Value:
        time, symbols, value = self.given_the_state(observe)
        if time > MAX_TIME:
            raise Undecided(f"moments are computed for at most {MAX_TIME:,} steps")

        def moment(powers: Powers) -> Scalar:
            return [self.moment(t, powers, False) for t in (*range(0, time, STRIDE), time)][-1]

        def of_entry(x: Scalar) -> Scalar:
            weights = self.weights(x, symbols)
            mean = scalars.simplified(_paired(weights, [*map(moment, weights)], time))
            return Evaluation({}).scalar(mean) if _is_closed(mean) else mean

        mean = arrays.entrywise(of_entry, value) if time else value
        for earlier in range(time):  # no step may use a later draw, even if no moment needs it
            self.successors(earlier)
        return mean

    def limit(self, observe: Observable) -> Value:
        """The limit of a quantity's mean, where the quantity is observed at the index ANY."""
        time, symbols, value = self.given_the_state(observe)
        if time and not is_far(time):
            return self.mean(observe)
        return arrays.entrywise(lambda x: self._limit(*self.closure(x, symbols)), value)

    def closure(self, value: Scalar, symbols: list[Term]) -> tuple[Weights, list[Powers]]:
        """A polynomial in the state, and the moments that its mean depends on at any index."""
        weights = self.weights(value, symbols)
        self.successors(FAR)  # as in `mean`
        involved = list(dict.fromkeys([(), *weights]))
        for powers in involved:
            involved += [lower for lower in self.step(FAR, powers) if lower not in involved]
            if len(involved) > MAX_MOMENTS:
                raise Undecided(f"a mean depends on more than {MAX_MOMENTS} moments")
        return weights, involved

    def _limit(self, weights: Weights, involved: list[Powers]) -> Fraction:
        numbers = [*weights.values(), *(c for p in involved for c in self.step(FAR, p).values())]
        if not all(isinstance(c, Fraction) for c in numbers):
            raise Undecided("the step varies")
        with suppress(Undecided):
            limits = self._one_by_one(involved, ONE, _fixed_point)
            return arrays.dot([*weights.values()], [limits[p] for p in weights])  # type: ignore[return-value]
        means = [
            scalars.add(scalars.times(c, self.moment(t, p, True)) for p, c in weights.items())
            for t in range(2 * len(involved))
        ]
        return _settled(means)

    def _one_by_one(
        self, involved: list[Powers], one: Any, solve: Callable[..., Any]
    ) -> dict[Powers, Any]:
        """Solve for each moment after those that feed it, if no two feed each other."""
        feeding = {p: [q for q in self.step(FAR, p) if q != p] for p in involved}
        try:
            order = list(TopologicalSorter(feeding).static_order())
        except CycleError:
            raise Undecided("a mean does not settle, or its moments interlock and vary") from None
        found: dict[Powers, Any] = {(): one}
        for p in filter(None, order):
            step = self.step(FAR, p)
            found[p] = solve(p, step.get(p, ZERO), [(step[q], found[q]) for q in feeding[p]])
        return found

    def _growth(self, value: Scalar, symbols: list[Term]) -> Growth:
        weights, involved = self.closure(value, symbols)
        each = self._one_by_one(involved, Growth(ONE), _growth_of_moment)
        return _combined([(c, each[powers]) for powers, c in weights.items()])

    @cached_property
    def _centred(self) -> "Moments":
        """About the limit of the mean, so that the leading terms of a variance do not cancel."""

        def limit(x: Term) -> Real:
            with suppress(Undecided, Unbounded):
                return self._growth(x, self.symbols).limit if x.sort == REAL else ZERO
            return ZERO

        centre = arrays.entrywise(limit, self.state) if self.state else ()
        return Moments(self.tree, centre) if any(arrays.entries(centre)) else self

    def growth(self, observe: Observable) -> list[Growth]:
        """That of each entry of a quantity's mean, where it is observed at the index ANY."""
        time, symbols, value = self._centred.given_the_state(observe)
        if not is_far(time):
            return list(map(growth.growth, arrays.entries(self.mean(observe))))
        return [self._centred._growth(x, symbols) for x in arrays.entries(value)]


def _in_one_piece(x: Scalar, bounds: list[Term]) -> Scalar:
    """The formula that some bounds leave of one in pieces, as of a projection that never acts."""
    while isinstance(x, Term) and (term := next(filter(_is_piece, subterms(x)), None)) is not None:
        condition, *values = cases_of(term)
        alike = (implies(*bounds, other, eq(*values)) for other in (~condition, condition))
        kept = (value for value, truth in zip(values, alike, strict=True) if proves(truth))
        if not bounds or (value := next(kept, None)) is None:
            raise Undecided("the update is not affine")
        x = replace(x, {term: value})
    return x


def _is_piece(term: Term) -> bool:
    return term.op in PIECEWISE and bool(scalars.symbols_in(term, scalars.STATE))


def _fixed_point(_: Powers, gain: Fraction, feeds: list[tuple[Fraction, Fraction]]) -> Fraction:
    if abs(gain) >= 1:
        raise Undecided("a mean does not settle")
    return sum(c * limit for c, limit in feeds) / (1 - gain)


def _combined(parts: Sequence[tuple[Scalar, Growth]]) -> Growth:
    return growth.total([growth.product(growth.growth(c), part) for c, part in parts])


def _growth_of_moment(powers: Powers, gain: Scalar, feeds: list[tuple[Scalar, Growth]]) -> Growth:
    return growth.solution(gain, _combined(feeds), nonnegative=powers[::2] == powers[1::2])


def _settled(u: list[Scalar]) -> Fraction:
    """The limit of a sequence that obeys a linear recurrence, of at most half the given length."""
    order = arrays.rational([u[i : i + len(u) // 2] for i in range(len(u) // 2)]).rank()
    if not order:
        return Fraction(0)
    hankel = arrays.rational([u[i : i + order] for i in range(order)])
    recurrence = hankel.solve(arrays.rational([[x] for x in u[order : 2 * order]])).entries()
    modes, constant = fmpq_poly([-c for c in recurrence] + [1]), fmpq_poly([-1, 1])
    passing = modes // constant if modes(1) == 0 else modes
    roots: list[Any] = passing.complex_roots()
    if not all(abs(root) < 1 for root, _ in roots):
        raise Undecided("a mean does not settle")
    if passing == modes:
        return Fraction(0)
    # This polynomial in the shift removes every mode but the constant one.
    kept = arrays.dot([fraction(c) for c in passing.coeffs()], u)
    return kept / fraction(passing(1))  # type: ignore[operator, return-value]
