"""Maps that are drawn at each index: gradient estimates, compressors, and any other."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel.syntax import E, eq, finite, grad, norm
from sgaproof.kernel.terms import Term
from sgaproof.proof.context import Context, Text
from sgaproof.theories.declaring import MAP
from sgaproof.theories.randomness.draws import After, Draw, Y, as_value_of
from sgaproof.theories.randomness.processes import random_sequence


@dataclass(eq=False)
class RandomMap(Draw):
    """A drawn map with a mean, and bounds on its moments about it; see `random_map`."""

    mean: Text | None
    bounds: Mapping[int, Text]
    sentence = "{symbol} is a random map"

    def law(self, S: Context) -> Iterator[Term]:
        yield finite(norm(self.value) ** max([2, *self.bounds]), self.field)
        if self.mean is not None:
            centre = as_value_of(self.value, self.read(S, self.mean))
            yield eq(E(self.value, self.field), centre)
            for order, bound in self.bounds.items():
                yield E(norm(self.value - centre) ** order, self.field) <= self.read(S, bound)


@dataclass(eq=False)
class GradientEstimate(RandomMap):
    """A random map whose mean is the gradient of a cost; see `gradient_estimate`."""

    cost: Term
    sentence = "{symbol} is an unbiased estimate of the gradient of {cost}"


@dataclass(eq=False)
class UnbiasedCompressor(RandomMap):
    """A random map whose mean is its argument; see `compressor`."""

    variance: Term
    sentence = "{symbol} is an unbiased compressor with relative variance {variance}"


@dataclass(eq=False)
class ContractiveCompressor(Draw):
    """A random map that keeps a share of its argument, in the mean; see `compressor`."""

    share: Text
    sentence = "{symbol} is a {share}-contractive compressor"

    def law(self, S: Context) -> Iterator[Term]:
        yield finite(norm(self.value) ** 2, self.field)
        yield E(norm(self.value - Y) ** 2, self.field) <= (1 - S[self.share]) * norm(Y) ** 2


def _bounds(variance: Text | None, moments: Mapping[int, Text]) -> Mapping[int, Text]:
    return moments if variance is None else {2: variance, **moments}


def random_map(
    S: Context,
    name: str,
    mean: Text | None = None,
    variance: Text | None = None,
    after: After = (),
    moments: Mapping[int, Text] = {},
) -> Term:
    """Declare a map `g(k, y)` of vectors under a `name`, drawn at index k, with a second moment.

    Given the past, it has a `mean`, `variance` bounds `E|g(k, y) - mean|^2`, and `moments` such as
    `{4: c}` bound other powers. These speak of the point as y, and hold at every y that the past
    knows. One sample serves at all points. It comes `after` some draws of its index, as in `draw`.

    >>> S = sga.Setting()
    >>> g, a = S.random_map("g", mean="2*y", variance="sigma**2"), S.vector("a")
    >>> S.prove("E[norm(g(k, a))**2 | past] <= 4*norm(a)**2 + sigma**2").status
    'proved'
    """
    if mean is None and _bounds(variance, moments):
        raise InputError(f"a variance of {name} needs its mean")
    g = random_sequence(S, name, MAP)
    S.assume(RandomMap(g, mean, _bounds(variance, moments), after=after))
    return g


def gradient_estimate(
    S: Context,
    name: str,
    of: Term,
    variance: Text | None = None,
    after: After = (),
    moments: Mapping[int, Text] = {},
) -> Term:
    """Declare an unbiased estimate `g(k, y)` of the gradient `of` a cost, under a `name`.

    Its `variance`, its `moments` and `after` are those of a `random_map`.

    >>> S = sga.Setting()
    >>> g, a = S.gradient_estimate("g", of=S.cost("f"), variance="sigma**2"), S.vector("a")
    >>> S.prove("E[norm(g(k, a))**2 | past] <= norm(grad(f)(a))**2 + sigma**2").status
    'proved'
    """
    g = random_sequence(S, name, MAP)
    S.assume(GradientEstimate(g, grad(of)(Y), _bounds(variance, moments), of, after=after))
    return g


def compressor(
    S: Context,
    name: str,
    variance: Text | None = None,
    contraction: Text | None = None,
    after: After = (),
) -> Term:
    """Declare a random compressor `Q(k, y)` under a `name`, perhaps `after` what it compresses.

    With a `variance` omega it is unbiased, and `E|Q(k, y) - y|^2 <= omega |y|^2`. With a
    `contraction` delta it may be biased, and `E|Q(k, y) - y|^2 <= (1 - delta) |y|^2`.

    >>> S = sga.Setting()
    >>> Q, a = S.compressor("Q", variance="omega"), S.vector("a")
    >>> S.prove("E[norm(Q(k, a))**2 | past] <= (1 + omega)*norm(a)**2").status
    'proved'
    """
    if variance is not None and contraction is None:
        omega, Q = S[variance], random_sequence(S, name, MAP)
        S.assume(UnbiasedCompressor(Q, Y, {2: omega * norm(Y) ** 2}, omega, after=after))
    elif contraction is not None and variance is None:
        Q = random_sequence(S, name, MAP)
        S.assume(ContractiveCompressor(Q, contraction, after=after))
    else:
        raise InputError("give a compressor either a variance or a contraction")
    return Q
