"""From complex vectors to real ones, and back.

The vectors of a setting are taken to have 2M real coordinates v = col{x, y}. The operators P and Q
give the halves x and y, each padded with M zeros, so that v stands for w = P v + j Q v.
"""

from collections.abc import Sequence
from functools import cache

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.blocks import block_eq, column, entries, row
from sgaproof.kernel.signature import OPERATOR, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    ZERO,
    all_of,
    dot,
    eq,
    norm,
    transpose,
)
from sgaproof.kernel.terms import Like, Term, as_term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import (
    conjuncts,
    follows,
    replace,
    rewrite,
    rewrite_goal,
)
from sgaproof.proof.result import Result
from sgaproof.theories.complex.matrices import blockwise, complex_of, real_parts

P, Q, I_M = (variable(name, OPERATOR) for name in ("P", "Q", "I_M"))
I_2M = column(row(I_M, ZERO[OPERATOR]), row(ZERO[OPERATOR], I_M))
# Both hold, for every M, with P = I_M = [[I, 0], [0, 0]] and Q = [[0, I], [0, 0]].
HALVES = (
    block_eq(transpose(column(P, Q)) @ column(P, Q), IDENTITY),
    block_eq(column(P, Q) @ transpose(column(P, Q)), I_2M),
)
_X, _Y = (variable(name, VECTOR, random=True) for name in "xy")
_RE, _IM = (variable(name, random=True) for name in ("re", "im"))


def complex_vector(v: Term) -> Term:
    """The complex vector with the real coordinates v."""
    return complex_of(P @ v, Q @ v)


def times_j(v: Term) -> Term:
    """The coordinates of j w, where v has those of w."""
    return (transpose(Q) @ P - transpose(P) @ Q) @ v


def times(re: Term, im: Term, v: Term) -> Term:
    """The coordinates of (re + j im) w."""
    return re * v + im * times_j(v)


def wirtinger(by_x: Term = P, by_y: Term = Q) -> Term:
    """d/dw* = (d/dx + j d/dy)/2, where `by_x` and `by_y` pick the partials out of a gradient."""
    return complex_of(by_x, by_y) / 2


def _expanded(a: Term, b: Term, equations: Sequence[Theorem], goal: Term) -> Theorem:
    """The goal, which is the identity a == b once the equations have rewritten it."""
    return follows(goal, rewrite(follows(eq(a, b)), equations))


@cache
def half_products() -> tuple[Theorem, list[Theorem]]:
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
def padded_halves() -> list[Theorem]:
    """I_M P == P and I_M Q == Q."""
    whole, products = half_products()
    unit = whole.statement.args[0]
    return [
        _expanded(A @ unit, _through_halves(A, P, Q), [whole, *products], eq(I_M @ A, A))
        for A in (P, Q)
    ]


@cache
def _faithful() -> Theorem:
    """Complex vectors that are equal have the same coordinates."""
    whole, _ = half_products()
    parts = real_parts(rules.assume(block_eq(complex_vector(_X), complex_vector(_Y))))
    halves = [follows(eq(A @ (_X - _Y), 0), *parts) for A in (P, Q)]
    apart = transpose(P) @ (P @ (_X - _Y)) + transpose(Q) @ (Q @ (_X - _Y))
    return _expanded(whole.statement.args[0] @ (_X - _Y), apart, [whole, *halves], eq(_X, _Y))


def real_form(S: Context, equation: Result, scale: Like = 1, label: str = "") -> Result:
    """An equation between complex vectors, or stacks of them, in the real coordinates."""
    [fact], view = S._adopt(equation), Expansion(by=S.step)

    def coordinates(side: Term) -> Term:
        first_half = view.term(view.polynomial(entries(scale * side)[0][0].re), VECTOR)
        return replace(first_half, lambda t: t.args[1] if t.args[:1] == (P,) else None)

    x, y = map(coordinates, fact.statement.args)
    equal = blockwise(S, block_eq(complex_vector(x), complex_vector(y)), equation).proof
    return S._record(
        S._scope.reuse(_faithful(), {_X: x, _Y: y}, [equal]), "in real coordinates", label
    )


@cache
def _scaled() -> Theorem:
    """The halves of (p + j q) x."""
    whole, (_, products) = times(_RE, _IM, _X), half_products()
    x, y = ((I_M @ A) @ _X for A in (P, Q))
    halves = [
        _expanded(
            A @ whole,
            _RE * (A @ _X) + _IM * (_through_halves(A, -Q, P) @ _X),
            products,
            eq(A @ whole, _RE * (A @ _X) + _IM * turned),
        )
        for A, turned in [(P, -y), (Q, x)]
    ]
    return rewrite(_both(*halves), padded_halves())


def _both(first: Theorem, second: Theorem) -> Theorem:
    return rules.restate(all_of([first.statement, second.statement]), first, second)


def scalar_product(S: Context, re: Term, im: Term, v: Term) -> Result:
    """The halves of `times(re, im, v)`."""
    return S._record(S._scope.reuse(_scaled(), {_RE: re, _IM: im, _X: v}), "a complex multiple")


@cache
def _isometric() -> Theorem:
    """The inner products of the halves add up to dot(x, y)."""
    whole, _ = half_products()
    laws = [axioms.adjoint(A, _X, A @ _Y) for A in (P, Q)]
    apart = dot(P @ _X, P @ _Y) + dot(Q @ _X, Q @ _Y)
    joined = dot(_X, whole.statement.args[0] @ _Y)
    goal, back = rewrite_goal(eq(joined, apart), laws)
    return rules.restate(eq(dot(_X, _Y), apart), rewrite(back(follows(goal)), [whole]))


@cache
def _hermitian() -> Theorem:
    turned = times(as_term(0), as_term(1), _X)
    halves = conjuncts(rules.substitute(_scaled(), _RE, as_term(0), _IM, as_term(1)))
    imaginary = rewrite(rules.substitute(_isometric(), _X, turned), [*halves])
    goal = eq(dot(times_j(_X), _Y), dot(P @ _X, Q @ _Y) - dot(Q @ _X, P @ _Y))
    return _both(_isometric(), rules.restate(goal, imaginary))


def inner_product(S: Context, u: Term, v: Term) -> Result:
    """dot(u, v) and dot(times_j(u), v) are the two parts of the Hermitian product."""
    return S._record(S._scope.reuse(_hermitian(), {_X: u, _Y: v}), "the Hermitian product")


@cache
def _size() -> Theorem:
    product = times(_RE, _IM, _X)
    sizes = [rules.substitute(_isometric(), _X, v, _Y, v) for v in (product, _X)]
    goal = eq(dot(product, product), (_RE**2 + _IM**2) * dot(_X, _X))
    goal, back = rewrite_goal(goal, [*sizes, *conjuncts(_scaled())])
    size = eq(norm(product) ** 2, (_RE**2 + _IM**2) * norm(_X) ** 2)
    return rules.restate(size, back(follows(goal)))


def size_of_product(S: Context, re: Term, im: Term, v: Term) -> Result:
    """The squared norm of `times(re, im, v)`."""
    return S._record(S._scope.reuse(_size(), {_RE: re, _IM: im, _X: v}), "the size of a multiple")
