"""What an algorithm draws at each index: estimates, summands, coins, features and compressors.

Each declaration adds hypotheses on the draw, given the past; the next past knows the draw.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from sgaproof.calculus import functions, processes
from sgaproof.calculus.logic import at
from sgaproof.calculus.scope import FILTRATION
from sgaproof.calculus.shorthands import read_with
from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.signature import COST, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import TRIVIAL, eq, finite, forall, grad, implies, known, norm
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, variable

if TYPE_CHECKING:
    from sgaproof.calculus.result import Result
    from sgaproof.calculus.setting import Setting, Text

_Y = variable("y", VECTOR, random=True)
SQUARINGS = 4  # a bounded draw is given its moments up to order 2**4


def _for_known(S: Setting, formula: Term) -> Result:
    return S.assume(bind("forall", _Y, implies(known(_Y, S.past), formula)))


def next_past(S: Setting) -> Term:
    return at(FILTRATION(S.now), S.index, S.index + 1)


def random_map(
    S: Setting, name: str, mean: Text | None = None, variance: Text | None = None
) -> Term:
    """A map g(k, y) from vectors to vectors, drawn at index k, with a finite second moment.

    `mean` is its mean, and `variance` bounds E|g(k, y) - mean|^2. Both are given the past, speak
    of the point as y, and hold at every y that the past knows.
    """
    g = processes._timed(S, name, (VECTOR, VECTOR))
    value = g(S.index, _Y)
    _for_known(S, known(value, next_past(S)) & finite(norm(value) ** 2, S.past))
    if mean is not None:
        centre = eq(value, read_with(S, [_Y], mean)).args[1]  # 0 stands for the zero vector
        _for_known(S, eq(S.E(value), centre))
        if variance is not None:
            spread = S.E(norm(value - centre) ** 2) <= read_with(S, [_Y], variance)
            _for_known(S, spread)
    elif variance is not None:
        raise InputError(f"a variance of {name} needs its mean")
    return g


def gradient_estimate(S: Setting, name: str, of: Term, variance: Text | None = None) -> Term:
    """An unbiased estimate g(k, y) of the gradient of a cost at y; `variance` may speak of y."""
    return random_map(S, name, grad(of)(_Y), variance)


def compressor(
    S: Setting, name: str, variance: Text | None = None, contraction: Text | None = None
) -> Term:
    """A random compressor Q(k, y).

    With `variance` omega it is unbiased, and E|Q(k, y) - y|^2 <= omega |y|^2. With `contraction`
    delta it may be biased, and E|Q(k, y) - y|^2 <= (1 - delta) |y|^2.
    """
    if variance is not None and contraction is None:
        return random_map(S, name, _Y, S[variance] * norm(_Y) ** 2)
    if contraction is None or variance is not None:
        raise InputError("give a compressor either a variance or a contraction")
    Q = random_map(S, name)
    _for_known(S, S.E(norm(Q(S.index, _Y) - _Y) ** 2) <= (1 - S[contraction]) * norm(_Y) ** 2)
    return Q


def sampled_cost(
    S: Setting,
    name: str,
    mean: Term,
    smooth: Text | None = None,
    convex: bool = False,
    strongly_convex: Text | None = None,
) -> Term:
    """The summand f(k) that is drawn at index k, from any number of them, all of one class.

    Given the past, its value and its gradient average to those of the cost `mean`.
    """
    family = processes._timed(S, name, COST)
    f = family(S.index)
    functions.declare_class(S, f, smooth, convex, strongly_convex)
    for part, whole, order in ((f, mean, 1), (grad(f), grad(mean), 2)):
        value = part(_Y)
        _for_known(
            S,
            known(value, next_past(S))
            & finite(norm(value) ** order, S.past)
            & eq(S.E(value), whole(_Y)),
        )
    return family


def mean_function(S: Setting, name: str, value: Text) -> Term:
    """The mean H(y) of a quantity over the draw, such as a mean over the summands.

    That one H serves at every index says that the draws have one law, whatever the past.
    """
    quantity = read_with(S, [_Y], value)
    H = S.symbol(name, (VECTOR, quantity.sort))
    meaning = _for_known(S, eq(H(_Y), S.E(quantity)))
    point = fresh(VECTOR)
    if quantity.sort == REAL and (sign := S.attempt(0 <= substitute(quantity, {_Y: point}))):
        # A constant is known at index 0, and what holds for constants holds outcome by outcome.
        signed = S.show(0 <= H(point), [sign, meaning(point).proof])
        signed = S.without_index().reuse(signed, {S.index: as_term(0)})
        S.keep(rules.generalize(rules.pathwise(signed, point, _Y), _Y))
    return H


def draw(
    S: Setting, name: str, sort: Sort = VECTOR, bound: Text | None = None, moments: int = 0
) -> Term:
    """A sequence drawn at each index. `bound` bounds its norm; `moments` are finite to an order."""
    x = processes._timed(S, name, sort)
    S.assume(known(x(S.index), next_past(S)))
    if moments:
        S.assume(finite(norm(x(S.index)) ** moments, S.past))
    if bound is not None:
        size = S.assume(norm(x(S.index)) ** 2 <= S[bound] ** 2)
        for _ in range(SQUARINGS - 1):
            size = size.squared()
        S.remember(S.apply(axioms.dominated(as_term(0), size.lhs, size.rhs, TRIVIAL), size))
    return x


def coin(S: Setting, name: str, probability: Text) -> Term:
    """A sequence that is 1 with a probability, given the past, and else 0.

    Write a branch as coin(k)*a + (1 - coin(k))*b. Expectations are split by cases on the coin.
    """
    flips = processes._timed(S, name, REAL)
    flip = flips(S.index)
    S.assume(known(flip, next_past(S)))
    two_valued = S.assume(eq(flip, 0) | eq(flip, 1), automatic=False)
    S.coins[flip] = two_valued.proof
    S.remember(S.apply(axioms.dominated(as_term(0), flip, as_term(1), TRIVIAL), two_valued))
    S.assume(eq(S.E(flip), S[probability]))
    return flips


def same_law(S: Setting, x: Term, y: Term, label: str = "") -> Result:
    """Assume that two sequences of vectors have the same law, given the past.

    The result equates E h(x) and E h(y) for each h that the past knows: call it at a `function`.
    """
    first, second = x(S.index), y(S.index)

    def alike(h: Term) -> Term:
        usable = known(h, S.past) & finite(h(first), S.past) & finite(h(second), S.past)
        return implies(usable, eq(S.E(h(first)), S.E(h(second))))

    return S.assume(forall(COST, alike, random=True), label, automatic=False)


def history(S: Setting, x: Term, depth: int = 1) -> None:
    """Let an update look back as far as x(k - depth). The values before the start are fixed."""
    for lag in range(1, depth + 1):
        earlier = at(x(S.now), S.index, S.index - lag)
        S.assume(known(earlier, S.past))
        S.assume(known(at(earlier, S.index, 0), TRIVIAL))
