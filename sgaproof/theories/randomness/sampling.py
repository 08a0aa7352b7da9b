"""What an algorithm draws at each index: estimates, summands, coins, features and compressors.

Each declaration adds hypotheses on the draw, given the past; the next past knows the draw. A draw Q
that comes `after` others of its index has them given `before_Q`, which knows those others too.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.signature import COST, FIELD, INT, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import (
    TRIVIAL,
    E,
    all_of,
    coarser,
    eq,
    finite,
    forall,
    grad,
    implies,
    known,
    norm,
)
from sgaproof.kernel.terms import Like, Term, as_term, bind, fresh, substitute, variable
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.scope import FILTRATION
from sgaproof.proof.shorthands import read_with
from sgaproof.theories.functions import costs as functions
from sgaproof.theories.randomness import processes

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text
    from sgaproof.proof.result import Result

After = Term | Sequence[Term]
_Y = variable("y", VECTOR, random=True)
SQUARINGS = 3  # of its square: a bounded draw is given its moments up to order 16


@dataclass(frozen=True)
class Draw:
    """A symbol, the sigma-field that it is drawn under, and its values: at the point y, if any."""

    symbol: Term
    field: Term
    values: tuple[Term, ...]

    def assume(self, S: Context, formula: Term) -> Result:
        """Assume a formula, at each y that is known before the draw."""
        if _Y in formula.variables:
            formula = bind("forall", _Y, implies(known(_Y, self.field), formula))
        return S.assume(formula)

    def reveal(self, S: Context, field: Term) -> None:
        self.assume(S, all_of(known(value, field) for value in self.values))


def next_past(S: Context) -> Term:
    return at(FILTRATION(S.now), S.index, S.index + 1)


def _declare(
    S: Context, name: str, sort: Sort, after: After, values: Callable[[Term], tuple[Term, ...]]
) -> Draw:
    symbol, field = processes.drawn_symbol(S, name, sort), S.past
    earlier = [after] if isinstance(after, Term) else list(after)
    if earlier:
        field = S.name(f"before_{name}", variable(f"before_{name}", (INT, FIELD))(S.index))
        S._scope.later[symbol(S.index)] = field
        S.assume(coarser(S.past, field) & coarser(field, next_past(S)))
    for other in earlier:
        if other.sort == (INT, VECTOR) and (other, "drawn") not in S._laws:
            S.assume(known(other(S.index), field))  # a noise
            continue
        first = functions.declared(S, other, "drawn")[1]
        first.reveal(S, field)
        if first.field is not S.past:
            S.assume(coarser(first.field, field))
    drawn = Draw(symbol, field, values(symbol(S.index)))
    drawn.reveal(S, next_past(S))
    S._laws[symbol, "drawn"] = S._book.steps[-1], drawn
    return drawn


def random_map(
    S: Context,
    name: str,
    mean: Text | None = None,
    variance: Text | None = None,
    after: After = (),
    moments: Mapping[int, Text] = {},
) -> Term:
    """A map g(k, y) from vectors to vectors, drawn at index k, with a finite second moment.

    `mean` is its mean, `variance` bounds E|g(k, y) - mean|^2, and `moments={4: bound}` bounds
    other powers. All are given the past, speak of the point as y, and hold at every y that the past
    knows.
    """
    bounds = {**moments} if variance is None else {2: variance, **moments}
    if mean is None and bounds:
        raise InputError(f"a variance of {name} needs its mean")
    g = _declare(S, name, (VECTOR, VECTOR), after, lambda g: (g(_Y),))
    [value], G = g.values, g.field
    g.assume(S, finite(norm(value) ** max([2, *bounds]), G))
    if mean is not None:
        centre = eq(value, read_with(S, [_Y], mean)).args[1]  # 0 stands for the zero vector
        g.assume(S, eq(E(value, G), centre))
        for order, bound in bounds.items():
            g.assume(S, E(norm(value - centre) ** order, G) <= read_with(S, [_Y], bound))
    return g.symbol


def gradient_estimate(
    S: Context,
    name: str,
    of: Term,
    variance: Text | None = None,
    after: After = (),
    moments: Mapping[int, Text] = {},
) -> Term:
    """An unbiased estimate g(k, y) of the gradient of a cost at y; `variance` may speak of y."""
    return random_map(S, name, grad(of)(_Y), variance, after, moments)


def compressor(
    S: Context,
    name: str,
    variance: Text | None = None,
    contraction: Text | None = None,
    after: After = (),
) -> Term:
    """A random compressor Q(k, y).

    With `variance` omega it is unbiased, and E|Q(k, y) - y|^2 <= omega |y|^2. With `contraction`
    delta it may be biased, and E|Q(k, y) - y|^2 <= (1 - delta) |y|^2.
    """
    if variance is not None and contraction is None:
        return random_map(S, name, _Y, S[variance] * norm(_Y) ** 2, after)
    if contraction is None or variance is not None:
        raise InputError("give a compressor either a variance or a contraction")
    Q: Draw = S._laws[random_map(S, name, after=after), "drawn"][1]
    Q.assume(S, E(norm(Q.values[0] - _Y) ** 2, Q.field) <= (1 - S[contraction]) * norm(_Y) ** 2)
    return Q.symbol


def sampled_cost(
    S: Context,
    name: str,
    mean: Term,
    smooth: Text | None = None,
    convex: bool = False,
    strongly_convex: Text | None = None,
    after: After = (),
) -> Term:
    """The summand f(k) that is drawn at index k, from any number of them, all of one class.

    Given the past, its value and its gradient average to those of the cost `mean`.
    """
    f = _declare(S, name, COST, after, lambda f: (f(_Y), grad(f)(_Y)))
    functions.declare_class(S, f.symbol(S.index), smooth, convex, strongly_convex)
    for value, whole, order in zip(f.values, (mean, grad(mean)), (1, 2), strict=True):
        f.assume(S, finite(norm(value) ** order, f.field) & eq(E(value, f.field), whole(_Y)))
    return f.symbol


def mean_function(S: Context, name: str, value: Text) -> Term:
    """The mean H(y) of a quantity over the draw, such as a mean over the summands.

    That one H serves at every index says that the draws have one law, whatever the past.
    """
    quantity = read_with(S, [_Y], value)
    draws = {symbol for symbol, kind in S._laws if kind == "drawn"}
    if others := [v for v in quantity.variables - draws - {_Y} if v.random]:
        raise InputError(f"the mean of {quantity} depends on {others[0]}, and not on y alone")
    H = S.symbol(name, (VECTOR, quantity.sort))
    meaning = S.assume(bind("forall", _Y, implies(known(_Y, S.past), eq(H(_Y), S.E(quantity)))))
    point = fresh(VECTOR)
    if quantity.sort == REAL and (sign := S._scope.attempt(0 <= substitute(quantity, {_Y: point}))):
        # A constant is known at index 0, and what holds for constants holds outcome by outcome.
        signed = S._scope.show(0 <= H(point), [sign, S._scope.instantiate(meaning.proof, [point])])
        signed = S._scope.without_index().reuse(signed, {S.index: as_term(0)})
        S._scope.keep(rules.generalize(rules.pathwise(signed, point, _Y), _Y))
    return H


def draw(
    S: Context,
    name: str,
    sort: Sort = VECTOR,
    bound: Text | None = None,
    moments: int = 0,
    after: After = (),
) -> Term:
    """A sequence drawn at each index. `bound` bounds its norm; `moments` are finite to an order."""
    x = _declare(S, name, sort, after, lambda x: (x,))
    size = norm(x.values[0])
    if moments:
        S.assume(finite(size**moments, x.field))
    if bound is not None:
        power = S.assume(size**2 <= S[bound] ** 2)
        for _ in range(SQUARINGS):
            power = power.squared()
        S.remember(S.apply(axioms.dominated(as_term(0), power.lhs, power.rhs, TRIVIAL), power))
    return x.symbol


def coin(S: Context, name: str, probability: Text, after: After = ()) -> Term:
    """A sequence that is 1 with a probability, given the past, and else 0.

    Write a branch as coin(k)*a + (1 - coin(k))*b. Expectations are split by cases on the coin.
    """
    chance = S[probability]
    S._scope.show((0 <= chance) & (chance <= 1))  # no coin has any other
    flips = _declare(S, name, REAL, after, lambda flip: (flip,))
    [flip] = flips.values
    two_valued = S.assume(eq(flip, 0) | eq(flip, 1), automatic=False)
    S._scope.coins[flip] = two_valued.proof
    S.remember(S.apply(axioms.dominated(as_term(0), flip, as_term(1), TRIVIAL), two_valued))
    S.assume(eq(E(flip, flips.field), chance))
    return flips.symbol


def same_law(S: Context, x: Term, y: Term, label: str = "") -> Result:
    """Assume that two sequences of vectors have the same law, given the past.

    The result equates E h(x) and E h(y) for each h that the past knows: call it at a `function`.
    """
    first, second = x(S.index), y(S.index)

    def alike(h: Term) -> Term:
        usable = known(h, S.past) & finite(h(first), S.past) & finite(h(second), S.past)
        return implies(usable, eq(S.E(h(first)), S.E(h(second))))

    return S.assume(forall(COST, alike, random=True), label, automatic=False)


def history(S: Context, x: Term, depth: Text = 1) -> None:
    """Let an update look back as far as x(k - depth). The values before the start are fixed."""
    depth = S[depth]
    if depth.sort != INT or S.index in depth.variables:
        raise InputError(f"the depth {depth} of a history is not a constant integer; see `integer`")
    functions.needs(S, depth >= 0)

    def remembered(lag: Like) -> list[Term]:
        earlier = at(x(S.now), S.index, S.index - lag)
        return [known(earlier, S.past), known(at(earlier, S.index, 0), TRIVIAL)]

    if depth.op == "number":
        facts = [fact for lag in range(1, int(depth.data) + 1) for fact in remembered(lag)]
    else:
        lag = fresh(INT)
        each = (bind("forall", lag, implies(1 <= lag, lag <= depth, f)) for f in remembered(lag))
        facts = [*each, *remembered(depth)]
    for fact in facts:
        S.assume(fact)
