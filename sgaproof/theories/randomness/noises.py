"""An additive noise, with its mean and bounds on its moments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel.signature import VECTOR, Sort
from sgaproof.kernel.syntax import eq, finite, norm
from sgaproof.kernel.terms import Term
from sgaproof.proof.assumptions import Assumption, Hypothesis
from sgaproof.proof.context import Context, Result, Text
from sgaproof.theories.randomness.draws import Draw, as_value_of, drawn
from sgaproof.theories.randomness.processes import random_sequence


@dataclass(eq=False)
class MomentBound(Assumption):
    """A bound on a moment of a noise about 0, given the past; see `moment`."""

    s: Term
    order: int
    bound: Text
    sentence = "a bound on the moment of order {order} of {s}"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        size = norm(self.s(S.index)) ** self.order
        yield finite(size, S.past)
        yield S.E(size) <= S[self.bound]


@dataclass(eq=False)
class Noise(Draw):
    """A draw with a mean, a variance and other moments, given the past; see `noise`."""

    mean: Text | None
    moments: Mapping[int, Text]
    variance: Text | None
    sentence = "{symbol} is a noise"

    def law(self, S: Context) -> Iterator[Hypothesis]:
        if not self.moments:
            yield finite(self.value, S.past)
        yield from (MomentBound(self.symbol, order, c) for order, c in self.moments.items())
        if self.mean is None:
            return
        self.sentence += " with mean {mean}, given the past"
        yield eq(S.E(self.value), S[self.mean])
        if self.variance is not None:
            self.sentence += ", and a variance of at most {variance}"
            yield finite(norm(self.value) ** 2, S.past)
            spread = norm(self.value - as_value_of(self.value, S[self.mean]))
            yield S.E(spread**2) <= S[self.variance]


def noise(
    S: Context,
    name: str,
    mean: Text | None = 0,
    moments: Mapping[int, Text] = {},
    sort: Sort = VECTOR,
    variance: Text | None = None,
) -> Term:
    """Declare a sequence `s(k)` of some `sort` under a `name`, drawn at each index.

    Given the past, it has a `mean` (None if that is not known), and `variance` bounds `E|s(k) -
    mean|^2`. Its `moments` are about 0: `{4: c}` says `E[|s(k)|^4 | past] <= c`.

    >>> S = sga.Setting()
    >>> s, a = S.noise("s", variance="sigma**2"), S.vector("a")
    >>> S.prove("E[norm(a + s(k))**2 | past] <= norm(a)**2 + sigma**2").status
    'proved'
    """
    if variance is not None and mean is None:
        raise InputError(f"a variance of {name} needs its mean")
    if variance is not None and mean == 0:
        moments, variance = {2: variance, **moments}, None
    return drawn(S, Noise(random_sequence(S, name, sort), mean, moments, variance))


def moment(S: Context, s: Term, order: int, bound: Text | None = None) -> Result:
    """The hypothesis that bounds the moment of some `order` of a noise `s`, as a result.

    With a `bound`, it is assumed now.

    >>> S = sga.Setting()
    >>> S.moment(S.noise("s", moments={4: "kappa**4"}), 4)
    assumption: E[norm(s(k))**4 | past(k)] <= kappa**4 almost surely, if k >= 0
    """
    if bound is not None:
        S.assume(MomentBound(s, order, bound))
    for known in reversed(S._assumptions):
        if isinstance(known, MomentBound) and known.s is s and known.order == order:
            return known.assumed[-1]
    raise InputError(f"no bound is assumed on {S.E(norm(s(S.index)) ** order)}")
