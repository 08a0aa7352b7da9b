"""From complex vectors to real ones, and back.

The vectors of a setting are taken to have 2M real coordinates v = col{x, y}. The operators P and Q
give the halves x and y, each padded with M zeros, so that v stands for w = P v + j Q v.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from sgaproof.calculus.expansion import Expansion
from sgaproof.calculus.logic import conjuncts, follows, replace, rewrite, rewrite_goal, suppose
from sgaproof.calculus.result import Result
from sgaproof.errors import InputError
from sgaproof.kernel import axioms, blocks, rules
from sgaproof.kernel.blocks import adjoint, block, block_eq, block_le, column, entries, j, row
from sgaproof.kernel.normal import canonical, gap, normal, same
from sgaproof.kernel.signature import OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY, ZERO, dot, eq, transpose
from sgaproof.kernel.terms import Like, Term, open_binder, variable
from sgaproof.kernel.theorem import Theorem

if TYPE_CHECKING:
    from sgaproof.calculus.setting import Setting, Using

P, Q, I_M = (variable(name, OPERATOR) for name in ("P", "Q", "I_M"))
I_2M = column(row(I_M, ZERO[OPERATOR]), row(ZERO[OPERATOR], I_M))
# Both hold, for every M, with P = I_M = [[I, 0], [0, 0]] and Q = [[0, I], [0, 0]].
HALVES = (
    block_eq(transpose(column(P, Q)) @ column(P, Q), IDENTITY),
    block_eq(column(P, Q) @ transpose(column(P, Q)), I_2M),
)
_X, _Y = (variable(name, VECTOR, random=True) for name in "xy")
_H = variable("H", OPERATOR, random=True)
_LOW, _HIGH = variable("low"), variable("high")


def complex_of(re: Like, im: Like) -> Term:
    return block(re) + j @ block(im)


def complex_vector(v: Term) -> Term:
    """The complex vector with the real coordinates v."""
    return complex_of(P @ v, Q @ v)


def times_j(v: Term) -> Term:
    """The coordinates of j w, where v has those of w."""
    return (transpose(Q) @ P - transpose(P) @ Q) @ v


def conjugate(A: Term) -> Term:
    return transpose(adjoint(A))


def stacked(w: Term) -> Term:
    return column(w, conjugate(w))


def wirtinger(by_x: Term = P, by_y: Term = Q) -> Term:
    """d/dw* = (d/dx + j d/dy)/2, where `by_x` and `by_y` pick the partials out of a gradient."""
    return complex_of(by_x, by_y) / 2


def complex_hessian(H: Term, W: Term | None = None) -> Term:
    """The Wirtinger derivatives d/dw* and d/dw of those by w and w*, from the real Hessian H."""
    W = wirtinger() if W is None else W
    rows = (row(d @ block(H) @ adjoint(W), d @ block(H) @ transpose(W)) for d in (W, conjugate(W)))
    return column(*rows)


def abbreviate(S: Setting, name: str, A: Term, latex: str = "", label: str = "") -> Term:
    """Print a block matrix by a name."""
    S.abbreviations[A] = name
    if latex:
        S.notation[name] = latex
    if label:
        shown = variable("_defined", OPERATOR)
        result = Result(S, block_eq(shown, A), None, "definition", label, "", "definition", A)
        result.abbreviations = {**result.abbreviations, shown: name}
        S.file(result)
    return A


# Equations


def real_parts(fact: Theorem) -> list[Theorem]:
    """The real equations in a block equation."""
    meaning, _ = conjuncts(blocks.equality_means(*fact.statement.args))
    return list(conjuncts(rules.modus_ponens(meaning, fact)))


def _identity(A: Term, B: Term) -> Theorem:
    return follows(block_eq(A, B), blocks.equality_means(A, B))


def blockwise(S: Setting, goal: Term, using: Using = (), label: str = "") -> Result:
    """Prove a block equation, part by part. A real equation in `using` rewrites its left side."""
    facts = [part for fact in S.adopt(using) for part in conjuncts(fact)]
    shown = [_blockwise(S, part, facts) for part in (goal.args if goal.op == "and" else [goal])]
    return S.record(rules.restate(goal, *shown), "block by block", label)


def _blockwise(S: Setting, goal: Term, facts: Sequence[Theorem]) -> Theorem:
    if goal.op != "block_eq":
        raise InputError(f"expected an equation between block matrices, got {goal}")
    equations = [fact for fact in facts if fact.statement.op == "eq"]
    given = [p for fact in facts if fact.statement.op == "block_eq" for p in real_parts(fact)]
    unfolded, back = rewrite_goal(goal, equations)
    law = blocks.equality_means(*unfolded.args)
    shown: list[Theorem] = []
    for part in law.statement.args[0].args[1].args:
        if normal(gap(part)).coefficients:
            alike = (f for f in (*given, *shown) if _same_equation(f.statement, part))
            shown.append(next(alike, None) or S.show(canonical(part), [*given, *equations]))
    return back(follows(unfolded, law, *shown))


def _same_equation(a: Term, b: Term) -> bool:
    return same(gap(a), gap(b)) or same(gap(a), -gap(b))


def _expanded(a: Term, b: Term, equations: Sequence[Theorem], goal: Term) -> Theorem:
    """The goal, which is the identity a == b once the equations have rewritten it."""
    return follows(goal, rewrite(follows(eq(a, b)), equations))


@cache
def _products() -> tuple[Theorem, list[Theorem]]:
    """P^T P + Q^T Q == I, and the values of P P^T, P Q^T, Q P^T and Q Q^T."""
    whole, square = ([*real_parts(rules.assume(hypothesis))] for hypothesis in HALVES)
    values = [(P, P, I_M), (P, Q, ZERO[OPERATOR]), (Q, P, ZERO[OPERATOR]), (Q, Q, I_M)]
    return follows(eq(transpose(P) @ P + transpose(Q) @ Q, IDENTITY), *whole), [
        follows(eq(A @ transpose(B), value), *square) for A, B, value in values
    ]


def _through_halves(A: Term, x: Term, y: Term) -> Term:
    """A (P^T x + Q^T y), bracketed so that the products of the halves show."""
    return (A @ transpose(P)) @ x + (A @ transpose(Q)) @ y


@cache
def _padded() -> list[Theorem]:
    """I_M P == P and I_M Q == Q."""
    whole, products = _products()
    unit = whole.statement.args[0]
    return [
        _expanded(A @ unit, _through_halves(A, P, Q), [whole, *products], eq(I_M @ A, A))
        for A in (P, Q)
    ]


@cache
def _faithful() -> Theorem:
    """Complex vectors that are equal have the same coordinates."""
    whole, _ = _products()
    parts = real_parts(rules.assume(block_eq(complex_vector(_X), complex_vector(_Y))))
    halves = [follows(eq(A @ (_X - _Y), 0), *parts) for A in (P, Q)]
    apart = transpose(P) @ (P @ (_X - _Y)) + transpose(Q) @ (Q @ (_X - _Y))
    return _expanded(whole.statement.args[0] @ (_X - _Y), apart, [whole, *halves], eq(_X, _Y))


def real_form(S: Setting, equation: Result, times: Like = 1, label: str = "") -> Result:
    """An equation between complex vectors, or stacks of them, in the real coordinates."""
    [fact], view = S.adopt(equation), Expansion(by=S.step)

    def coordinates(side: Term) -> Term:
        first_half = view.term(view.polynomial(entries(times * side)[0][0].re), VECTOR)
        return replace(first_half, lambda t: t.args[1] if t.args[:1] == (P,) else None)

    x, y = map(coordinates, fact.statement.args)
    equal = blockwise(S, block_eq(complex_vector(x), complex_vector(y)), equation).proof
    return S.record(S.reuse(_faithful(), {_X: x, _Y: y}, [equal]), "in real coordinates", label)


@cache
def _turned() -> Theorem:
    """The halves of j x, which are -Q x and P x."""
    _, products = _products()
    halves = [
        _expanded(
            A @ times_j(_X),
            _through_halves(A, -Q, P) @ _X,
            products,
            eq(A @ times_j(_X), half),
        )
        for A, half in [(P, -((I_M @ Q) @ _X)), (Q, (I_M @ P) @ _X)]
    ]
    return rewrite(rules.restate(halves[0].statement & halves[1].statement, *halves), _padded())


def turned(S: Setting, v: Term) -> Result:
    """What `times_j(v)` has for halves."""
    return S.record(S.reuse(_turned(), {_X: v}), "multiplication by j")


@cache
def _isometric() -> Theorem:
    """The inner products of the halves add up to dot(x, y)."""
    whole, _ = _products()
    laws = [axioms.adjoint(A, _X, A @ _Y) for A in (P, Q)]
    apart = dot(P @ _X, P @ _Y) + dot(Q @ _X, Q @ _Y)
    joined = dot(_X, whole.statement.args[0] @ _Y)
    goal, back = rewrite_goal(eq(apart, joined), laws)
    return rules.restate(eq(apart, dot(_X, _Y)), rewrite(back(follows(goal)), [whole]))


def inner_product(S: Setting, u: Term, v: Term) -> Result:
    """The inner products of the halves add up to dot(u, v)."""
    return S.record(S.reuse(_isometric(), {_X: u, _Y: v}), "the halves make up the whole")


# Hessians


def _congruent(order: Theorem, L: Term, low: Term, high: Term) -> Theorem:
    """low <= high, if high - low is L* (B - A) L, from A <= B."""
    law = blocks.congruent(*order.statement.args, L, low, high)
    return rules.modus_ponens(law, order, _identity(*law.statement.args[0].args[1].args))


def _ordered(a: Term, b: Term, above: bool) -> tuple[Term, Term]:
    return (b, a) if above else (a, b)


def hessian_bound(H: Term, c: Like, above: bool) -> Term:
    """c I <= the complex Hessian or, if `above`, the reverse."""
    return block_le(*_ordered(c * I_2M, complex_hessian(H), above))


@cache
def _to_real(above: bool) -> Theorem:
    """A bound c on the complex Hessian is a bound 2 c on the real one."""
    whole, _ = _products()
    unit, L = whole.statement.args[0], stacked(complex_of(P, Q))
    padded = 2 * _LOW * (transpose(P) @ (I_M @ P) + transpose(Q) @ (I_M @ Q))
    order = rules.assume(hessian_bound(_H, _LOW, above))
    real = _congruent(order, L, *_ordered(padded, unit @ _H @ unit, above))
    goal = block_le(*_ordered(2 * _LOW * IDENTITY, _H, above))
    return rules.restate(goal, rewrite(real, [*_padded(), whole]))


@cache
def _to_complex(above: bool) -> Theorem:
    """And conversely."""
    _, products = _products()
    (PP, PQ, QP, QQ), L = (p.statement.args[0] for p in products), adjoint(stacked(wirtinger()))
    same_kind, mixed = complex_of(PP + QQ, QP - PQ), complex_of(PP - QQ, QP + PQ)
    metric = column(row(same_kind, mixed), row(conjugate(mixed), conjugate(same_kind))) / 2
    order = rules.assume(block_le(*_ordered(2 * _LOW * IDENTITY, _H, above)))
    bound = _congruent(order, L, *_ordered(_LOW * metric, complex_hessian(_H), above))
    bound = rewrite(bound, products)
    unit = column(row(IDENTITY, ZERO[OPERATOR]), row(ZERO[OPERATOR], IDENTITY))
    return _congruent(bound, unit, *hessian_bound(_H, _LOW, above).args)


@cache
def _spectrum() -> Theorem:
    """Bounds on both sides of the complex Hessian, as a real spectrum."""
    orders = [_to_real(False), rules.substitute(_to_real(True), _LOW, _HIGH)]
    laws = (blocks.order_means(*(side.args[0] for side in o.statement.args)) for o in orders)
    meanings = [next(conjuncts(law)) for law in laws]
    (symmetric, low), (_, high) = map(conjuncts, map(rules.modus_ponens, meanings, orders))
    _, meaning = conjuncts(axioms.spectrum_means(_H, 2 * _LOW, 2 * _HIGH))
    between = open_binder(meaning.statement.args[0].args[1], _X)
    forms = rules.restate(between, *(rules.specialize(form, _X) for form in (low, high)))
    return rules.modus_ponens(meaning, symmetric, rules.generalize(forms, _X))


def real_spectrum(S: Setting, H: Term, low: Term, high: Term, using: Using = ()) -> Result:
    """Bounds on the complex Hessian, which `using` gives, are doubled for the real one H."""
    theorem = S.reuse(_spectrum(), {_H: H, _LOW: low, _HIGH: high}, S.adopt(using))
    return S.record(theorem, "multiplied by D* and D")


def equivalent_bounds(S: Setting, H: Term, c: Term, above: bool) -> Result:
    """A bound c on the complex Hessian is the same as a bound 2 c on the real one H."""
    there, back = _to_real(above), _to_complex(above)
    laws = [suppose(there, back.statement), suppose(back, there.statement)]
    both = rules.restate(laws[0].statement & laws[1].statement, *laws)
    return S.record(S.reuse(both, {_H: H, _LOW: c}), "multiplied by D* and D")
