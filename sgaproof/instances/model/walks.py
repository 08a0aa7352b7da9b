"""The law of the state after many steps, where the update is the same at each and states recur.

A walk on a lattice has few states and very many paths. Each state's successors are found once, and
the chances are whole numbers over one denominator.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from math import lcm

from sgaproof.instances.model.outcomes import MAX_STATES, Outcomes
from sgaproof.instances.model.valuation import State
from sgaproof.kernel.terms import Term, substitute
from sgaproof.search import budget
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.scalars import Scalar
from sgaproof.semantics.spaces import FAR

Moves = list[tuple[int, int, int]]  # the next state, and the two parts of its chance


class Walk:
    """It holds the law at one time, since a sum over time asks for one after the other."""

    def __init__(self, tree: Outcomes) -> None:
        self.tree, state = tree, tree.symbols()
        self.symbols: list[Term] = list(arrays.entries(state))  # type: ignore[arg-type]
        step = (x for *leaf, _ in tree.successors(FAR, state) for x in arrays.entries((*leaf,)))
        if any(isinstance(x, Term) and x.variables - {*self.symbols} for x in step):
            raise Undecided("the update varies with the index")
        self.states, self.numbers = [tree.start], {tree.start: 0}
        self.moves, self.value = cache(self._moves), cache(self._value)
        self.time, self.law, self.denominator = 0, {0: 1}, 1

    def _number(self, state: State) -> int:
        if state not in self.numbers:
            self.numbers[state] = len(self.states)
            self.states.append(state)
        if len(self.states) > MAX_STATES:
            raise Undecided(f"there are more than {MAX_STATES:,} states")
        return self.numbers[state]

    def _moves(self, number: int) -> Moves:
        """At the symbolic index, so that they serve at every time."""
        leaves = self.tree.successors(FAR, self.states[number])
        if not all(isinstance(chance, Fraction) for chance, *_ in leaves):
            raise Undecided("the weights of a draw are not rational")
        return [(self._number(state), *chance.as_integer_ratio()) for chance, state, _ in leaves]

    def _advance(self) -> None:
        moves = [(weight, self.moves(number)) for number, weight in self.law.items()]
        scale = lcm(*{bottom for _, own in moves for *_, bottom in own})
        law = defaultdict[int, int](int)
        for weight, own in moves:
            for number, top, bottom in own:
                law[number] += weight * (top * scale // bottom)
        self.time, self.law, self.denominator = self.time + 1, law, self.denominator * scale
        budget.charge(3 * len(moves))
        if budget.spent():
            raise Undecided("the time ran out")

    def _value(self, term: Term, number: int) -> tuple[int, int]:
        point = zip(self.symbols, arrays.entries(self.states[number]), strict=True)
        if not isinstance(value := Evaluation(dict(point))(term), Fraction):
            raise Undecided("a value is not rational")
        return value.as_integer_ratio()

    def mean(self, value: Scalar, symbols: list[Term], time: int) -> Fraction:
        """That of a formula in some symbols for the state at a time."""
        term = substitute(scalars.symbolic(value), dict(zip(symbols, self.symbols, strict=True)))
        if time < self.time:
            self.time, self.law, self.denominator = 0, {0: 1}, 1
        while self.time < time:
            self._advance()
        sums = defaultdict[int, int](int)
        for number, weight in self.law.items():
            top, bottom = self.value(term, number)
            sums[bottom] += weight * top
        common = lcm(*sums)
        total = sum(top * (common // bottom) for bottom, top in sums.items())
        return Fraction(total, common * self.denominator)
