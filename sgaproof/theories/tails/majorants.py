"""What lies above exp at one outcome. The means of these bounds are in `hoeffding`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from sgaproof.kernel import axioms, cited_derivatives, cited_limits, rules
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import IDENTITY, dot, eq, exp, function, hessian, implies, log, norm
from sgaproof.kernel.terms import Term, fresh, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.certificates import by_certificate, squared
from sgaproof.proof.engine.logic import conjuncts, replace, rewrite
from sgaproof.search.elementary.lemmas import addition, increasing, origin, positive
from sgaproof.search.elementary.taylor import cubic
from sgaproof.theories.declaring import ORIGIN
from sgaproof.theories.functions import derivatives
from sgaproof.theories.functions.exponentials import (
    exp_of_log,
    exp_of_sum,
    exp_positive,
    log_bounds,
)

X = variable("_x", random=True)


def from_facts(S: Context, goal: Text, *facts: Result | Theorem) -> Theorem:
    """A goal from just some facts, with exp and the means left whole."""
    given = (fact.proof if isinstance(fact, Result) else fact for fact in facts)
    return by_certificate(S[goal], [part for fact in given for part in conjuncts(fact)])


def in_force(S: Context, *formulas: str) -> list[Theorem]:
    """Some hypotheses, as theorems."""
    return [S._scope.show(S[formula]) for formula in formulas]


def _above_cubic(x: Term) -> Theorem:
    return by_certificate(_cubic(x) <= exp(x), [cubic(x, exp(x))])


def _cubic(x: Term) -> Term:
    return 1 + x + x**2 / 2 + x**3 / 6


def _below(bound: Callable[[Term], Term], end: int) -> Theorem:
    """X < end implies exp(X) <= bound(X), from the cubic that lies below exp(-X/4)."""
    S, x = Context()._scope, fresh(REAL)
    inside, low, part = S.declare(x < end), _cubic(-x / 4), -x / 4
    facts = [by_certificate(0 <= low, [inside]), _above_cubic(part)]
    for _ in range(2):
        square = squared(S, low, exp(part), facts)
        low, doubled, part = square.statement.args[0], addition(part, part), 2 * part
        facts = [by_certificate(low <= exp(part), [square, doubled])]
    facts += [by_certificate(claim, [inside]) for claim in (0 <= bound(x), 1 <= bound(x) * low)]
    facts += [by_certificate(eq(exp(x) * exp(-x), 1), [addition(x, -x), origin()]), positive(x)]
    a, b, c, u = (fresh(REAL) for _ in range(4))
    law = by_certificate(implies(b <= c, 0 <= a, 1 <= a * b, eq(u * c, 1), 0 < u, u <= a), [])
    law = rules.substitute(law, a, bound(x), b, low, c, exp(-x), u, exp(x))
    return rules.pathwise(rules.discharge(rules.modus_ponens(law, *facts), x < end), x, X)


@cache
def below_a_fraction() -> Theorem:
    """Bernstein's bound on exp(X), for X < 3."""
    return _below(lambda x: 1 + x + x**2 / (2 * (1 - x / 3)), 3)


@cache
def below_a_square() -> Theorem:
    """exp(X) <= X + exp(9 X**2/16), as Lan, Nemirovski and Shapiro use it."""
    square = 9 * X**2 / 16
    near = _below(lambda x: x + _cubic(9 * x**2 / 16), 2)
    goal, far = exp(X) <= X + exp(square), by_certificate((X < 2) | (X <= square), [])
    return by_certificate(goal, [near, _above_cubic(square), far, increasing(X, square)])


@lemmas.on(REAL, "t z", "0 <= t <= 1")
def chord(S: Context) -> Result:
    """exp is convex."""
    tangents = [exp_of_sum(S, f"{end} - t*z", "t*z") for end in ("z", 0)]
    signs = [exp_positive(S, "t*z").proof, *in_force(S, "0 <= t <= 1")]
    ends = [
        from_facts(S, f"exp(t*z)*(1 + {end} - t*z) <= {value}", tangent, signs[0])
        for end, value, tangent in zip(("z", 0), ("exp(z)", 1), tangents, strict=True)
    ]
    return S._record(from_facts(S, "exp(t*z) <= 1 - t + t*exp(z)", *ends, signs[1]), "by tangents")


