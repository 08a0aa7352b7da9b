"""Under an affine update, the mean of a polynomial in the state needs no enumeration.

One step takes each moment to a combination of moments of no higher degree.
"""

from fractions import Fraction
from functools import cache, cached_property, reduce
from typing import Any

from flint import fmpq_poly

from sgaproof.instances.model.outcomes import Leaves, Outcomes, average
from sgaproof.instances.model.valuation import State, is_table
from sgaproof.kernel.polynomials import Monomial
from sgaproof.kernel.terms import Term
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Undecided, fraction
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.scalars import ONE, Scalar
from sgaproof.semantics.spaces import FAR, Observable, is_far, polynomial_mean

MAX_MOMENTS = 150  # that a limit may depend on
MAX_TIME = 1_000
STRIDE = 20  # steps of one recursive call

Powers = tuple[int, ...]  # positions in the state, with repeats
Weights = dict[Powers, Scalar]


def _powers(monomial: Monomial, symbols: list[Term]) -> Powers:
    return tuple(sorted(map(symbols.index, monomial)))


def _product(entries: list[Scalar], powers: Powers) -> Scalar:
    return reduce(scalars.times, [ONE, *(entries[i] for i in powers)])


class Moments:
    def __init__(self, tree: Outcomes) -> None:
        if any(is_table(x) for x, _ in tree.slots):
            raise Undecided("the moments of a table are not followed")
        self.tree = tree
        self.step, self.moment = cache(self._step), cache(self._moment)
        self.successors = cache(lambda time: tree.successors(time, self.state))

    @cached_property
    def state(self) -> State:
        return self.tree.symbols()

    def _step(self, time: int, powers: Powers) -> Weights:
        """A monomial's mean after the step at a time, as a polynomial in the state before it."""
        symbols: list[Term] = list(arrays.entries(self.state))  # type: ignore[arg-type]
        leaves: Leaves = [
            (chance, _product(list(arrays.entries(state)), powers), outcome)
            for chance, state, outcome in self.successors(time)
        ]
        parts = scalars.coefficients(average(leaves), symbols)
        if any(len(monomial) > len(powers) for monomial in parts):
            raise Undecided("the update is not affine")
        return {_powers(monomial, symbols): c for monomial, c in parts.items()}

    def _moment(self, time: int, powers: Powers, steady: bool = False) -> Scalar:
        if not time or not powers:
            return _product(list(arrays.entries(self.tree.start)), powers)
        step = self.step(FAR if steady else time - 1, powers)
        return scalars.add(
            scalars.times(c, self.moment(time - 1, lower, steady)) for lower, c in step.items()
        )

    def _polynomial(self, observe: Observable) -> tuple[int, list[Term], Value]:
        """A time, and a quantity's mean given the state then, as a formula in new symbols."""
        state = self.tree.symbols()

        def states(time: int) -> list[tuple[Fraction, State]]:
            return [(ONE, state if time else self.tree.start)]

        leaves = self.tree.from_states(observe, states)
        return leaves[0][2].time or 0, list(arrays.entries(state)), average(leaves)  # type: ignore[arg-type]

    def mean(self, observe: Observable) -> Value:
        time, symbols, value = self._polynomial(observe)
        if time > MAX_TIME:
            raise Undecided(f"moments are computed for at most {MAX_TIME:,} steps")

        def moment(monomial: Monomial) -> Scalar:
            powers = _powers(monomial, symbols)
            return [self.moment(t, powers, False) for t in (*range(0, time, STRIDE), time)][-1]

        return polynomial_mean(value, symbols, moment) if time else value

    def limit(self, observe: Observable) -> Value:
        """The limit of a quantity's mean, where the quantity is observed at the index ANY."""
        time, symbols, value = self._polynomial(observe)
        if time and not is_far(time):
            return self.mean(observe)
        return arrays.entrywise(lambda x: self._limit(*self.closure(x, symbols)), value)

    def closure(self, value: Scalar, symbols: list[Term]) -> tuple[Weights, list[Powers]]:
        """A polynomial in the state, and the moments that its mean depends on at any index."""
        parts = scalars.coefficients(value, symbols)
        weights = {_powers(monomial, symbols): c for monomial, c in parts.items()}
        involved = list(dict.fromkeys([(), *weights]))
        for powers in involved:
            involved += [lower for lower in self.step(FAR, powers) if lower not in involved]
            if len(involved) > MAX_MOMENTS:
                raise Undecided(f"a mean depends on more than {MAX_MOMENTS} moments")
        return weights, involved

    def _limit(self, weights: Weights, involved: list[Powers]) -> Fraction:
        numbers = [*weights.values(), *(c for p in involved for c in self.step(FAR, p).values())]
        if not all(isinstance(c, Fraction) for c in numbers):
            raise Undecided("a limit is computed only where the step does not vary")
        means = [
            scalars.add(scalars.times(c, self.moment(t, p, True)) for p, c in weights.items())
            for t in range(2 * len(involved))
        ]
        return _settled(means)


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
