"""A coin that is flipped at each index."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel import axioms
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import TRIVIAL, E, eq
from sgaproof.kernel.terms import Term, as_term
from sgaproof.proof.assumptions import Hypothesis
from sgaproof.proof.context import Context, Text
from sgaproof.proof.result import Result
from sgaproof.theories.randomness.draws import After, Draw
from sgaproof.theories.randomness.processes import random_sequence


@dataclass(eq=False)
class Coin(Draw):
    """A draw that is 1 with some probability, and else 0; see `coin`."""

    probability: Text
    sentence = "{symbol} is a coin that shows 1 with probability {probability}, and else 0"

    def law(self, S: Context) -> Iterator[Hypothesis]:
        self._two_valued = S.assume(eq(self.value, 0) | eq(self.value, 1), automatic=False)
        S._scope.coins[self.value] = self._two_valued.proof
        yield self._two_valued
        yield eq(E(self.value, self.field), S[self.probability])

    def consequences(self, S: Context) -> Iterator[Result]:
        bounded = axioms.dominated(as_term(0), self.value, as_term(1), TRIVIAL)
        yield S.apply(bounded, self._two_valued)


def coin(S: Context, name: str, probability: Text, after: After = ()) -> Term:
    """Declare a sequence under a `name` that is 1 with a `probability`, given the past, or else 0.

    Write a branch as `xi(k)*a + (1 - xi(k))*b`; expectations are split by cases on the coin. It
    comes `after` some draws of its index, as in `draw`.

    >>> S = sga.Setting("0 <= p <= 1")
    >>> xi = S.coin("xi", "p")
    >>> S.prove("E[(xi(k) - p)**2 | past] == p*(1 - p)").status
    'proved'
    """
    chance = S[probability]
    S._scope.show((0 <= chance) & (chance <= 1))  # no coin has any other
    xi = random_sequence(S, name, REAL)
    S.assume(Coin(xi, chance, after=after))
    return xi
