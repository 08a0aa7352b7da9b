"""Summands that are drawn at each index, and what holds of draws with one law."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import COST, REAL, VECTOR
from sgaproof.kernel.syntax import E, eq, finite, forall, grad, implies, known, norm
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute
from sgaproof.proof.context import Context, Text
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.result import Result
from sgaproof.theories.functions.costs import assume_curvature
from sgaproof.theories.randomness.draws import After, Draw, Y
from sgaproof.theories.randomness.noises import Noise
from sgaproof.theories.randomness.processes import random_sequence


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
    S.assume(SampledCost(f, mean, smooth, convex, strongly_convex, after=after))
    return f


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
        signed = S._scope.without_index().reuse(signed, {S.index: as_term(0)})
        S._scope.keep(rules.generalize(rules.pathwise(signed, point, Y), Y))
    return H


def same_law(S: Context, x: Term, y: Term, label: str = "") -> Result:
    """Assume that two sequences of vectors, `x` and `y`, have the same law given the past.

    The result equates the means of each h that the past knows; call it at a `function`.

    >>> S = sga.Setting()
    >>> alike = S.same_law(S.draw("u", moments=2), S.draw("v", moments=2))
    >>> alike(S.function("h", "norm(y)**2")).statement
    E[norm(u(k))**2 | past(k)] == E[norm(v(k))**2 | past(k)]
    """
    first, second = x(S.index), y(S.index)

    def alike(h: Term) -> Term:
        usable = known(h, S.past) & finite(h(first), S.past) & finite(h(second), S.past)
        return implies(usable, eq(S.E(h(first)), S.E(h(second))))

    return S.assume(forall(COST, alike, random=True), label, automatic=False)
