"""Functions that are drawn at each index: gradient estimates, compressors and sampled costs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import COST, REAL, VECTOR
from sgaproof.kernel.syntax import E, eq, finite, forall, grad, implies, known, norm
from sgaproof.kernel.terms import Term, bind, fresh, open_binder, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, derive
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.engine.members import free_members
from sgaproof.proof.reading.formulas import read
from sgaproof.theories.declaring import MAP, U, V, declared
from sgaproof.theories.functions.convex import Convex
from sgaproof.theories.functions.costs import assume_curvature
from sgaproof.theories.functions.smooth import Smooth
from sgaproof.theories.randomness.average_smoothness import assume_lipschitz
from sgaproof.theories.randomness.draws import After, Draw, Noise, Y, as_value_of, drawn
from sgaproof.theories.randomness.processes import random_sequence


@dataclass(eq=False)
class RandomMap(Draw):
    """A drawn map with a mean, and bounds on its moments about it; see `random_map`."""

    mean: Text | None
    bounds: Mapping[int, Text]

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


def random_map(
    S: Context,
    name: str,
    mean: Text | None = None,
    variance: Text | None = None,
    after: After = (),
    moments: Mapping[int, Text] = {},
    lipschitz: Text | None = None,
) -> Term:
    """Declare a map `g(k, y)` of vectors under a `name`, drawn at index k, with a second moment.

    Given the past, it has a `mean`, `variance` bounds `E|g(k, y) - mean|^2`, and `moments` such as
    `{4: c}` bound other powers. These speak of the point as y, and hold at every y that the past
    knows. One sample serves at all points: with `lipschitz` L, `E|g(k, x) - g(k, y)|^2` is at most
    `L^2 |x - y|^2`. It comes `after` some draws of its index, as in `draw`.

    >>> S = sga.Setting()
    >>> g, a = S.random_map("g", mean="2*y", variance="sigma**2"), S.vector("a")
    >>> S.prove("E[norm(g(k, a))**2 | past] <= 4*norm(a)**2 + sigma**2").status
    'proved'
    """
    bounds = moments if variance is None else {2: variance, **moments}
    if mean is None and bounds:
        raise InputError(f"a variance of {name} needs its mean")
    g = drawn(S, RandomMap(random_sequence(S, name, MAP), mean, bounds, after=after))
    return _one_sample(S, g, lipschitz)


def gradient_estimate(
    S: Context,
    name: str,
    of: Term,
    variance: Text | None = None,
    after: After = (),
    moments: Mapping[int, Text] = {},
    lipschitz: Text | None = None,
) -> Term:
    """Declare an unbiased estimate `g(k, y)` of the gradient `of` a cost, under a `name`.

    Its `variance`, its `moments`, `after` and `lipschitz` are those of a `random_map`. From
    `lipschitz` it is proved that the cost is smooth, with the same constant.

    >>> S = sga.Setting()
    >>> g, a = S.gradient_estimate("g", of=S.cost("f"), variance="sigma**2"), S.vector("a")
    >>> S.prove("E[norm(g(k, a))**2 | past] <= norm(grad(f)(a))**2 + sigma**2").status
    'proved'
    """
    bounds = moments if variance is None else {2: variance, **moments}
    g = random_sequence(S, name, MAP)
    drawn(S, GradientEstimate(g, grad(of)(Y), bounds, of, after=after))
    return _one_sample(S, g, lipschitz, of)


def _one_sample(S: Context, g: Term, L: Text | None, cost: Term | None = None) -> Term:
    if L is not None:
        assume_lipschitz(S, g, L, declared(S, RandomMap, g).field, cost)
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
        return drawn(S, UnbiasedCompressor(Q, Y, {2: omega * norm(Y) ** 2}, omega, after=after))
    if contraction is None or variance is not None:
        raise InputError("give a compressor either a variance or a contraction")
    return drawn(S, ContractiveCompressor(random_sequence(S, name, MAP), contraction, after=after))


@dataclass(eq=False)
class SampledCost(Draw):
    """A drawn cost whose value and gradient average to those of another; see `sampled_cost`."""

    mean: Term
    smooth: Text | None = None
    convex: bool = False
    strongly_convex: Text | None = None
    sentence = "{symbol} is an unbiased sample of {mean} and of its gradient"

    def law(self, S: Context) -> Iterator[Term]:
        f, G = self.symbol(S.index), self.field
        assume_curvature(S, f, self.smooth, self.convex, self.strongly_convex)
        for part, whole, order in (f, self.mean, 1), (grad(f), grad(self.mean), 2):
            yield finite(norm(part(Y)) ** order, G) & eq(E(part(Y), G), whole(Y))


def sampled_cost(
    S: Context,
    name: str,
    mean: Term,
    smooth: Text | None = None,
    convex: bool = False,
    strongly_convex: Text | None = None,
    after: After = (),
) -> Term:
    """Declare the summand `f_i(k)` that is drawn at index k from any number, under a `name`.

    Given the past, its value and its gradient `grad(f_i(k))(y)` average to those of the cost
    `mean`. Every summand is `smooth`, `convex` or `strongly_convex` as in `cost`. It comes `after`
    some draws of its index, as in `draw`.

    >>> S = sga.Setting()
    >>> f_i, a = S.sampled_cost("f_i", mean=S.cost("f")), S.vector("a")
    >>> S.prove("E[grad(f_i(k))(a) | past] == grad(f)(a)").status
    'proved'
    """
    f = random_sequence(S, name, COST)
    return drawn(S, SampledCost(f, mean, smooth, convex, strongly_convex, after=after))


def inherit_from_sample(S: Context, symbol: Term) -> None:
    """Prove that a cost with no such class is as smooth and as convex as a sample of it."""
    law = declared(S, SampledCost, symbol)
    sample, mean, field = law.symbol(S.index), law.mean, law.field
    x, y = fresh(VECTOR), fresh(VECTOR)
    values = [(sample(x), mean(x)), (sample(y), mean(y)), (grad(sample)(y), grad(mean)(y))]

    def averaged(laws: Iterator[Result], claim: Term) -> Theorem:
        each = S._scope.instantiate(next(laws).proof, [x, y])
        means = replace(each.statement, {drawn: E(drawn, field) for drawn, _ in values})
        facts = [S._scope.show(means, [each])]
        facts += (S._scope.show(eq(E(drawn, field), value)) for drawn, value in values)
        found = S._scope.show(open_binder(open_binder(claim, x), y), facts)
        found = S._scope.without_index().reuse(found, {S.index: S[0]})
        for i in free_members(S._scope.members, sample):
            found = found if i in mean.variables else S._scope.for_some(found, i)
        return rules.generalize(rules.generalize(rules.pathwise(found, x, U, y, V), V), U)

    if (smooth := Smooth.find(S, sample)) and not Smooth.find(S, mean):
        derive(S, Smooth(mean, smooth.L), partial(averaged, iter(smooth.assumed)))
    if (convex := Convex.find(S, sample)) and not Convex.find(S, mean):
        derive(S, Convex(mean, convex.mu), partial(averaged, iter(convex.assumed)))


def mean_function(S: Context, name: str, value: Text) -> Term:
    """Declare `H(y) == E[value | past]` under a `name`, for a `value` in y and in the draws.

    That one H serves at every index says that the draws have one law, whatever the past.

    >>> S = sga.Setting()
    >>> g, a = S.random_map("g"), S.vector("a")
    >>> H = S.mean_function("H", "norm(g(k, y))**2")
    >>> S.prove("H(a) >= 0").status
    'proved'
    """
    quantity = read(S, value, [Y])
    draws = {a.symbol for a in S._assumptions if isinstance(a, Draw) and not isinstance(a, Noise)}
    if others := [v for v in quantity.variables - draws - {Y} if v.random]:
        raise InputError(f"the mean of {quantity} depends on {others[0]}, and not on y alone")
    H = S.symbol(name, (VECTOR, quantity.sort))
    meaning = S.assume(bind("forall", Y, implies(known(Y, S.past), eq(H(Y), S.E(quantity)))))
    point = fresh(VECTOR)
    if quantity.sort == REAL and (sign := S._scope.attempt(0 <= substitute(quantity, {Y: point}))):
        # A constant is known at index 0, and what holds for constants holds outcome by outcome.
        signed = S._scope.show(0 <= H(point), [sign, S._scope.instantiate(meaning.proof, [point])])
        signed = S._scope.without_index().reuse(signed, {S.index: S[0]})
        S._scope.keep(rules.generalize(rules.pathwise(signed, point, Y), Y))
    return H


@dataclass(eq=False)
class SameLaw(Assumption):
    """Two sequences of vectors with one conditional law; see `same_law`."""

    y: Term
    x: Term
    past: Term
    label: str
    sentence = "{x} and {y} have the same conditional law given {past}"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        first, second = self.x(S.index), self.y(S.index)

        def alike(h: Term) -> Term:
            usable = known(h, S.past) & finite(h(first), S.past) & finite(h(second), S.past)
            return implies(usable, eq(S.E(h(first)), S.E(h(second))))

        yield S.assume(forall(COST, alike, random=True), self.label, automatic=False)


def same_law(S: Context, x: Term, y: Term, label: str = "") -> Result:
    """Assume that two sequences of vectors, `x` and `y`, have the same law given the past.

    The result equates the means of each h that the past knows; call it at a `function`.

    >>> S = sga.Setting()
    >>> alike = S.same_law(S.draw("u", moments=2), S.draw("v", moments=2))
    >>> alike(S.function("h", "norm(y)**2")).statement
    E[norm(u(k))**2 | past(k)] == E[norm(v(k))**2 | past(k)]
    """
    return S.assume(SameLaw(y, x, S.past, label))