def _taylor(T: Context, V: Term, L: Term, y: Term) -> list[Theorem]:
    """V(y) below its parabola at the origin, and the slope there, for the V of `two_points`."""
    Y, x, d = T.vector("X", random=True), T.vector("x"), T.vector("d")
    chance, grows = in_force(T, "0 <= p <= 1"), exp_positive(T, "dot(u, X)")
    mixed = T._record(from_facts(T, "0 < 1 - p + p*exp(dot(u, X))", grows, *chance), "a mixture")
    T.remember(T.close(T.use(mixed, X=x), [x]))
    formulas = derivatives.differentiate(T, V, T.close(mixed, [Y])).proof
    smooth, _, second = conjuncts(rules.specialize(formulas, x))

    # Along d, the curvature is dot(u, d)**2 times the variance w(1 - w) of a tilted coin.
    w, tilted = T.symbol("w"), T["p*exp(dot(u, x))/(1 - p + p*exp(dot(u, x)))"]
    signs = [*chance, T.use(grows, X=x).proof, T.use(mixed, X=x).proof]
    inside = from_facts(T, (0 <= tilted) & (tilted <= 1), *signs)
    along, spread = dot(d, hessian(V)(x) @ d), T["w*(1 - w)*dot(u, d)**2"]
    curved = T._scope.show(eq(along, substitute(spread, {w: tilted})), [second, signs[-1]])
    facts, between = [smooth], rules.assume(T["0 <= w <= 1"])
    for law, low, high in (
        (cited_derivatives.strong_convexity(V, T[0]), 0 * norm(d) ** 2, spread),
        (cited_derivatives.smoothness(V, L), spread, L * norm(d) ** 2),
    ):
        bound = rules.cut(rules.substitute(from_facts(T, low <= high, between), w, tilted), inside)
        bound = from_facts(T, replace(low <= high, {spread: along}), curved, bound)
        _, by_hessian = conjuncts(rules.modus_ponens(law, *facts))
        facts.append(
            rules.modus_ponens(by_hessian, rules.generalize(rules.generalize(bound, d), x))
        )
    _, slope, _ = conjuncts(rules.specialize(formulas, ORIGIN))
    return [T._scope.detach(cited_limits.descent_lemma(V, L, ORIGIN, y), facts), slope]


@cache
def two_points() -> Theorem:
    """Hoeffding's lemma for a coin, by Taylor's theorem on the logarithm of its left side.

    The kernel differentiates functions of a vector, so t runs along some vector u.
    """
    S = Context()
    u, chance, claim = S.vector("u"), S["0 <= p <= 1"], S["1 - p + p*exp(t) <= exp(p*t + t**2/8)"]
    T, y = S.assuming(chance, "0 < norm(u)**2"), S["t/norm(u)**2*u"]
    V = T.name("V", function(VECTOR, lambda y: log(1 - T.p + T.p * exp(dot(u, y)))))
    below, slope = _taylor(T, V, norm(u) ** 2 / 4, y)
    [long], at_zero = in_force(T, "0 < norm(u)**2"), exp_of_sum(T, 0, 0)
    below = rewrite(below, [slope, from_facts(T, eq(dot(u, y), T.t), long)])
    facts = below, long, at_zero, log_bounds(T, "1 - p + p*exp(0)", at_zero)
    logs = from_facts(T, "log(1 - p + p*exp(t)) <= p*t + t**2/8", *facts)
    T._scope.keep(from_facts(T, "0 < 1 - p + p*exp(t)", exp_positive(T, "t"), rules.assume(chance)))
    ordered = increasing(*logs.statement.args)
    shown = from_facts(T, claim, logs, ordered, exp_of_log(T, "1 - p + p*exp(t)"))

    # If the claim failed, every vector would be 0, and so would the dimension.
    x, denied = fresh(VECTOR, True), rules.assume(~claim)
    flat = from_facts(S, 0 <= dot(u, -IDENTITY @ u), rules.discharge(shown, long.statement), denied)
    flat = rules.generalize(rules.pathwise(flat, u, x), x)
    absurd = from_facts(S, claim, axioms.trace_means(-IDENTITY, IDENTITY), flat)
    return rules.discharge(from_facts(S, claim, rules.discharge(absurd, ~claim)), chance)
